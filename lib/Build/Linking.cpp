// Chooses what a program's objects are linked with.

#include "Steps.h"
#include "jitbench/Frontend/Compile.h"
#include "jitbench/Frontend/Toolchain.h"
#include "jitbench/Link/Symbols.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace jitbench {

/// Whether the program names a library function through which a call can change
/// while the program's own memory does not.
static bool readsOutside(const BuiltProgram &B) {
  static const Regex Outside(
      "clock|time|rand|getpid|gettid|getcpu|sleep|syscall|mmap|open|read|writ|"
      "recv|send|socket|fstream|thread|dlsym",
      Regex::IgnoreCase);
  return any_of(B.Imports.keys(), [](StringRef Name) {
    return !Name.contains("runtime_error") && Outside.match(Name);
  });
}

unsigned BuiltProgram::objectOf(unsigned Index,
                                const std::string &Symbol) const {
  for (unsigned Object = 0; LinkTime && Object < Linked.Objects.size();
       ++Object)
    if (Code->defines({Object, Symbol}))
      return Object;
  return LinkTime ? 0 : Index;
}

Expected<const Flags &> Linker::lineFor(BuiltProgram &B, const Flags &More) {
  Flags Given = B.From->Linking;
  append_range(Given, concat<const std::string>(B.From->How.Own, More));
  Given = B.From->complete(Given);
  if (Error E = addLibraries(B, Given))
    return E;

  Flags Key = Given;
  Key.push_back(B.From->How.Compiler);
  if (!LinkLines.count(Key)) {
    Expected<Flags> Line = linkLine(B.From->How.Compiler, Given);
    if (!Line)
      return Line.takeError();
    LinkLines[Key] = std::move(*Line);
  }
  return LinkLines[Key];
}

Expected<Program> Linker::resolve(BuiltProgram &B, const Flags &More) {
  std::vector<MemoryBufferRef> Objects;
  for (auto [U, Job] : zip(B.Units, B.Jobs)) {
    auto Symbols = symbolsOf(Objects.emplace_back(U.Object, Job.Path));
    if (!Symbols)
      return Symbols.takeError();
    for (const GlobalSymbol &S : *Symbols)
      if (!S.IsDefined)
        B.Imports.insert(S.Name);
  }
  Expected<const Flags &> Line = lineFor(B, More);
  if (!Line)
    return Line.takeError();
  for (const auto &[Name, Object] : B.Runtimes)
    Objects.emplace_back(Object, Name);
  return resolveProgram(Objects, *Line);
}

/// Puts machine code in the place of all bitcode, and resolves what that needs.
Error Linker::optimize(BuiltProgram &B) {
  Program Before = std::move(B.Linked);
  LinkTimeJob Job{.Exported = Before.Replacements,
                  .CompilerFlags = B.Jobs.front().Flags};
  Job.Exported.emplace_back("main");
  std::vector<MemoryBufferRef> Objects;
  for (auto [Index, File] : enumerate(Before.Objects)) {
    if (isBitcode(File)) {
      Job.Names.push_back(
          std::to_string(Index) + ":" +
          sys::path::filename(File.getBufferIdentifier()).str());
      Job.Modules.push_back(File.getBuffer().str());
      continue;
    }
    Objects.push_back(File);
    for (const GlobalSymbol &S : cantFail(symbolsOf(File))) {
      Job.Exported.push_back(S.Name);
      if (S.IsDefined && S.IsStrong)
        Job.Overridden.push_back(S.Name);
    }
  }
  sort(Job.Exported);
  sort(Job.Overridden);
  Expected<std::vector<std::string>> Made =
      optimizeAtLinkTime(Job, Tools.Store, Tools.Interrupted);
  if (!Made)
    return Made.takeError();
  for (auto [Index, Bytes] : enumerate(*Made))
    Objects.insert(Objects.begin() + Index,
                   *Before.Storage.emplace_back(MemoryBuffer::getMemBufferCopy(
                       Bytes, "<link-time object " + Twine(Index + 1) + ">")));
  if (Error E = resolveProgram(Objects, cantFail(lineFor(B, {})), true)
                    .moveInto(B.Linked))
    return E;
  append_range(B.Linked.Storage, Before.Storage);
  B.Linked.UserFiles = Before.UserFiles;
  return Error::success();
}

Error Linker::finish(BuiltProgram &B) {
  if (Error E = resolve(B).moveInto(B.Linked))
    return E;
  B.LinkTime = any_of(B.Linked.Objects, isBitcode);
  if (Error E = B.LinkTime ? optimize(B) : Error::success())
    return E;
  B.ReadsOutside = readsOutside(B) || B.Linked.HasUserLibraries;
  // Posted code tends to call what it only declares.
  B.Linked.AllowsUndefined = any_of(B.Units, [](const Unit &U) {
    return any_of(U.Benchmarks, std::mem_fn(&FoundBenchmark::Posted));
  });
  return MachineCode::read(B.Linked.Objects).moveInto(B.Code);
}

Error Linker::finishParts(BuiltProgram &B) {
  // Whoever compiles the job again needs a single object.
  B.Jobs.front().AllowsParts = false;
  for (std::string &Object : std::exchange(B.Units.front().OtherParts, {})) {
    BuiltProgram &Part = *B.OtherParts.emplace_back(
        new BuiltProgram{B.From, B.Point, B.Settables, B.Jobs, B.Units});
    Part.Whole = &B;
    Part.Units.front().Object = std::move(Object);
    if (Error E = finish(Part))
      return E;
  }
  return finish(B);
}

} // namespace jitbench
