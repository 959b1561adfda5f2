// Takes a request through the table of stages, to its results.

#ifndef JITBENCH_ENGINE_STAGES_H
#define JITBENCH_ENGINE_STAGES_H

#include "jitbench/Build/Versions.h"
#include "jitbench/Judge/Case.h"
#include "jitbench/Run/Host.h"

namespace jitbench {

/// A CPU that is held for timing so many benchmarks.
struct TimingCpu {
  TimingCpu(Host &Where, size_t Benchmarks);
  TimingCpu(const TimingCpu &) = delete;
  ~TimingCpu() { Where.releaseCpu(); }

  Host &Where;
  Monitor Watcher;
  ContentionMonitor Core;
};

using Lister = std::function<llvm::Expected<std::vector<Benchmark>>(
    const BuiltProgram &, const Selection &, Host &)>;

struct RunState {
  // What the stages are given.
  const Request &Asked;
  Builder Tools;
  /// Makes the programs of every side.
  std::function<llvm::Expected<Programs>()> Build;
  /// Gives the recipes for a commit, as --against would.
  std::function<llvm::Expected<OtherVersion>(llvm::StringRef Hash)> RecipesAt;
  /// See OtherVersion.
  std::vector<Recipe> WithTodaysSnippet;
  Lister List = listBenchmarks;
  /// What --against names, if that is results; and what --watch built last.
  std::optional<RunResults> Saved;
  Programs Previous;
  /// What is left for the comparisons of gates that stay open.
  double ExtraNs = 0;
  /// It starts with the run's context.
  RunResults Results;

  // What they make. Only Compared includes the previous programs.
  Programs Built, Compared;
  /// Those of them that have been built again, with checks.
  std::map<const BuiltProgram *, std::shared_ptr<BuiltProgram>> Checked;
  /// It is given too, but has to go before the programs do.
  std::unique_ptr<Host> Where;
  std::vector<Case> Cases;
  ComparisonPlan Planned;
  std::optional<TimingCpu> Cpu;
  /// No further stage is to run.
  bool Done = false;
};

llvm::Error runStages(RunState &Run);

/// Whether all that \p Asked wants to know is how variants compare. With a
/// brief build, the stages then end once they have set the identical ones
/// aside.
bool maySkipIdentical(const Request &Asked);

/// Gives each of \p All its made-up inputs, or the reason why none suits it.
/// The sides of \p Pairs get the same.
std::vector<Note> fitInputs(llvm::MutableArrayRef<Case> All,
                            llvm::ArrayRef<Pair> Pairs, Host &Where);

std::string versionText();
/// All but the timer's cost, the compilers and the libraries, which are known
/// later.
Context describeRun(llvm::ArrayRef<Recipe> Recipes, const Host &Where);

Case caseFor(Benchmark S);

/// Those that pass the filter: by benchmark, then by sweep, then by variant.
/// Finding none is an error that says why. \p LeftOut receives the names of the
/// benchmarks that are not chosen.
llvm::Expected<std::vector<Case>>
selectCases(const Programs &All, const Selection &Asked, Host &Where,
            const Lister &List = listBenchmarks,
            std::vector<std::string> *LeftOut = nullptr);

/// A note on each function that is no benchmark: why, and what would make it
/// one.
std::vector<std::string> explainOthers(const BuiltProgram &B);

} // namespace jitbench

#endif
