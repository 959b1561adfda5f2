#include "Steps.h"
#include "jitbench/Frontend/Compile.h"
#include "jitbench/Frontend/Toolchain.h"
#include "jitbench/Report/Wording/Messages.h"
#include "jitbench/Support/Errors.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace jitbench {

/// Quick Bench supplies the header itself.
static bool lacksGoogleHeader(const Source &File) {
  StringRef Text = File.Text;
  return File.Kind == Language::Cxx && Text.contains("benchmark::State") &&
         Text.contains("BENCHMARK") && !Text.contains("benchmark/benchmark") &&
         !Text.contains("namespace benchmark {") &&
         !Text.contains("include \"");
}

Expected<CompileJob> jobFor(const Recipe &R, const Source &File,
                            const Flags &Common, const Builder &Tools) {
  Flags Own = Common;
  append_range(Own, R.How.Own);
  CompileJob Job{File.Path,
                 File.Text,
                 File.Kind,
                 {"-I" + Tools.Prefix + "/share/jitbench/include"},
                 R.How.Compiler};
  append_range(Job.Flags, R.complete(Own));
  Job.Passes = File.Kind == Language::IR ? R.How.Passes : "";
  if (lacksGoogleHeader(File))
    append_range(Job.Flags, Flags{"-include", "benchmark/benchmark.h"});
  Job.Color = Tools.Color;
  if (Error E = checkFlags(Job.Flags))
    return E;
  // With one source, link-time optimization has nothing to add.
  bool Several = R.Sources.size() > 1 || R.Within;
  Job.LinkTime = File.Kind != Language::Assembly && asksForLTO(Job.Flags) &&
                 (Several || (R.How.Compiler.empty() &&
                              any_of(R.Linking, [](StringRef Word) {
                                return isBinary(Word) || Word.starts_with("-L");
                              })));
  if (Job.LinkTime && !R.How.Compiler.empty())
    return createStringError(
        "-flto across sources needs the built-in compiler, since " +
        R.How.Compiler + " would not be what makes the code; pass -fno-lto");
  if (R.UsesClangProgram && Job.Compiler.empty() && !Job.LinkTime)
    Job.Compiler = builtinCompilerProgram();
  return Job;
}

static Expected<std::vector<CompileJob>>
jobsFor(const Recipe &R, const Selection &Asked, const Builder &Tools) {
  std::vector<CompileJob> Jobs;
  for (auto [Index, File] : enumerate(R.Sources)) {
    if (Error E = jobFor(R, File, R.Common[Index], Tools)
                      .moveInto(Jobs.emplace_back()))
      return E;
    CompileJob &Job = Jobs.back();
    if (Job.LinkTime)
      Job.Prefix += std::to_string(Index) + "_";
    Job.Functions = Asked.Functions;
    // A filter spares the compiler work, where names are already final.
    if (!Asked.Filter.empty() && !Asked.FilterExcludes &&
        Asked.Sweeps.empty() && Asked.Regime.Threads.empty() &&
        Asked.Expressions.empty() && R.Sources.size() == 1)
      Job.Filter =
          Asked.Filter + (Asked.Baseline.empty()
                              ? ""
                              : "|^" + Regex::escape(Asked.Baseline) + "$");
    Job.Latency = Asked.Latency;
    Job.Answers = Asked.Answers;
    Job.Brief = Asked.Brief;
    Job.Bytes = Asked.Regime.Bytes;
    Job.Items = Asked.Regime.Items;
    Job.MayMakeUp = R.Sources.size() == 1;
    Job.IsAlone = R.Sources.size() == 1 && !R.Within;
    Job.AllowsParts = R.Sources.size() == 1 && !R.Within && !Asked.InOneProgram;
    Job.SurveyOnly = !Asked.Sweeps.empty();
    Job.KeepIR = R.KeepIR;
    Job.TakesOver = File.Kind == Language::Cxx && Asked.Functions.empty() &&
                    Asked.InProgram.empty() && Asked.Expressions.empty();
    for (const Sweep &S : Asked.Sweeps) {
      Job.SetNames.push_back(S.Name);
      append_range(Job.SetValues, S.Values);
    }
    if (!Asked.InProgram.empty()) {
      // Only --set needs the program's own sources to be looked into.
      Job.IsLibrary = File.Input != EmptySource && Asked.Sweeps.empty();
      Job.Functions = {EmptyFunction};
      Job.Filter.clear();
      Job.Answers = Job.Brief = Job.MayMakeUp = Job.AllowsParts = false;
      copy_if(Asked.InProgram, std::back_inserter(Job.Sampled),
              [](StringRef Name) { return Name != "main"; });
    }
  }
  separateImplementations(Jobs, Tools);
  return Jobs;
}

/// Compiles the jobs of all programs together. Diagnostics show once, and
/// errors only for the first program that has them.
static Error compile(const Programs &All, const Builder &Tools, Linker &Link,
                     BuildLog &Log) {
  auto Ready = [&](const CompileJob &Job) -> const Unit * {
    if (Tools.Ready)
      for (const auto &[Known, Result] : *Tools.Ready)
        if (Known == Job)
          return &Result;
    return nullptr;
  };
  std::vector<CompileJob> Jobs;
  for (const auto &B : All)
    copy_if(B->Jobs, std::back_inserter(Jobs), std::not_fn(Ready));
  std::vector<Unit> Units =
      compileAll(Jobs, Tools.Store, Tools.Interrupted, [&] {
        for (const auto &B : All)
          Link.prepare(*B);
      });
  StringSet<> Shown;
  for (auto Next = Units.begin(); const auto &B : All) {
    B->Units.clear();
    for (const CompileJob &Job : B->Jobs)
      B->Units.push_back(Ready(Job) ? Unit(*Ready(Job)) : std::move(*Next++));
    bool Failed = false;
    for (auto [U, Job] : zip(B->Units, B->Jobs)) {
      if (U.Failed && !B->From->Within && !Tools.Interrupted())
        supplyHeaders(Job, U, Tools);
      if ((U.Failed || !Job.SurveyOnly) && Shown.insert(U.Diagnostics).second)
        Log.Diagnostics += U.Diagnostics;
      append_range(Log.FilesRead, U.Headers);
      append_range(Log.FilesRead, U.Sought);
      Failed |= U.Failed;
    }
    if (!Failed)
      continue;
    Log.Failed = B->From->variant();
    if (const Project *Within = B->From->Within.get();
        Within && !Within->Ungenerated.empty())
      Log.Diagnostics += "note: the build could not generate all its files:\n" +
                         Within->Ungenerated + "\n";
    std::string Which =
        B->From->How.Label.empty() ? "" : " as " + B->From->How.Label;
    for (const Assignment &Set : B->Point)
      Which += " with " + Set.Name + "=" + Set.Value;
    return failAs<NotBuilt>(Which.empty() ? "" : "cannot compile" + Which);
  }
  return Error::success();
}

/// Of several sources, none can tell that the others have no benchmark either.
static Error compileWithFallback(const Programs &All, const Builder &Tools,
                                 Linker &Link, BuildLog &Log) {
  if (Error E = compile(All, Tools, Link, Log))
    return E;
  Programs Empty;
  for (const auto &B : All)
    if (!B->Jobs.front().MayMakeUp && B->Jobs.front().Functions.empty() &&
        all_of(B->Units, [](const Unit &U) {
          return U.Benchmarks.empty() &&
                 none_of(U.Libraries, std::mem_fn(&UsedLibrary::HasLoops)) &&
                 !StringRef(U.Object).contains("RegisterBenchmarkInternal");
        })) {
      for (CompileJob &Job : B->Jobs)
        Job.MayMakeUp = true;
      Empty.push_back(B);
    }
  BuildLog Repeated;
  Error Problem = compile(Empty, Tools, Link, Repeated);
  Log.Diagnostics += Problem ? Repeated.Diagnostics : "";
  return Problem;
}

/// Only Clang can be given another text for a header. Empty if no recipe has to
/// change for that.
static Expected<std::vector<Recipe>>
withClangForHeaders(const Programs &Surveys, ArrayRef<Recipe> Recipes) {
  for (const auto &B : Surveys)
    for (const Settable &Place : settablesOf(*B)) {
      if (Place.File.empty() || !B->From->HasProjectCompiler ||
          clangMajorOf(B->From->How.Compiler))
        continue;
      std::vector<Recipe> Changed = Recipes;
      for (Recipe &R : Changed)
        if (Error E = R.HasProjectCompiler
                          ? R.useClang({msg::SetInHeader, Place.Name})
                          : Error::success())
          return E;
      return Changed;
    }
  return std::vector<Recipe>();
}

static Error addProbed(BuiltProgram &Model, const std::string &Name,
                       Linker &Link, const Builder &Tools, BuildLog &Log) {
  std::shared_ptr<BuiltProgram> B(new BuiltProgram{Model.From, Model.Point});
  for (const CompileJob &Job : Model.Jobs)
    B->Jobs.push_back(Job.Kind == Language::Assembly || Job.Path == EmptySource
                          ? Job
                          : withProbes(Job, Name));
  B->Units = compileAll(B->Jobs, Tools.Store, Tools.Interrupted);
  for (auto [U, Job] : zip(B->Units, B->Jobs))
    if (U.Failed) {
      Log.Diagnostics += U.Diagnostics;
      return failAs<NotBuilt>("--in-program counts calls with the built-in "
                              "Clang, which cannot compile " +
                              Job.Path);
    }
  Model.Probed[Name] = B;
  return Link.finish(*B);
}

bool BuiltProgram::isByBuiltinCompiler() const {
  return !IsAltered && all_of(Jobs, [](const CompileJob &Job) {
    return Job.Compiler.empty();
  });
}

Expected<Programs> Builder::build(ArrayRef<Recipe> Recipes,
                                  const Selection &Wanted,
                                  BuildLog &Log) const {
  Programs All;
  for (const Recipe &R : Recipes) {
    BuiltProgram &B =
        *All.emplace_back(new BuiltProgram{std::make_shared<Recipe>(R)});
    if (Error E = jobsFor(R, Wanted, *this).moveInto(B.Jobs))
      return E;
  }
  Linker Link(*this);
  if (!Wanted.Sweeps.empty()) {
    if (Error E = compileWithFallback(All, *this, Link, Log))
      return E;
    Expected<std::vector<Recipe>> Changed = withClangForHeaders(All, Recipes);
    if (!Changed)
      return Changed.takeError();
    if (!Changed->empty())
      return build(*Changed, Wanted, Log);
    if (Error E = expandSurveys(All, Wanted.Sweeps).moveInto(All))
      return E;
  }
  if (Error E = compileWithFallback(All, *this, Link, Log))
    return E;

  // Today's version is last, and the others take over what it has compiled.
  std::vector<std::string> Advice(All.size());
  for (auto [B, Own] : zip(reverse(All), reverse(Advice)))
    if (Error E = B->From->Within
                      ? addProjectSources(*B, Link, *this, Log).moveInto(Own)
                      : addStandIns(*B, Link, *this))
      return E;
  Linking();
  for (auto [B, Own] : zip(All, Advice)) {
    if (Error E = Link.finishParts(*B))
      return failAs<NotBuilt>(toString(std::move(E)));
    B->Linked.Advice = Own;
    for (const std::string &Name : B->Jobs.front().Sampled)
      if (Error E = addProbed(*B, Name, Link, *this, Log))
        return E;
  }
  return All;
}

CompiledJobs Builder::compileAhead(
    ArrayRef<std::pair<std::vector<Recipe>, Selection>> Builds) const {
  std::vector<CompileJob> Jobs;
  // What fails here fails again in build(), which reports it.
  for (const auto &[Recipes, Wanted] : Builds)
    for (const Recipe &R : Recipes)
      append_range(Jobs, expectedToOptional(jobsFor(R, Wanted, *this))
                             .value_or(std::vector<CompileJob>()));
  CompiledJobs Done;
  for (auto [Job, Result] : zip(Jobs, compileAll(Jobs, Store, Interrupted)))
    Done.emplace_back(std::move(Job), std::move(Result));
  return Done;
}

Expected<std::shared_ptr<BuiltProgram>>
Builder::withObject(const BuiltProgram &Model, size_t Index,
                    std::string Object) const {
  std::shared_ptr<BuiltProgram> B(new BuiltProgram{
      Model.From, Model.Point, Model.Settables, Model.Jobs, Model.Units});
  B->Units[Index].Object = std::move(Object);
  B->Probed = Model.Probed;
  B->IsAltered = true;
  if (Error E = Linker(*this).finish(*B))
    return E;
  return B;
}

std::shared_ptr<BuiltProgram>
Builder::withChecks(const BuiltProgram &Model) const {
  std::shared_ptr<BuiltProgram> B(new BuiltProgram{Model.From, Model.Point});
  for (const CompileJob &Job : Model.Jobs)
    B->Jobs.push_back(jitbench::withChecks(Job));
  B->Units = compileAll(B->Jobs, Store, Interrupted);
  return any_of(B->Units, std::mem_fn(&Unit::Failed)) ||
                 errorToBool(Linker(*this).finish(*B))
             ? nullptr
             : B;
}

void addPrevious(Programs &All, const Programs &Previous) {
  std::map<const Recipe *, std::shared_ptr<Recipe>> Renamed;
  for (const auto &B : Previous) {
    std::shared_ptr<Recipe> &R = Renamed[B->From.get()];
    if (!R)
      R = std::make_shared<Recipe>(*B->From);
    if (!R->VersionOf)
      R->markAsVersion("previous");
  }
  for (const auto &B : Previous) {
    B->From = Renamed[B->From.get()];
    for (const auto &Part : B->OtherParts)
      Part->From = B->From;
  }
  All.insert(All.begin(), Previous.begin(), Previous.end());
}

} // namespace jitbench
