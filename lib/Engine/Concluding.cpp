// Turns cases and pairs into results.

#include "Steps.h"
#include "jitbench/Stats/Summary.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitbench {

void completeEntries(RunState &Run) {
  const GoogleOptions &Asked = Run.Asked.Google;
  for (Case &C : Run.Cases) {
    C.Result.AggregatesOnly = Asked.AggregatesOnly;
    if (!Asked.TimeUnit.empty())
      C.Result.TimeUnit = Asked.TimeUnit;
    C.Of->Entered->complete(*C.Of, *Run.Where, C.Result);
    // Calls that do different amounts have no verdict, but a speed for a unit.
    if (const Case *First = relativeOf(C, Run.Cases);
        First && First->measured() && C.measured() && C.Result.TimeNs &&
        First->Of->ownLoop()->Units != C.Of->ownLoop()->Units)
      C.Result.Counters["relative %"] =
          100 * First->Result.TimeNs / First->Of->ownLoop()->Units /
          (C.Result.TimeNs / C.Of->ownLoop()->Units);
  }
  Run.Results.Contexts.front().Custom = Asked.Context;
  Run.Cases.back().Of->Entered->describeProgram(Run.Results);
  if (!Asked.Ignored.empty())
    Run.Results.note({msg::WithoutEffect, join(Asked.Ignored, ", ")});
}

void collect(RunState &Run) {
  RunResults &Results = Run.Results;
  Results.Gates = decideGates(Run.Planned);

  for (const Pair &P :
       make_filter_range(Run.Planned.Pairs, std::mem_fn(&Pair::measured))) {
    std::string Title = P.Own->title();

    const std::optional<Comparison> &Found = P.reported();
    if (Message Reason =
            whyIncomparable(P.Own->Result, P.Baseline->Result, P.By);
        Reason && Found && !P.isIdentical())
      Results.note({msg::NoVerdict, Reason}, Title);
    if (Found)
      Results.Comparisons.emplace_back(*Found).Answers = P.Answer;
    else if (P.By == Metric::Instructions)
      Results.note({msg::CountsLacking, Title});
    else if (!P.AgainstSaved)
      Results.note({msg::NoRatio, P.Baseline->title()}, Title);
  }

  if (Run.Saved && !Run.Planned.Saved.empty())
    if (const std::string &Kind =
            Run.Saved->contextOf(Run.Planned.Saved.back().Result.RunId)
                .CoreKind;
        !Kind.empty() && Kind != Results.Contexts.front().CoreKind)
      Results.warn({msg::SavedRunDiffers, Message(msg::CoreWas, Kind)});

  std::vector<double> TimerCosts;
  for (Case &C : Run.Cases) {
    if (C.measured())
      TimerCosts.push_back(C.Result.Overhead.TimerNs);
    if (C.Result.Skipped)
      Results.note({msg::Skipped, *C.Result.Skipped}, C.title());
    else if (C.Known)
      Results.Benchmarks.push_back(std::move(C.Result));
    else
      Results.NotReached.push_back(C.title());
  }
  Results.Scalings = findScalings(Results.Benchmarks);
  if (!TimerCosts.empty())
    Results.Contexts.front().TimerCostNs = median(TimerCosts);
}

} // namespace jitbench
