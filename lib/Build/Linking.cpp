// Chooses what a program's objects are linked with.

#include "Steps.h"
#include "jitbench/Frontend/Compile.h"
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

/// Google Benchmark's API passes strings and vectors, so the ready-made archive
/// serves only libstdc++ with its default ABI. Gives nothing where it does.
static Expected<std::string> compileRuntime(const Flags &Given,
                                            const Builder &Tools) {
  std::string Share = Tools.Prefix + "/share/jitbench";
  CompileJob Job{.Path = "<google benchmark>", .Text = "#include \"All.h\"\n"};
  for (StringRef Flag : Given)
    if (Flag == "-stdlib=libc++" || Flag.starts_with("-D_LIBCPP_ABI") ||
        Flag == "-D_GLIBCXX_DEBUG" || Flag == "-D_GLIBCXX_DEBUG=1" ||
        Flag == "-D_GLIBCXX_USE_CXX11_ABI=0")
      Job.Flags.push_back(Flag.str());
  if (Job.Flags.empty())
    return "";
  append_range(Job.Flags, Flags{"-O2", "-std=c++20", "-I" + Share + "/include",
                                "-I" + Share + "/gbench"});
  Unit Compiled = compileAll(Job, Tools.Store, Tools.Interrupted).front();
  if (Compiled.Failed)
    return createStringError(Compiled.Diagnostics);
  return Compiled.Object;
}

static Error resolve(BuiltProgram &B, const Builder &Tools,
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

  Flags Given = B.From->Linking;
  append_range(Given, B.From->How.Own);
  Given = B.From->complete(Given);
  if (any_of(B.Imports.keys(), [](StringRef Name) {
        return Name.starts_with("_ZN9benchmark");
      })) {
    if (Error E = compileRuntime(Given, Tools).moveInto(B.Runtime))
      return E;
    // Nothing refers to the main that it has for files without one.
    if (B.Runtime.empty())
      Given.insert(Given.begin(),
                   {"-Wl,--whole-archive",
                    Tools.Prefix + "/libexec/jitbench/libjitbenchGbench.a",
                    "-Wl,--no-whole-archive"});
    else
      Objects.emplace_back(B.Runtime, "<google benchmark>");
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
  B.ReadsOutside = readsOutside(B) || B.Linked.HasUserLibraries;
  // Posted code tends to call what it only declares.
  B.Linked.AllowsUndefined = any_of(B.Units, [](const Unit &U) {
    return any_of(U.Benchmarks, std::mem_fn(&FoundBenchmark::Posted));
  });
  return MachineCode::read(B.Linked.Objects).moveInto(B.Code);
}

Error resolveAll(const Programs &All, const Builder &Tools) {
  std::map<Flags, Flags> LinkLines;
  for (const auto &B : All)
    if (Error E = resolve(*B, Tools, LinkLines))
      return E;
  return Error::success();
}

} // namespace jitbench
