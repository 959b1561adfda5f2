// Decides gates. None holds without evidence that it does.

#include "jitbench/Core/Units.h"
#include "jitbench/Engine/Counting.h"
#include "jitbench/Engine/Timing.h"

using namespace llvm;

namespace jitbench {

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

namespace {

/// What is known of one side of a gate, where no paired ratio is.
struct Figure {
  Interval Bounds;
  /// Continues a sentence that starts with the benchmark's name.
  std::string Evidence;
};

} // namespace

static std::string formatRange(Interval Bounds, std::string (*Say)(double)) {
  return Say(Bounds.Low) + " … " + Say(Bounds.High);
}

/// An error says why it is not known.
static Expected<Figure> figureOf(const BenchmarkResult &R, Quantity What) {
  switch (What) {
  case Quantity::Time:
    return Figure{R.IntervalNs,
                  "takes " + formatRange(R.IntervalNs, formatDuration)};
  case Quantity::Cycles:
    return Figure{R.IntervalCycles,
                  "takes " + formatRange(R.IntervalCycles, formatNumber) +
                      " cycles"};
  case Quantity::CodeBytes:
    if (double Bytes = R.CodeBytes)
      return Figure{{Bytes, Bytes},
                    "has " + formatCount(R.CodeBytes) + " bytes of code"};
    return createStringError("the size of its code is not known");
  case Quantity::CompileTime:
    if (R.CompileIntervalNs)
      return Figure{*R.CompileIntervalNs,
                    "compiles in " +
                        formatRange(*R.CompileIntervalNs, formatDuration)};
    return createStringError(
        "its compile time was not measured; --build-costs does that");
  default:
    auto Found = R.Counts.find(counterFor(What));
    if (Found == R.Counts.end())
      return createStringError(
          "they could not be counted, as with Threads() or KeepRunningBatch");
    return Figure{{Found->second, Found->second},
                  "has " + formatPerCall(Found->second) + " " +
                      Found->first.Name + " a call"};
  }
}

Sufficiency sufficiencyFor(size_t Index, ArrayRef<Check> Checks) {
  std::vector<Gate> Limits;
  for (const Check &C : Checks)
    if (C.Own == Index && !C.Other && C.Condition.isTimed())
      Limits.push_back(C.Condition);
  if (Limits.empty())
    return {};
  return [Limits](const BenchmarkResult &R) {
    return none_of(Limits, [&](const Gate &G) {
      return decide(cantFail(figureOf(R, G.What)).Bounds, G.How, G.Limit) ==
             GateOutcome::Undecided;
    });
  };
}

static GateResult decideFigures(const Check &C,
                                ArrayRef<TimedBenchmark> Times) {
  const Gate &G = C.Condition;
  std::vector<Interval> Sides;
  std::string Evidence;
  for (std::optional<size_t> Index : {std::optional(C.Own), C.Other}) {
    if (!Index)
      continue;
    const BenchmarkResult &R = Times[*Index].Result;
    Expected<Figure> Found = figureOf(R, G.What);
    if (!Found)
      return {G.Text, GateOutcome::Undecided, toString(Found.takeError())};
    Evidence +=
        (Sides.empty() ? "" : ", and ") + R.Id.title() + " " + Found->Evidence;
    Sides.push_back(Found->Bounds);
  }
  if (!C.Other)
    return {G.Text, decide(Sides[0], G.How, G.Limit), Evidence};
  GateOutcome AtLow = decide(Sides[0], G.How, G.Limit * Sides[1].Low),
              AtHigh = decide(Sides[0], G.How, G.Limit * Sides[1].High);
  return {G.Text, AtLow == AtHigh ? AtLow : GateOutcome::Undecided, Evidence};
}

static GateResult decideCheck(const Check &C, ArrayRef<Pairing> Pairings,
                              const Compared &Found) {
  const Gate &G = C.Condition;
  for (size_t Index : {C.Own, C.Other.value_or(C.Own)})
    if (std::optional<GateResult> Problem =
            disqualify(G.Text, Found.Times[Index]))
      return *Problem;
  for (auto [Which, P] : enumerate(Pairings))
    if (G.isTimed() && C.Other && P.Own == C.Own && P.Baseline == C.Other)
      return decideRatio(G.Text, P, Which, Found, G.How, G.Limit);
  return decideFigures(C, Found.Times);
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
