// Times each benchmark by itself, as its survey says.

#include "Steps.h"
#include "jitbench/Insight/Insight.h"
#include "jitbench/Measure/Sampler.h"
#include "jitbench/Report/Listings.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace jitbench {

TimingCpu::TimingCpu(Host &Where, size_t Benchmarks)
    : Where(Where), Watcher(Where.claimCpu()),
      Core(Watcher,
           waitingBudgetNs(Where.Asked.Sampling.Experiment, Benchmarks)) {}

static BenchmarkResult blankResult(const Case &C) {
  const Benchmark &S = *C.Of;
  BenchmarkResult R{.Name = C.Result.Name,
                    .Variant = S.Id.Variant,
                    .Where = S.Found.Where,
                    .RunId = C.Result.RunId,
                    .Mode = S.Found.Mode,
                    .Id = S.Id};
  if (S.Found.Unsuitable.empty())
    R.Inputs = describeInputs(S.Found, S.SteadyInputs);
  R.Threads = std::max(S.Threads, 1U);
  R.Work = S.Work;
  R.Restored = S.Calls.restores();
  R.Shows = S.Calls.Shows;
  R.LacksInputs = S.Found.LacksInputs;
  R.CompileNs = S.From->Units[S.Source].CompileNs;
  if (const SourceTree *Tree = S.From->From->Tree.get())
    R.Where.File = Tree->describe(R.Where.File);
  S.Entered->describe(S, R);
  return R;
}

static Survey survey(const Benchmark &S, SurveyLength Length, Host &Where) {
  Where.Watcher.EnterPhase("surveying");
  Survey Found = surveyCalls(S, Length, Where);
  Where.Watcher.EnterPhase("measuring");
  return Found;
}

/// Those whose samples a comparison can take, unless rules for sampling were
/// given that it does not keep.
static DenseSet<const Case *> findCompared(ArrayRef<Pair> Pairs,
                                           const Settings &S) {
  DenseSet<const Case *> Found;
  if (S.Warmups || S.MinTimeNs || S.MinSamples != Settings().MinSamples ||
      S.MaxSamples != Settings().MaxSamples)
    return Found;
  for (const Pair &P : Pairs)
    if (!P.AgainstSaved && P.needsTimeRatio() &&
        !areIdentical(*P.Own->Of, *P.Baseline->Of))
      Found.insert_range(std::array{P.Own, P.Baseline});
  return Found;
}

/// Near the threshold, a small change would look like a large one if only one
/// side of a comparison had them.
static bool getsCopies(const Case &C, ArrayRef<Pair> Pairs, Host &Where) {
  auto NeedsCopies = [&](Benchmark &S) {
    if (!S.Calls.Made)
      S.Calls = survey(S, SurveyLength::Usual, Where);
    return S.Calls.NeedsCopies;
  };
  return NeedsCopies(*C.Of) ||
         (C.Of->Calls.Learned && any_of(Pairs, [&](const Pair &P) {
            return !P.AgainstSaved && (P.Own == &C || P.Baseline == &C) &&
                   NeedsCopies(*(P.Own == &C ? P.Baseline : P.Own)->Of);
          }));
}

/// Each way of timing a function in its program has its own small errors, so
/// the sides of a comparison take the same.
static void timeLikePartners(Case &C, ArrayRef<Pair> Pairs, Host &Where) {
  for (const Pair &P : Pairs) {
    if (P.AgainstSaved || (P.Own != &C && P.Baseline != &C) ||
        C.Of->Calls.Within.How != ProgramPlan::Traced)
      continue;
    Benchmark &Other = *(P.Own == &C ? P.Baseline : P.Own)->Of;
    if (!Other.Calls.Made)
      Other.Calls = survey(Other, SurveyLength::Usual, Where);
    if (Other.Calls.Within.How == ProgramPlan::Sampled &&
        Other.InProgram == C.Of->InProgram)
      C.Of->Calls.Within.How = ProgramPlan::Sampled;
  }
}

/// Where an interruption came before all of them, \p C stays as it was.
static void takeRepetitions(Case &C,
                            MutableArrayRef<std::optional<Sampled>> Each,
                            const Settings &Experiment) {
  std::vector<BenchmarkResult> Finished;
  for (std::optional<Sampled> &One : Each)
    if (One) {
      C.Known = One->Used;
      C.Preliminary = One->Preliminary;
      C.FirstCallNs = One->FirstCallNs;
      C.TrainedCycles = One->TrainedCycles;
      C.SurprisedWithin = One->SurprisedWithin;
      Finished.push_back(std::move(One->Result));
    }
  if (Finished.empty())
    return;
  C.Result = combineRepetitions(Finished, Experiment);
  if (C.Result.Error)
    return;
  if (Experiment.Branches == Predictor::Fresh)
    C.Result.CodeCopies = C.Known->CodeCopies;
  const Benchmark &S = *C.Of;
  C.Result.Warnings.insert(C.Result.Warnings.begin(), S.Calls.Warnings.begin(),
                           S.Calls.Warnings.end());
  S.Entered->checkCode(S, C.Result);
}

static void timeSome(MutableArrayRef<Case> All, const ComparisonPlan &Planned,
                     TimingCpu &Cpu, function_ref<bool(Case &)> Wanted) {
  const TimingOptions &Asked = Cpu.Where.Asked.Sampling;
  // Each with the number of its repetition, if it has any.
  std::vector<std::pair<Case *, std::optional<size_t>>> Turns;
  std::vector<std::pair<Case *, unsigned>> Chosen;
  for (Case &C : All) {
    if (!Wanted(C))
      continue;
    const OwnLoop *Own = C.Of->ownLoop();
    unsigned Count =
        Own && Own->Repetitions ? Own->Repetitions : Asked.Repetitions;
    Chosen.emplace_back(&C, std::max(Count, 1U));
    for (unsigned Number = 0; Number < Chosen.back().second; ++Number)
      Turns.emplace_back(&C, Count ? std::optional(Number) : std::nullopt);
  }
  if (Turns.empty())
    return;

  DenseSet<const Case *> Compared =
      findCompared(Planned.Pairs, Asked.Experiment);
  auto SampleOne = [&](size_t Turn, const Monitor &Watcher) {
    auto [C, Repetition] = Turns[Turn];
    bool Copies = getsCopies(*C, Planned.Pairs, Cpu.Where);
    timeLikePartners(*C, Planned.Pairs, Cpu.Where);
    const Benchmark &S = *C->Of;
    BenchmarkResult Blank = blankResult(*C);
    Sufficiency Enough = sufficiencyFor(*C, Planned.Checks, Blank);
    Task Work{.Experiment = Cpu.Where.settingsFor(S),
              .Enough = Enough,
              .OnlyLayout = Repetition,
              .Blank = Blank,
              .Period = S.Calls.Period,
              .CallsPerCopy = S.Calls.Between.CallsPerCopy,
              .Learned = Copies ? S.Calls.Learned : 0,
              // A limit of its own decides how long it is sampled.
              .Compared = Compared.contains(C) && !Enough};
    return Cpu.Where.sample(S, std::move(Work), Cpu.Core, Watcher);
  };
  std::vector<std::optional<Sampled>> Done = sampleAll(
      Turns.size(), SampleOne, Asked.Experiment, Cpu.Core, Cpu.Watcher);
  for (MutableArrayRef<std::optional<Sampled>> Rest = Done;
       auto [C, Count] : Chosen) {
    takeRepetitions(*C, Rest.take_front(Count), Asked.Experiment);
    Rest = Rest.drop_front(Count);
  }
}

void timeEach(MutableArrayRef<Case> All, const ComparisonPlan &Planned,
              TimingCpu &Cpu) {
  timeSome(All, Planned, Cpu, [](Case &) { return true; });
  // Timing makes more calls than a survey, and so can send that further.
  timeSome(All, Planned, Cpu, [&](Case &C) {
    Survey &Known = C.Of->Calls;
    if (!Known.OpenAfter || C.SurprisedWithin <= Known.OpenAfter ||
        Cpu.Watcher.Interrupted())
      return false;
    Survey Longer = survey(*C.Of, SurveyLength::Long, Cpu.Where);
    return Longer.Shows != Shortfall::Unchecked &&
           !std::exchange(Known, Longer).timesLike(Longer);
  });
}

void timeAlone(RunState &Run) { timeEach(Run.Cases, Run.Planned, *Run.Cpu); }

void finishTimes(RunState &Run) {
  // Its partner has failed, or one of the two takes no time.
  timeSome(Run.Cases, {.Checks = Run.Planned.Checks}, *Run.Cpu,
           [](Case &C) { return C.Preliminary && C.measured(); });
  constexpr double ClearlyLess = 0.9, FarMore = 10;
  for (Case &C : make_filter_range(Run.Cases, std::mem_fn(&Case::measured))) {
    BenchmarkResult &R = C.Result;
    if (C.TrainedCycles && C.TrainedCycles < ClearlyLess * R.Cycles)
      R.TrainedNs = R.TimeNs * C.TrainedCycles / R.Cycles;
    if (C.Of->Calls.SetsUp && !C.Known->Fixed &&
        C.FirstCallNs > FarMore * R.TimeNs)
      R.FirstCallNs = C.FirstCallNs;
  }
}

} // namespace jitbench
