// Decides gates. None holds without evidence that it does.

#include "jitbench/Core/Units.h"
#include "jitbench/Engine/Counting.h"
#include "jitbench/Engine/Timing.h"

using namespace llvm;

namespace jitbench {

static Interval boundsOf(const BenchmarkResult &R, Quantity What) {
  return What == Quantity::Time ? R.IntervalNs : R.IntervalCycles;
}

Sufficiency sufficiencyFor(size_t Index, ArrayRef<Check> Checks) {
  std::vector<Gate> Limits;
  for (const Check &C : Checks)
    if (C.Own == Index && !C.Other && !C.Condition.isCount())
      Limits.push_back(C.Condition);
  if (Limits.empty())
    return {};
  return [Limits](const BenchmarkResult &R) {
    return none_of(Limits, [&](const Gate &G) {
      return decide(boundsOf(R, G.What), G.How, G.Limit) ==
             GateOutcome::Undecided;
    });
  };
}

CounterId counterFor(Quantity What) {
  return {What == Quantity::Instructions ? CounterOrigin::Steps
                                         : CounterOrigin::Heap,
          std::string(nameOf(What))};
}

/// A reason why the gate cannot hold, whatever the figures are.
static std::optional<GateResult> disqualify(const std::string &Condition,
                                            const TimedBenchmark &T) {
  const BenchmarkResult &R = T.Result;
  std::string Name = "'" + displayName(R.Name, R.Variant) + "'";
  if (!T.Known)
    return GateResult{Condition, GateOutcome::Undecided,
                      Name + " was not measured"};
  if (R.Error || R.warned(WarningKind::NoWork))
    return GateResult{Condition, GateOutcome::Failed,
                      Name + (R.Skipped ? " was skipped"
                              : R.Error ? " failed"
                                        : " does no work")};
  return std::nullopt;
}

static GateResult decideRatio(const std::string &Condition, const Pairing &P,
                              size_t Which, const Compared &Found, Relation How,
                              double Limit) {
  const std::optional<Comparison> &C = Found.Ratios[Which];
  ArrayRef<TimedBenchmark> Times = Found.Times;
  for (std::optional<GateResult> Problem :
       {disqualify(Condition, Times[P.Own]),
        disqualify(Condition, P.Baseline ? Times[*P.Baseline]
                                         : TimedBenchmark{P.Saved, Plan()})})
    if (Problem)
      return *Problem;
  std::string Title = Times[P.Own].Result.Id.title();
  if (P.MustAgree && Found.Answers[Which].Outcome == Agreement::Different)
    return {Condition, GateOutcome::Failed,
            Title + " " + Found.Answers[Which].Detail};
  if (!C)
    return {Condition, GateOutcome::Undecided,
            "'" + Title + "' could not be compared"};
  return {Condition, decide(C->Bounds, How, Limit),
          Title + " takes " + formatFixed(C->Bounds.Low, 3) + " … " +
              formatFixed(C->Bounds.High, 3) + " times as long as " +
              displayName(C->BaselineName, C->BaselineVariant)};
}

static GateResult decideCount(const Check &C, ArrayRef<TimedBenchmark> Times) {
  const Gate &G = C.Condition;
  std::vector<double> Counts;
  std::string Evidence;
  for (std::optional<size_t> Index : {std::optional(C.Own), C.Other}) {
    if (!Index)
      continue;
    const BenchmarkResult &R = Times[*Index].Result;
    auto Found = R.Counts.find(counterFor(G.What));
    if (Found == R.Counts.end())
      return {
          G.Text, GateOutcome::Undecided,
          "they could not be counted, as with Threads() or KeepRunningBatch"};
    Evidence += (Counts.empty() ? "" : ", and ") + R.Id.title() + " has " +
                formatPerCall(Found->second) + " " + Found->first.Name +
                " a call";
    Counts.push_back(Found->second);
  }
  return {G.Text,
          decide({Counts[0], Counts[0]}, G.How,
                 G.Limit * (C.Other ? Counts[1] : 1)),
          Evidence};
}

static GateResult decideCheck(const Check &C, ArrayRef<Pairing> Pairings,
                              const Compared &Found) {
  const Gate &G = C.Condition;
  for (size_t Index : {C.Own, C.Other.value_or(C.Own)})
    if (std::optional<GateResult> Problem =
            disqualify(G.Text, Found.Times[Index]))
      return *Problem;
  if (G.isCount())
    return decideCount(C, Found.Times);
  for (auto [Which, P] : enumerate(Pairings))
    if (C.Other && P.Own == C.Own && P.Baseline == C.Other)
      return decideRatio(G.Text, P, Which, Found, G.How, G.Limit);
  const BenchmarkResult &R = Found.Times[C.Own].Result;
  Interval Bounds = boundsOf(R, G.What);
  auto Say = G.What == Quantity::Time ? formatDuration : formatNumber;
  return {G.Text, decide(Bounds, G.How, G.Limit),
          R.Id.title() + " takes " + Say(Bounds.Low) + " … " +
              Say(Bounds.High) + (G.What == Quantity::Time ? "" : " cycles")};
}

std::vector<GateResult> decideGates(const ComparisonPlan &Planned,
                                    const Compared &Found) {
  std::vector<GateResult> Results;
  for (auto [P, Answers] : zip(Planned.Pairings, Found.Answers))
    if (bool Differs = Answers.Outcome == Agreement::Different;
        Planned.RequiresAnswers && Answers.Outcome != Agreement::Unchecked)
      Results.push_back(
          {"the same answer", Differs ? GateOutcome::Failed : GateOutcome::Held,
           Found.Times[P.Own].Result.Id.title() +
               (Differs ? " " + Answers.Detail
                        : " agrees with " +
                              Found.Times[*P.Baseline].Result.Id.title())});
  for (auto [Which, P] : enumerate(Planned.Pairings))
    if (P.FailIfSlower)
      Results.push_back(
          decideRatio("at most " + formatPercent(*P.FailIfSlower) + " slower",
                      P, Which, Found, Relation::AtMost, P.Thresholds.front()));
  for (const Check &C : Planned.Checks)
    Results.push_back(decideCheck(C, Planned.Pairings, Found));
  return Results;
}

} // namespace jitbench
