// Decides gates. None holds without evidence that it does.

#include "jitbench/Core/Units.h"
#include "jitbench/Judge/Judge.h"
#include "jitbench/Report/Wording/Messages.h"

using namespace llvm;

namespace jitbench {

using enum GateOutcome;

namespace {
struct Decision {
  GateOutcome Outcome;
  Message Evidence;
};

/// What is known of one side of a gate, where no paired ratio is.
struct Figure {
  std::optional<Interval> Bounds;
  /// Or why there are none.
  Message Evidence;
};
} // namespace

static std::string formatRange(Interval Bounds, std::string (*Say)(double)) {
  return Say(Bounds.Low) + " … " + Say(Bounds.High);
}

static std::string formatPrecisely(double Value) {
  return formatFixed(Value, 3);
}

/// A reason why the gate cannot hold, whatever the figures are.
static std::optional<Decision> disqualify(ArrayRef<Case *> Sides) {
  for (const Case *C : Sides)
    if (const BenchmarkResult &R = C->Result; !C->reached())
      return Decision{Undecided, {msg::NotMeasured, C->title()}};
    else if (R.Error || R.warned(WarningKind::NoWork))
      return Decision{Failed,
                      {R.Skipped ? msg::WasSkipped
                       : R.Error ? msg::HasFailed
                                 : msg::DoesNoWork,
                       C->title()}};
  return std::nullopt;
}

static Decision decideAnswer(const Pair &P) {
  if (P.Answer.Outcome == Agreement::Different)
    return {Failed, {msg::About, P.Own->title(), P.Answer.Detail}};
  if (P.Answer.Outcome == Agreement::Unchecked)
    return {Undecided,
            P.Answer.Detail
                ? Message(msg::AnswerUnchecked, P.Own->title(), P.Answer.Detail)
                : Message(msg::NotCompared, P.Own->title())};
  return {Held, {msg::AgreesWith, P.Own->title(), P.Baseline->title()}};
}

static bool disagrees(const Pair &P) {
  return P.MustAgree && P.Answer.Outcome == Agreement::Different;
}

/// \p Own is either side of \p P, and is set against the other.
static Decision decideRatio(const Pair &P, const Case *Own, Metric By,
                            Relation How, double Limit) {
  if (std::optional<Decision> Problem = disqualify({P.Own, P.Baseline}))
    return *Problem;
  if (disagrees(P))
    return decideAnswer(P);
  const std::optional<Comparison> &Found = P.ratioOf(By);
  if (!Found)
    return {Undecided,
            {By == Metric::Time ? msg::NotCompared : msg::CountsLacking,
             Own->title()}};
  if (Message Reason = whyIncomparable(P.Own->Result, P.Baseline->Result, By);
      Reason && !P.isIdentical())
    return {Undecided, Reason};
  Interval Bounds = Found->Bounds;
  if (Own != P.Own)
    Bounds = {1 / Bounds.High, 1 / Bounds.Low};
  Message Evidence(By == Metric::Time ? msg::HasRatio : msg::HasCountRatio,
                   Own->title(), formatRange(Bounds, formatPrecisely),
                   (Own == P.Own ? P.Baseline : P.Own)->title());
  return {decide(Bounds, How, Limit),
          P.Answer.OtherInput ? Message(msg::OnOtherInputs, Evidence)
                              : Evidence};
}

static Figure percentileOf(const BenchmarkResult &R, Quantity What,
                           double Rank) {
  std::string Title = R.Id.title(),
              Name = (Rank < 100 ? "p" : "") + nameOfRank(Rank);
  const Percentile *P = R.Singly ? R.Singly->at(Rank) : nullptr;
  if (!P)
    return {{}, {msg::LacksPercentile, Title, Name}};
  if (What == Quantity::Time || !R.TimeNs)
    return {P->IntervalNs,
            {msg::HasPercentile, Title, Name,
             formatRange(P->IntervalNs, formatDuration)}};
  Interval Cycles{P->IntervalNs.Low * R.Cycles / R.TimeNs,
                  P->IntervalNs.High * R.Cycles / R.TimeNs};
  return {Cycles,
          {msg::HasPercentile, Title, Name,
           Message(msg::InCycles, formatRange(Cycles, formatNumber))}};
}

static Figure rateOf(const BenchmarkResult &R, Quantity What) {
  bool OfBytes = What == Quantity::ByteRate;
  double Amount = R.Threads * (OfBytes ? R.Work.Bytes : R.Work.Items);
  // A Google Benchmark file gives its own.
  if (auto Own = R.Counters.find(std::string(nameOf(What)));
      Own != R.Counters.end())
    Amount = Own->second * R.TimeNs / 1e9;
  if (!Amount || !R.IntervalNs.Low)
    return {{},
            {msg::LacksRate, R.Id.title(), OfBytes ? "--bytes" : "--items"}};
  Interval Rates{1e9 * Amount / R.IntervalNs.High,
                 1e9 * Amount / R.IntervalNs.Low};
  if (!OfBytes)
    return {Rates,
            {msg::HasItemRate, R.Id.title(), formatRange(Rates, formatScaled)}};
  return {Rates,
          {msg::HasByteRate, R.Id.title(),
           formatRange({Rates.Low / 1e9, Rates.High / 1e9}, formatPrecisely)}};
}

static Figure figureOf(const BenchmarkResult &R, Quantity What,
                       double Rank = 0) {
  bool IsRate = What == Quantity::ByteRate || What == Quantity::ItemRate;
  if (Message Reason = whyIncomparable(R, R);
      Reason && (What <= Quantity::Cycles || IsRate))
    return {{}, Reason};
  if (What == Quantity::Cycles && R.CyclesUnknown)
    return {{}, msg::LacksCycles};
  if (Rank)
    return percentileOf(R, What, Rank);
  if (IsRate)
    return rateOf(R, What);
  std::string Title = R.Id.title();
  switch (What) {
  case Quantity::Time:
    return {R.IntervalNs,
            {msg::HasTime, Title, formatRange(R.IntervalNs, formatDuration)}};
  case Quantity::Cycles:
    return {
        R.IntervalCycles,
        {msg::HasTime, Title,
         Message(msg::InCycles, formatRange(R.IntervalCycles, formatNumber))}};
  case Quantity::CodeBytes:
    if (double Bytes = R.CodeBytes)
      return {Interval{Bytes, Bytes},
              {msg::HasCodeBytes, Title, formatCount(R.CodeBytes)}};
    return {{}, msg::LacksCodeBytes};
  case Quantity::CompileTime:
    if (!R.CompileIntervalNs)
      return {{}, msg::LacksCompileTime};
    return {R.CompileIntervalNs,
            {msg::HasCompileTime, Title,
             formatRange(*R.CompileIntervalNs, formatDuration)}};
  default:
    auto Found = R.Counts.find(counterFor(What));
    if (Found == R.Counts.end())
      return {{}, msg::LacksCount};
    return {Interval{Found->second, Found->second},
            {msg::HasCount, Title, formatPerCall(Found->second),
             Found->first.Name}};
  }
}

Sufficiency sufficiencyFor(const Case &Own, ArrayRef<Check> Checks,
                           const BenchmarkResult &Blank) {
  std::vector<Gate> Limits;
  for (const Check &C : Checks)
    if (C.Own == &Own && !C.Other &&
        (C.Condition.isTimed() || C.Condition.isRate()))
      Limits.push_back(C.Condition);
  if (Limits.empty())
    return {};
  return [Limits, Work = Blank.Work,
          Threads = Blank.Threads](const BenchmarkResult &R) {
    return none_of(Limits, [&](const Gate &G) {
      Figure Found = figureOf({.IntervalNs = R.IntervalNs,
                               .IntervalCycles = R.IntervalCycles,
                               .Threads = Threads,
                               .Work = Work},
                              G.What);
      return Found.Bounds && decide(*Found.Bounds, G.How, G.Limit) == Undecided;
    });
  };
}

static Decision decideCheck(const Check &C, ArrayRef<Pair> Pairs) {
  const Gate &G = C.Condition;
  if (std::optional<Decision> Problem = disqualify(C.sides()))
    return *Problem;
  for (const Pair &P : Pairs) {
    if (!P.joins(C.Own, C.Other))
      continue;
    if (G.isTimed())
      return decideRatio(P, C.Own, Metric::Time, G.How, G.Limit);
    if (disagrees(P) && (G.What <= Quantity::Cycles || G.isRate()))
      return decideAnswer(P);
  }
  Figure Own = figureOf(C.Own->Result, G.What, G.Rank);
  if (!Own.Bounds || !C.Other)
    return {Own.Bounds ? decide(*Own.Bounds, G.How, G.Limit) : Undecided,
            Own.Evidence};
  Figure Other = figureOf(C.Other->Result, G.What, G.OtherRank);
  if (!Other.Bounds)
    return {Undecided, Other.Evidence};
  GateOutcome AtLow = decide(*Own.Bounds, G.How, G.Limit * Other.Bounds->Low),
              AtHigh = decide(*Own.Bounds, G.How, G.Limit * Other.Bounds->High);
  return {AtLow == AtHigh ? AtLow : Undecided,
          {msg::BothAnd, Own.Evidence, Other.Evidence}};
}

/// A snippet that now has other inputs is no slower for that, and the code that
/// it uses has been judged on today's.
static bool isSuperseded(const Pair &P, ArrayRef<Pair> All) {
  return P.Answer.OtherInput && P.Baseline->VersionOf &&
         !P.Baseline->Supplements && any_of(All, [&](const Pair &Other) {
           return Other.Own == P.Own && Other.Baseline->Supplements;
         });
}

std::vector<GateResult> decideGates(const ComparisonPlan &Planned) {
  std::vector<GateResult> Results;
  auto Add = [&](const Message &Condition, const Decision &Made) {
    Results.push_back({Condition, Made.Outcome, Made.Evidence});
  };
  for (const Pair &P : Planned.Pairs)
    if (Planned.RequiresAnswers && !isSuperseded(P, Planned.Pairs))
      Add(msg::SameAnswer, decideAnswer(P));
  for (const Pair &P : Planned.Pairs)
    if (P.FailIfSlower && !isSuperseded(P, Planned.Pairs))
      Add({P.By == Metric::Time ? msg::AtMostSlower : msg::AtMostMore,
           formatPercent(*P.FailIfSlower)},
          decideRatio(P, P.Own, P.By, Relation::AtMost,
                      limitFor(*P.FailIfSlower)));
  for (const Check &C : Planned.Checks)
    Add(C.Condition.Text, decideCheck(C, Planned.Pairs));
  return Results;
}

} // namespace jitbench
