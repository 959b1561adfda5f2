#include "jitbench/Engine/Timing.h"
#include "jitbench/Engine/BuildCosts.h"
#include "jitbench/Engine/Hints.h"
#include "jitbench/Engine/MadeUpInputs.h"
#include "jitbench/Measure/Schedule.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace jitbench {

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
  R.Restored = S.Calls.restores();
  R.Shows = S.Calls.Shows;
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
  // Made-up inputs have a note of their own.
  if (S.Found.hasMadeUpInputs())
    erase_if(Result.Warnings,
             [](const Warning &W) { return W.Kind == WarningKind::Denormal; });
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

/// Those whose samples a comparison can take, unless rules for sampling were
/// given that it does not keep.
static DenseSet<size_t> findCompared(ArrayRef<Benchmark> All,
                                     const ComparisonPlan &Planned,
                                     const Settings &S) {
  DenseSet<size_t> Found;
  if (S.Warmups || S.MinTimeNs || S.MinSamples != Settings().MinSamples ||
      S.MaxSamples != Settings().MaxSamples)
    return Found;
  for (const Pairing &P : Planned.Pairings)
    if (P.Baseline && !areIdentical(All[P.Own], All[*P.Baseline]))
      Found.insert_range(std::array{P.Own, *P.Baseline});
  return Found;
}

static TimedBenchmark combine(const Benchmark &S,
                              MutableArrayRef<std::optional<Sampled>> Each,
                              const Settings &Experiment) {
  TimedBenchmark Own;
  std::vector<BenchmarkResult> Finished;
  for (std::optional<Sampled> &One : Each)
    if (One) {
      Own = {{},
             One->Used,
             One->Preliminary,
             One->FirstCallNs,
             One->TrainedCycles,
             One->SurprisedWithin};
      Finished.push_back(std::move(One->Result));
    }
  Own.Result =
      Own.Known ? combineRepetitions(Finished, Experiment) : blankResult(S);
  if (!Own.measured())
    return Own;
  if (Experiment.Branches == Predictor::Fresh)
    Own.Result.CodeCopies = Own.Known->CodeCopies;
  Own.Result.Warnings.insert(Own.Result.Warnings.begin(),
                             S.Calls.Warnings.begin(), S.Calls.Warnings.end());
  checkForWork(S, Own.Result);
  return Own;
}

static void timeSome(MutableArrayRef<Benchmark> All,
                     const ComparisonPlan &Planned, const TimingOptions &Asked,
                     TimingContext &Machine, function_ref<bool(size_t)> Wanted,
                     MutableArrayRef<TimedBenchmark> Times) {
  auto Chosen = filter_to_vector(seq(All.size()), Wanted);
  if (Chosen.empty())
    return;
  DenseSet<size_t> Paired = findCompared(All, Planned, Asked.Experiment);
  auto RepetitionsOf = [&](const Benchmark &S) {
    return S.Registered && S.Registered->Repetitions ? S.Registered->Repetitions
                                                     : Asked.Repetitions;
  };

  // Each with the number of its repetition, if it has any.
  std::vector<std::pair<size_t, std::optional<size_t>>> Turns;
  for (size_t Index : Chosen) {
    if (!RepetitionsOf(All[Index]))
      Turns.emplace_back(Index, std::nullopt);
    for (unsigned Number = 0; Number < RepetitionsOf(All[Index]); ++Number)
      Turns.emplace_back(Index, Number);
  }
  auto TaskAt = [&](size_t Turn) {
    auto [Index, Repetition] = Turns[Turn];
    Benchmark &S = All[Index];
    auto NeedsCopies = [&](size_t Which) {
      Benchmark &Own = All[Which];
      if (!Own.Calls.Made)
        Own.Calls = Machine.SurveyCalls(Own, SurveyLength::Usual);
      return Own.Calls.NeedsCopies;
    };
    // Near the threshold, a small change would otherwise look like a large one.
    bool Copies =
        NeedsCopies(Index) ||
        (S.Calls.Learned && any_of(Planned.Pairings, [&](const Pairing &P) {
           return P.Baseline && (P.Own == Index || P.Baseline == Index) &&
                  NeedsCopies(P.Own + *P.Baseline - Index);
         }));
    Sufficiency Enough = sufficiencyFor(Index, Planned.Checks, S);
    return Task{.Benchmark = Machine.Processes(S),
                .Experiment = S.settings(Asked.Experiment),
                .Enough = Enough,
                .OnlyLayout = Repetition,
                .Blank = blankResult(S),
                .Period = S.Calls.Period,
                .CallsPerCopy = S.Calls.Between.CallsPerCopy,
                .Learned = Copies ? S.Calls.Learned : 0,
                // A limit of its own decides how long it is sampled.
                .Compared = Paired.contains(Index) && !Enough};
  };
  std::vector<std::optional<Sampled>> Done =
      sampleAll(Turns.size(), TaskAt, Machine.Core, Machine.Watcher);
  MutableArrayRef<std::optional<Sampled>> Rest = Done;
  for (size_t Index : Chosen) {
    unsigned Count = std::max(RepetitionsOf(All[Index]), 1U);
    TimedBenchmark New =
        combine(All[Index], Rest.take_front(Count), Asked.Experiment);
    Rest = Rest.drop_front(Count);
    // An interruption leaves what there was.
    if (New.Known || !Times[Index].Known)
      Times[Index] = std::move(New);
  }
}

std::vector<TimedBenchmark> timeEach(MutableArrayRef<Benchmark> All,
                                     const ComparisonPlan &Planned,
                                     const TimingOptions &Asked,
                                     TimingContext &Machine) {
  std::vector<TimedBenchmark> Times(All.size());
  timeSome(All, Planned, Asked, Machine, [](size_t) { return true; }, Times);
  // Timing makes more calls than a survey, and so can send that further.
  auto HasNewPlan = [&](size_t Index) {
    Survey &Known = All[Index].Calls;
    if (!Known.OpenAfter || Times[Index].SurprisedWithin <= Known.OpenAfter ||
        Machine.Watcher.Interrupted())
      return false;
    Survey Longer = Machine.SurveyCalls(All[Index], SurveyLength::Long);
    return Longer.Shows != Shortfall::Unchecked &&
           !std::exchange(Known, Longer).timesLike(Longer);
  };
  timeSome(All, Planned, Asked, Machine, HasNewPlan, Times);
  return Times;
}

/// The trained time and the first call's, where they differ enough.
static void addOtherTimes(const Benchmark &S, TimedBenchmark &T) {
  constexpr double ClearlyLess = 0.9, FarMore = 10;
  BenchmarkResult &R = T.Result;
  if (!T.measured())
    return;
  if (T.TrainedCycles && T.TrainedCycles < ClearlyLess * R.Cycles)
    R.TrainedNs = R.TimeNs * T.TrainedCycles / R.Cycles;
  if (S.Calls.SetsUp && !T.Known->Fixed && T.FirstCallNs > FarMore * R.TimeNs)
    R.FirstCallNs = T.FirstCallNs;
}

Compared timeAll(MutableArrayRef<Benchmark> All, const ComparisonPlan &Planned,
                 const TimingOptions &Asked, const std::string &RunId,
                 TimingContext &Machine) {
  std::vector<TimedBenchmark> Times = timeEach(All, Planned, Asked, Machine);
  for (TimedBenchmark &T : Times)
    T.Result.RunId = RunId;
  Machine.EnterPhase("comparing");
  Compared Found = compareAll(All, std::move(Times), Planned.Pairings,
                              Asked.Experiment, Machine);
  Machine.EnterPhase("measuring");
  // Its partner has failed, or one of the two takes no time.
  auto WasLeftOut = [&](size_t Index) {
    return Found.Times[Index].Preliminary && Found.Times[Index].measured();
  };
  timeSome(All, {.Checks = Planned.Checks}, Asked, Machine, WasLeftOut,
           Found.Times);
  for (auto [S, T] : zip(All, Found.Times)) {
    T.Result.RunId = RunId;
    addOtherTimes(S, T);
  }
  return Found;
}

} // namespace jitbench
