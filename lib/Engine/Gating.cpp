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

static std::optional<GateResult> disagreement(const std::string &Condition,
                                              const Pairing &P, size_t Which,
                                              const Compared &Found) {
  if (!P.MustAgree || Found.Answers[Which].Outcome != Agreement::Different)
    return std::nullopt;
  return GateResult{Condition, GateOutcome::Failed,
                    Found.Times[P.Own].Result.Id.title() + " " +
                        Found.Answers[Which].Detail};
}

static GateResult decideRatio(const std::string &Condition, const Pairing &P,
                              size_t Which, const Compared &Found, Relation How,
                              double Limit) {
  const std::optional<Comparison> &C = Found.Ratios[Which];
  ArrayRef<TimedBenchmark> Times = Found.Times;
  for (std::optional<GateResult> Problem :
       {disqualify(Condition, Times[P.Own]),
        disqualify(Condition, P.Baseline ? Times[*P.Baseline]
                                         : TimedBenchmark{P.Saved, Plan()}),
        disagreement(Condition, P, Which, Found)})
    if (Problem)
      return *Problem;
  std::string Title = Times[P.Own].Result.Id.title();
  if (!C)
    return {Condition, GateOutcome::Undecided,
            "'" + Title + "' could not be compared"};
  if (std::string Reason =
          whyIncomparable(Times[P.Own].Result,
                          P.Baseline ? Times[*P.Baseline].Result : P.Saved);
      !Reason.empty() && C->Outcome != Verdict::Identical)
    return {Condition, GateOutcome::Undecided, Reason};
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

static Expected<Figure> percentileOf(const BenchmarkResult &R, Quantity What,
                                     double Rank) {
  std::string Name = (Rank < 100 ? "p" : "") + nameOfRank(Rank);
  const Percentile *P = R.Singly ? R.Singly->at(Rank) : nullptr;
  if (!P)
    return createStringError(R.Id.title() + " has no " + Name +
                             "; that takes --percentiles, and a --time-limit "
                             "that leaves enough calls");
  if (What == Quantity::Time || !R.TimeNs)
    return Figure{P->IntervalNs,
                  "has a " + Name + " of " +
                      formatRange(P->IntervalNs, formatDuration)};
  Interval Cycles{P->IntervalNs.Low * R.Cycles / R.TimeNs,
                  P->IntervalNs.High * R.Cycles / R.TimeNs};
  return Figure{Cycles, "has a " + Name + " of " +
                            formatRange(Cycles, formatNumber) + " cycles"};
}

static Expected<Figure> rateOf(const BenchmarkResult &R, Quantity What) {
  bool OfBytes = What == Quantity::ByteRate;
  double Amount = R.Threads * (OfBytes ? R.Work.Bytes : R.Work.Items);
  // A Google Benchmark file gives its own.
  if (auto Own = R.Counters.find(std::string(nameOf(What)));
      Own != R.Counters.end())
    Amount = Own->second * R.TimeNs / 1e9;
  if (!Amount || !R.IntervalNs.Low)
    return createStringError(R.Id.title() + " has no such rate; that takes " +
                             (OfBytes ? "--bytes" : "--items") +
                             ", and a time above zero");
  Interval Rates{1e9 * Amount / R.IntervalNs.High,
                 1e9 * Amount / R.IntervalNs.Low};
  return Figure{Rates,
                "does " +
                    (OfBytes ? formatRange({Rates.Low / 1e9, Rates.High / 1e9},
                                           [](double Rate) {
                                             return formatFixed(Rate, 3);
                                           }) +
                                   " GB/s"
                             : formatRange(Rates, formatScaled) + " items/s")};
}

/// An error says why it is not known.
static Expected<Figure> figureOf(const BenchmarkResult &R, Quantity What,
                                 double Rank = 0) {
  if (std::string Reason = whyIncomparable(R, R);
      !Reason.empty() &&
      (What <= Quantity::Cycles || What == Quantity::ByteRate ||
       What == Quantity::ItemRate))
    return createStringError(Reason);
  if (Rank)
    return percentileOf(R, What, Rank);
  switch (What) {
  case Quantity::ByteRate:
  case Quantity::ItemRate:
    return rateOf(R, What);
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
      return createStringError(NotCounted);
    return Figure{{Found->second, Found->second},
                  "has " + formatPerCall(Found->second) + " " +
                      Found->first.Name + " a call"};
  }
}

Sufficiency sufficiencyFor(size_t Index, ArrayRef<Check> Checks,
                           const Benchmark &S) {
  std::vector<Gate> Limits;
  for (const Check &C : Checks)
    if (C.Own == Index && !C.Other &&
        (C.Condition.isTimed() || C.Condition.isRate()))
      Limits.push_back(C.Condition);
  if (Limits.empty())
    return {};
  return [Limits, Work = S.Work,
          Threads = std::max(S.Threads, 1U)](const BenchmarkResult &R) {
    return none_of(Limits, [&](const Gate &G) {
      auto Found =
          expectedToOptional(figureOf({.IntervalNs = R.IntervalNs,
                                       .IntervalCycles = R.IntervalCycles,
                                       .Threads = Threads,
                                       .Work = Work},
                                      G.What));
      return Found &&
             decide(Found->Bounds, G.How, G.Limit) == GateOutcome::Undecided;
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
    Expected<Figure> Found =
        figureOf(R, G.What, Sides.empty() ? G.Rank : G.OtherRank);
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
  for (auto [Which, P] : enumerate(Pairings)) {
    if (!C.Other || P.Own != C.Own || P.Baseline != C.Other)
      continue;
    if (G.isTimed())
      return decideRatio(G.Text, P, Which, Found, G.How, G.Limit);
    if (std::optional<GateResult> Problem =
            disagreement(G.Text, P, Which, Found);
        Problem && (G.What <= Quantity::Cycles || G.isRate()))
      return *Problem;
  }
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
