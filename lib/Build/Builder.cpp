#include "Build.h"
#include "jitbench/Frontend/Compile.h"
#include "jitbench/Object/ElfObject.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include <cmath>
#include <unistd.h>

using namespace llvm;

namespace jitbench {

bool Build::usesGoogleBenchmark() const {
  return any_of(Imports.keys(), [](StringRef Name) {
    return Name.starts_with(
        "_ZN9benchmark8internal25RegisterBenchmarkInternal");
  });
}

Expected<std::vector<Recipe>> recipesFor(const Snippet &S) {
  Recipe Shared{{}, S.Sources, S.Binaries};
  for (const Source &File : S.Sources) {
    Flags &Common = Shared.Common.emplace_back();
    if (!S.Asked.BuildFolder.empty())
      if (Error E =
              databaseFlags(S.Asked.BuildFolder, File.Path).moveInto(Common))
        return E;
    append_range(Common, S.Asked.CompilerFlags);
  }
  std::vector<Recipe> Recipes;
  for (const Variant &How :
       S.Asked.Variants.empty() ? std::vector<Variant>(1) : S.Asked.Variants) {
    Variant &Own = Recipes.emplace_back(Shared).How = How;
    if (Own.Passes.empty())
      Own.Passes = S.Asked.Passes;
    if (!Own.Passes.empty() && none_of(S.Sources, [](const Source &File) {
          return File.Kind == Language::IR;
        }))
      return createStringError("--passes needs a .ll or .bc input");
    if (!How.Compiler.empty() && !sys::fs::can_execute(How.Compiler) &&
        (StringRef(How.Compiler).contains('/') ||
         !sys::findProgramByName(How.Compiler)))
      return createStringError("--variant: cannot find the compiler '" +
                               How.Compiler + "'");
  }
  return Recipes;
}

Flags flagsOf(const Recipe &R, size_t Index) {
  Flags All = R.Common[Index];
  append_range(All, R.How.Own);
  return withDefaults(All);
}

static std::vector<CompileJob> jobsFor(const Recipe &R, const Options &Asked,
                                       const Workshop &Shop) {
  std::vector<CompileJob> Jobs;
  for (auto [Index, File] : enumerate(R.Sources)) {
    CompileJob &Job = Jobs.emplace_back(
        CompileJob{File.Path,
                   File.Text,
                   File.Kind,
                   {"-I" + Shop.Around.Prefix + "/share/jitbench/include"},
                   R.How.Compiler});
    append_range(Job.Flags, flagsOf(R, Index));

    Job.Passes = File.Kind == Language::IR ? R.How.Passes : "";
    Job.Functions = Asked.Functions;
    // A filter spares the compiler work, where names are already final.
    if (!Asked.Filter.empty() && !Asked.FilterExcludes &&
        Asked.Sweeps.empty() && Asked.Expressions.empty())
      Job.Filter =
          Asked.Filter + (Asked.Baseline.empty()
                              ? ""
                              : "|^" + Regex::escape(Asked.Baseline) + "$");
    Job.Latency = Asked.Latency;
    Job.KeepIR = Asked.IR;
    Job.Color = wantsColor(STDERR_FILENO);
    for (const Sweep &S : Asked.Sweeps)
      Job.SetNames.push_back(S.Name);
  }
  return Jobs;
}

/// Compiles the jobs of all builds together. Diagnostics show once, and errors
/// only for the first build that has them.
static Error compile(const Builds &All, Workshop &Shop, bool Quiet) {
  std::vector<CompileJob> Jobs;
  for (const auto &B : All)
    append_range(Jobs, B->Jobs);
  std::vector<Unit> Units =
      compileAll(Jobs, Shop.Store, Shop.Around.Interrupted);
  StringSet<> Shown;
  for (auto Next = Units.begin(); const auto &B : All) {
    B->Units.assign(std::make_move_iterator(Next),
                    std::make_move_iterator(Next + B->Jobs.size()));
    Next += B->Jobs.size();
    bool Failed = false;
    for (auto [U, Job] : zip(B->Units, B->Jobs)) {
      if ((U.Failed || (!Quiet && !Job.SurveyOnly)) &&
          Shown.insert(U.Diagnostics).second)
        errs() << U.Diagnostics;
      append_range(Shop.FilesRead, U.Headers);
      Failed |= U.Failed;
    }
    if (!Failed)
      continue;
    std::string Which =
        B->From->How.Label.empty() ? "" : " as " + B->From->How.Label;
    for (const Assignment &Set : B->Point)
      Which += " with " + Set.Name + "=" + Set.Value;
    return createStringError(Which.empty() ? "" : "cannot compile" + Which);
  }
  return Error::success();
}

static Error checkRanges(ArrayRef<Settable> Places, ArrayRef<Sweep> Sweeps) {
  for (const Settable &Place : Places)
    for (const std::string &Value : find_if(Sweeps, [&](const Sweep &S) {
                                      return S.Name == Place.Name;
                                    })->Values)
      if (double Size = sizeOf(Value).value_or(0);
          Place.Bits &&
          (Size != std::floor(Size) ||
           (Place.Bits < 63 && Size >= std::ldexp(1, Place.Bits))))
        return createStringError("--set: " + Value +
                                 " does not fit the type of " + Place.Name);
  return Error::success();
}

/// \p Surveys have been parsed, and so know where the swept names are.
static Expected<Builds> expand(const Builds &Surveys, const Options &Asked) {
  Builds All;
  for (const auto &Survey : Surveys) {
    std::vector<Settable> Settables;
    for (const Unit &U : Survey->Units)
      append_range(Settables, U.Settables);
    for (const Sweep &S : Asked.Sweeps)
      if (none_of(Settables,
                  [&](const Settable &Place) { return Place.Name == S.Name; }))
        return createStringError("--set: " + Survey->Jobs.front().Path +
                                 " has no default argument, file-scope "
                                 "constant, macro or type alias named '" +
                                 S.Name + "'");
    if (Error E = checkRanges(Settables, Asked.Sweeps))
      return E;
    for (const SweepPoint &Point : cantFail(expandSweeps(Asked.Sweeps))) {
      Build &B = *All.emplace_back(
          new Build{Survey->From, Point, Settables, Survey->Jobs});
      for (auto [Job, U] : zip(B.Jobs, Survey->Units)) {
        Job.Text = rewrite(Job.Text, U.Settables, Point);
        Job.SurveyOnly = false;
      }
    }
  }
  return All;
}

/// Whether the program names a library function through which a call can change
/// while the program's own memory does not.
static bool readsOutside(const Build &B) {
  static const Regex Outside(
      "clock|time|rand|getpid|gettid|getcpu|sleep|syscall|mmap|open|read|writ|"
      "recv|send|socket|fstream|thread|dlsym",
      Regex::IgnoreCase);
  return any_of(B.Imports.keys(), [](StringRef Name) {
    return !Name.contains("runtime_error") && Outside.match(Name);
  });
}

static Error link(Build &B, const Workshop &Shop,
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
  append_range(Given, flagsOf(*B.From, 0));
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
                  Shop.Around.Prefix + "/libexec/jitbench/libjitbenchGbench.a",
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

Expected<Builds> buildAll(ArrayRef<Recipe> Recipes, const Options &Asked,
                          Workshop &Shop, bool Quiet) {
  Shop.Display.enter("compiling");
  Builds All;
  for (const Recipe &R : Recipes) {
    Build &B = *All.emplace_back(new Build{.From = std::make_shared<Recipe>(R),
                                           .Jobs = jobsFor(R, Asked, Shop)});
    for (CompileJob &Job : B.Jobs) {
      Job.SurveyOnly = !Asked.Sweeps.empty();
      if (Error E = checkFlags(Job.Flags, B.Jobs.size()))
        return E;
    }
  }
  if (!Asked.Sweeps.empty()) {
    if (Error E = compile(All, Shop, Quiet))
      return E;
    if (Error E = expand(All, Asked).moveInto(All))
      return E;
  }
  if (Error E = compile(All, Shop, Quiet))
    return E;

  Shop.Display.enter("linking");
  std::map<Flags, Flags> LinkLines;
  for (const auto &B : All)
    if (Error E = link(*B, Shop, LinkLines))
      return E;
  return All;
}

} // namespace jitbench
