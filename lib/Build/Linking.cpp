// Chooses what a program's objects are linked with.

#include "Steps.h"
#include "jitbench/Object/ElfObject.h"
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

static Error resolve(BuiltProgram &B, const std::string &Prefix,
                     std::map<Flags, Flags> &LinkLines) {
  std::vector<MemoryBufferRef> Objects;
  for (auto [U, Job] : zip(B.Units, B.Jobs)) {
    Expected<ElfObject> Object =
        ElfObject::copyOf(Objects.emplace_back(U.Object, Job.Path));
    if (!Object)
      return Object.takeError();
    for (const ElfObject::Symbol &S : Object->Symbols)
      if (S.isUndefined())
        B.Imports.insert(S.Name);
  }
  B.ReadsOutside = readsOutside(B);

  Flags Given = B.From->Binaries;
  append_range(Given, B.From->flags(0));
  if (any_of(B.Imports.keys(), [](StringRef Name) {
        return Name.starts_with("_ZN9benchmark");
      })) {
    if (is_contained(Given, "-stdlib=libc++") ||
        is_contained(Given, "-D_GLIBCXX_DEBUG") ||
        is_contained(Given, "-D_GLIBCXX_USE_CXX11_ABI=0"))
      return createStringError(
          "Google Benchmark files need libstdc++ with its default ABI; leave "
          "out -stdlib=libc++ and -D_GLIBCXX_ flags");
    // Nothing refers to the main that it has for files without one.
    Given.insert(Given.begin(),
                 {"-Wl,--whole-archive",
                  Prefix + "/libexec/jitbench/libjitbenchGbench.a",
                  "-Wl,--no-whole-archive"});
  }
  erase_if(Given, [](StringRef Word) {
    return Word == "-lbenchmark" || Word == "-lbenchmark_main";
  });

  Flags Key = Given;
  Key.push_back(B.From->How.Compiler);
  if (!LinkLines.count(Key))
    if (Error E =
            linkLine(B.From->How.Compiler, Given).moveInto(LinkLines[Key]))
      return E;
  if (Error E = resolveProgram(Objects, LinkLines[Key]).moveInto(B.Linked))
    return E;
  return MachineCode::read(B.Linked.Objects).moveInto(B.Code);
}

Error resolveAll(const Programs &All, const std::string &Prefix) {
  std::map<Flags, Flags> LinkLines;
  for (const auto &B : All)
    if (Error E = resolve(*B, Prefix, LinkLines))
      return E;
  return Error::success();
}

} // namespace jitbench
