#include "jitbench/Engine/Timing.h"
#include "jitbench/Engine/BuildCosts.h"
#include "jitbench/Engine/Hints.h"
#include "jitbench/Engine/MadeUpInputs.h"
#include "jitbench/Measure/Schedule.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace jitbench {

/// Where a comparison is the question, a time by itself is worth no more.
constexpr double ComparedLimitNs = 100e6;

static BenchmarkResult blankResult(const Benchmark &S) {
  BenchmarkResult R{.Name = S.Id.name(),
                    .Variant = S.Id.Variant,
                    .Where = S.Found.Where,
                    .Mode = S.Found.Mode,
                    .Id = S.Id};
  if (S.Found.Unsuitable.empty())
    R.Inputs = describeInputs(S.Found.Parameters, S.SteadyInputs);
  R.Threads = std::max(S.Threads, 1U);
  R.Work = S.Work;
  R.LacksInputs = S.Found.LacksInputs;
  if (S.From->Code) {
    R.CodeBytes = codeBytesOf(S);
    R.CompileNs = S.From->Units[S.Source].CompileNs;
  }
  if (const SourceTree *Tree = S.From->From->Tree.get())
    R.Where.File = Tree->describe(R.Where.File);
  if (S.Registered) {
    R.TimeUnit = S.Registered->TimeUnit;
    R.Threads = S.Registered->Threads;
    if (!S.Registered->Complexity.empty())
      R.Complexity = {S.Registered->Complexity};
  }
  return R;
}

static void checkOwnLoop(const Benchmark &S, BenchmarkResult &Result) {
  constexpr char Refill[] = "_ZN9benchmark5State6refillEl";
  constexpr char Remedy[] = "pass what the loop computes to "
                            "benchmark::DoNotOptimize, and its inputs too";
  if (!S.Registered->ManualTime && S.From->Code &&
      S.From->Code->loopOnlyCounts(S.timedCode(), Refill))
    Result.Warnings = {{WarningKind::NoWork,
                        "does no work: the optimizer left its loop empty",
                        Remedy}};
  for (Warning &W : Result.Warnings)
    if (W.Kind == WarningKind::TooFast &&
        Result.Overhead.SubtractedNs < Result.Overhead.EmptyNs)
      W.Remedy = std::string("if its work has been removed, ") + Remedy;
}

static void checkForWork(const Benchmark &S, BenchmarkResult &Result) {
  if (S.Registered)
    return checkOwnLoop(S, Result);
  // Handing out an object's address is all that such a function has to do.
  bool NoWork =
      !S.Found.ReturnsReference && S.From->Code &&
      !S.From->Code->copiesDoWork(S.loop(Loop::Few), S.loop(Loop::Many),
                                  S.SteadyInputs ? 0 : S.Found.InputLoads);
  // With nothing to time, other warnings say nothing more.
  if (NoWork)
    Result.Warnings = {
        {WarningKind::NoWork,
         "does no work: the optimizer left nothing, or only a constant",
         "return what it computes, and take its inputs as default arguments or "
         "from non-const variables"}};
  if (std::optional<Warning> Own = checkWholeProgram(S))
    Result.Warnings.insert(Result.Warnings.begin(), *Own);
  if (!S.Found.LazyResult.empty())
    Result.Warnings.push_back(
        {WarningKind::LazyResult,
         "returns " + S.Found.LazyResult +
             ", whose work is never done or timed",
         "use the result within the benchmark: walk a view, call .eval() on "
         "Eigen's expression, or run a coroutine to its end"});
}

std::vector<TimedBenchmark> timeEach(ArrayRef<Benchmark> All,
                                     const ComparisonPlan &Planned,
                                     const TimingOptions &Asked,
                                     TimingContext &Machine) {
  DenseSet<size_t> Paired;
  for (const Pairing &P : Planned.Pairings)
    if (P.Baseline)
      Paired.insert_range(std::array{P.Own, *P.Baseline});
  auto RepetitionsOf = [&](const Benchmark &S) {
    return S.Registered && S.Registered->Repetitions ? S.Registered->Repetitions
                                                     : Asked.Repetitions;
  };

  std::vector<Task> Tasks;
  for (auto [Index, S] : enumerate(All)) {
    Task Each{.Benchmark = Machine.Processes(S),
              .Experiment = S.settings(Asked.Experiment),
              .Enough = sufficiencyFor(Index, Planned.Checks, S),
              .Blank = blankResult(S)};
    if (Paired.contains(Index) && !Each.Enough && !Asked.TimeLimitGiven &&
        !Asked.Experiment.MinTimeNs &&
        Asked.Experiment.Preset == Experiment::Auto)
      Each.Experiment.BriefLimitNs = ComparedLimitNs;
    if (!RepetitionsOf(S))
      Tasks.push_back(Each);
    for (unsigned Number = 0; Number < RepetitionsOf(S); ++Number)
      Tasks.emplace_back(Each).OnlyLayout = Number;
  }

  std::vector<std::optional<Sampled>> Done =
      sampleAll(Tasks, Machine.Core, Machine.Watcher);
  std::vector<TimedBenchmark> Times;
  for (auto Next = Done.begin(); const Benchmark &S : All) {
    TimedBenchmark &Own = Times.emplace_back();
    std::vector<BenchmarkResult> Finished;
    for (unsigned Left = std::max(RepetitionsOf(S), 1U); Left; --Left)
      if (std::optional<Sampled> &One = *Next++) {
        Own.Known = One->Used;
        Own.Replicated = One->Replicated;
        Finished.push_back(std::move(One->Result));
      }
    Own.Result = Own.Known ? combineRepetitions(Finished, Asked.Experiment)
                           : blankResult(S);
    if (Own.measured())
      checkForWork(S, Own.Result);
  }
  return Times;
}

} // namespace jitbench
