// Takes saved results through the stages that need no program.

#include "jitbench/Engine/Experiment.h"
#include "jitbench/Engine/MadeUpInputs.h"
#include "jitbench/Engine/Selecting.h"
#include <set>

using namespace llvm;

namespace jitbench {

namespace {
/// What the filter leaves of one file's run.
struct SavedRun {
  Context Run;
  std::vector<Benchmark> All;
  std::vector<BenchmarkResult> Results;

  bool hasNamesOf(const Gate &G) const {
    return expectedToOptional(lookUp(G.Name, All)) &&
           (G.Other.empty() || expectedToOptional(lookUp(G.Other, All)));
  }
};
} // namespace

static SavedRun choose(const RunResults &Own, const Context &Run,
                       const Selection &Asked) {
  static const BuiltProgram Gone{std::make_shared<Recipe>()};
  std::vector<const BenchmarkResult *> Members;
  std::vector<Benchmark> Candidates;
  for (const BenchmarkResult &B : Own.Benchmarks)
    if (B.RunId == Run.RunId) {
      Members.push_back(&B);
      Candidates.push_back(
          {.Id = B.Id, .From = &Gone, .Found = {.Mode = B.Mode}});
    }
  SavedRun Chosen{Run};
  for (auto [B, S, Passes] :
       zip(Members, Candidates, passFilter(Candidates, Asked)))
    if (Passes) {
      Chosen.All.push_back(S);
      Chosen.Results.push_back(*B);
    }
  return Chosen;
}

static Expected<RunResults>
reassessRun(const SavedRun &Own, const ComparisonOptions &Asked,
            const Settings &Experiment,
            const std::optional<RunResults> &Saved) {
  RunResults Results{.Contexts = {Own.Run}, .Benchmarks = Own.Results};
  std::vector<TimedBenchmark> Times;
  Times.reserve(Own.Results.size());
  for (const BenchmarkResult &B : Own.Results)
    Times.push_back({B, Plan()});

  ComparisonPlan Planned;
  if (Error E =
          planComparisons(Own.All, Asked, Own.Run, Saved).moveInto(Planned))
    return E;

  TimingContext None{.Core = {{}, 0}};
  Compared Found =
      compareAll(Own.All, std::move(Times), Planned.Pairings, Experiment, None);
  for (const std::optional<Comparison> &C : Found.Ratios)
    if (C)
      Results.Comparisons.emplace_back(*C).Answers.Detail =
          "saved results hold no answers";
  Results.Gates = decideGates(Planned, Found);
  Results.Notes = Planned.Notes;
  for (const Pairing &P : Planned.Pairings)
    if (const BenchmarkResult &B = Results.Benchmarks[P.Own];
        !P.Baseline && !haveSameValues(B.Inputs, P.Saved.Inputs))
      Results.Notes.push_back("warning: the two runs gave '" + B.Id.title() +
                              "' other made-up inputs; --set fixes them");
  Results.Scalings = findScalings(Results.Benchmarks);
  return Results;
}

static bool passesUntimed(const Comparison &C, const Selection &Asked) {
  return !C.Timed && passFilter(Benchmark{.Id = {C.Name}}, Asked).front();
}

static Error about(const Context &Run, Error Problem) {
  return Run.Inputs.empty()
             ? std::move(Problem)
             : createFileError(Run.Inputs.front(), std::move(Problem));
}

/// In a suite, one snippet may be new, or lack the benchmark that is named. It
/// is then left out, but never of a gate that applies to it.
static Expected<RunResults>
reassessSuite(ArrayRef<SavedRun> Runs, const Request &Asked,
              const std::optional<RunResults> &Saved,
              const std::set<StringRef> &WithUntimed) {
  const Settings &Experiment = Asked.Sampling.Experiment;
  auto IsKnown = [&](const Gate &G) {
    return any_of(Runs, [&](const SavedRun &R) { return R.hasNamesOf(G); });
  };
  RunResults All;
  std::string First;
  bool Answered = false;
  for (const SavedRun &Own : Runs) {
    if (Own.All.empty()) {
      if (WithUntimed.contains(Own.Run.RunId)) {
        All.Contexts.push_back(Own.Run);
        Answered |= Asked.Comparing.Gates.empty();
      }
      continue;
    }
    // A gate that applies to no file stays, and is refused.
    ComparisonOptions Comparing = Asked.Comparing;
    erase_if(Comparing.Gates,
             [&](const Gate &G) { return !Own.hasNamesOf(G) && IsKnown(G); });
    Expected<RunResults> One = reassessRun(Own, Comparing, Experiment, Saved);
    if (One) {
      All.merge(std::move(*One));
      Answered = true;
      continue;
    }
    if (One.errorIsA<UnfitBaseline>() &&
        (Comparing.FailIfSlower || !Comparing.Gates.empty()))
      return about(Own.Run, One.takeError());
    std::string Problem = toString(One.takeError());
    First = First.empty() ? Problem : First;
    if (!Own.Run.Inputs.empty())
      All.Notes.push_back(
          Own.Run.Inputs.front() +
          (Comparing.Gates.empty() ? " is left out: " : " is not compared: ") +
          Problem);
    if (Comparing.Gates.empty())
      continue;
    Expected<RunResults> Gated =
        reassessRun(Own, {.Gates = Comparing.Gates}, Experiment, std::nullopt);
    if (!Gated)
      return Runs.size() == 1 ? Gated.takeError()
                              : about(Own.Run, Gated.takeError());
    All.merge(std::move(*Gated));
  }
  if (Answered)
    return All;
  return createStringError(First.empty()
                               ? "the filter '" + Asked.Choosing.Filter +
                                     "' leaves none of the saved benchmarks"
                               : First);
}

Expected<RunResults> reassess(const RunResults &Own, const Request &Asked,
                              const std::optional<RunResults> &Saved) {
  std::set<StringRef> WithUntimed;
  for (const Comparison &C : Own.Comparisons)
    if (!Asked.Comparing.compares() && passesUntimed(C, Asked.Choosing))
      WithUntimed.insert(C.RunId);
  std::vector<SavedRun> Runs;
  Runs.reserve(Own.Contexts.size());
  for (const Context &Run : Own.Contexts)
    Runs.push_back(choose(Own, Run, Asked.Choosing));
  RunResults All;
  if (Error E = reassessSuite(Runs, Asked, Saved, WithUntimed).moveInto(All))
    return E;
  All.Unmeasured = Own.Unmeasured;
  All.Interrupted = Own.Interrupted;
  All.NotReached = Own.NotReached;
  // What the runs compared among themselves stands, unless it is asked anew.
  if (All.Comparisons.empty() && !Asked.Comparing.compares())
    copy_if(Own.Comparisons, std::back_inserter(All.Comparisons),
            [&](const Comparison &C) {
              return passesUntimed(C, Asked.Choosing) ||
                     any_of(All.Benchmarks, [&](const BenchmarkResult &B) {
                       return std::tie(B.RunId, B.Name, B.Variant) ==
                              std::tie(C.RunId, C.Name, C.Variant);
                     });
            });
  return All;
}

} // namespace jitbench
