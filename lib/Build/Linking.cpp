// Chooses what a program's objects are linked with.

#include "Steps.h"
#include "jitbench/Frontend/Compile.h"
#include "jitbench/Frontend/Toolchain.h"
#include "jitbench/Link/Symbols.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace jitbench {

bool BuiltProgram::usesGoogleBenchmark() const {
  return any_of(Imports.keys(), [](StringRef Name) {
    return Name.starts_with(
        "_ZN9benchmark8internal25RegisterBenchmarkInternal");
  });
}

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

/// Google Benchmark's API passes strings and vectors, so the ready-made archive
/// serves only the built-in compiler's libstdc++, with its default ABI. Gives
/// nothing where it does.
static Expected<std::string> compileRuntime(const BuiltProgram &B,
                                            const Flags &Given,
                                            const Builder &Tools) {
  std::string Share = Tools.Prefix + "/share/jitbench";
  CompileJob Job{.Path = "<google benchmark>", .Text = "#include \"All.h\"\n"};
  for (StringRef Flag : Given)
    if (Flag == "-stdlib=libc++" || Flag.starts_with("-D_LIBCPP_ABI") ||
        Flag == "-D_GLIBCXX_DEBUG" || Flag == "-D_GLIBCXX_DEBUG=1" ||
        Flag == "-D_GLIBCXX_USE_CXX11_ABI=0")
      Job.Flags.push_back(Flag.str());
  if (const CompileJob &First = B.Jobs.front();
      !First.Compiler.empty() &&
      standardLibraryOf(First) != B.Units.front().StandardLibrary)
    Job.Compiler = First.Compiler;
  if (Job.Flags.empty() && Job.Compiler.empty())
    return "";
  Job.IsLibrary = true;
  append_range(Job.Flags, Flags{"-O2", "-std=c++20", "-I" + Share + "/include",
                                "-I" + Share + "/gbench"});
  Unit Compiled = compileAll(Job, Tools.Store, Tools.Interrupted).front();
  if (Compiled.Failed)
    return createStringError(Compiled.Diagnostics);
  return Compiled.Object;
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
  if (any_of(B.Imports.keys(), [](StringRef Name) {
        return Name.starts_with("_ZN9benchmark");
      })) {
    if (Error E = compileRuntime(B, Given, Tools).moveInto(B.Runtime))
      return E;
    // Nothing refers to the main that it has for files without one.
    if (B.Runtime.empty())
      Given.insert(Given.begin(),
                   {"-Wl,--whole-archive",
                    Tools.Prefix + "/libexec/jitbench/libjitbenchGbench.a",
                    "-Wl,--no-whole-archive"});
  }
  erase_if(Given, [](StringRef Word) {
    return Word == "-lbenchmark" || Word == "-lbenchmark_main";
  });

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
  if (!B.Runtime.empty())
    Objects.emplace_back(B.Runtime, "<google benchmark>");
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
