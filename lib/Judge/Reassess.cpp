// Takes saved results through the stages that need no program.

#include "jitbench/Judge/Judge.h"
#include "jitbench/Report/Wording/Messages.h"
#include "jitbench/Support/Errors.h"
#include <set>

using namespace llvm;

namespace jitbench {

namespace {
/// What the filter leaves of one file's run.
struct SavedRun {
  Context Run;
  std::vector<Case> All;

  bool hasNamesOf(const Gate &G) {
    return expectedToOptional(lookUp(G.Name, All)) &&
           (G.Other.empty() || expectedToOptional(lookUp(G.Other, All)));
  }
};
} // namespace

static Expected<RunResults>
reassessRun(SavedRun &Own, const ComparisonOptions &Asked,
            const Settings &Experiment,
            const std::optional<RunResults> &Saved) {
  RunResults Results{.Contexts = {Own.Run}};
  ComparisonPlan Planned;
  Planner Steps{Own.All, Asked, Planned, Results};
  if (Error E = Saved ? Steps.pairWithSaved(*Saved) : Error::success())
    return E;
  if (Error E = Steps.pairWithBaseline())
    return E;
  if (Error E = Steps.finish())
    return E;
  for (Pair &P : Planned.Pairs) {
    if (hadOtherInputs(P, P.Own->Result.Inputs))
      Results.warn(msg::InputsDiffer, P.Own->title());
    if (mayHaveRatio(P))
      concludeUnpaired(P, Experiment);
    concludeByCount(P, Experiment);
    if (const std::optional<Comparison> &Found = P.reported())
      Results.Comparisons.emplace_back(*Found).Answers.Detail =
          msg::SavedHasNoAnswer;
  }
  Results.Gates = decideGates(Planned);
  for (const Case &C : Own.All)
    Results.Benchmarks.push_back(C.Result);
  Results.Scalings = findScalings(Results.Benchmarks);
  return Results;
}

static bool passesUntimed(const Comparison &C, const Selection &Asked) {
  std::vector<Case> Alone{{.Result = {.Id = {C.Name}}}};
  return !C.Timed && applyFilter(Alone, Asked).empty();
}

static Error about(const Context &Run, Error Problem) {
  return Run.Inputs.empty()
             ? std::move(Problem)
             : createFileError(Run.Inputs.front(), std::move(Problem));
}

/// In a suite, one snippet may be new, or lack the benchmark that is named. It
/// is then left out, but never of a gate that applies to it.
static Expected<RunResults>
reassessSuite(MutableArrayRef<SavedRun> Runs, const Request &Asked,
              const std::optional<RunResults> &Saved,
              const std::set<StringRef> &WithUntimed) {
  const Settings &Experiment = Asked.Sampling.Experiment;
  auto IsKnown = [&](const Gate &G) {
    return any_of(Runs, [&](SavedRun &R) { return R.hasNamesOf(G); });
  };
  RunResults All;
  std::string First;
  bool Answered = false;
  for (SavedRun &Own : Runs) {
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
      All.note(
          {Comparing.Gates.empty() ? msg::FileLeftOut : msg::FileNotCompared,
           Own.Run.Inputs.front(), Problem});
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
  for (const Context &Run : Own.Contexts) {
    std::vector<Case> &Members = Runs.emplace_back(SavedRun{Run}).All;
    for (const BenchmarkResult &B : Own.Benchmarks)
      if (B.RunId == Run.RunId)
        Members.push_back({.Result = B});
    applyFilter(Members, Asked.Choosing);
  }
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
