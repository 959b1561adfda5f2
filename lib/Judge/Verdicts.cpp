// What follows from results alone.

#include "jitbench/Judge/Judge.h"
#include "jitbench/Report/Wording/Messages.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

/// For what changes between runs: clock rate, position, other programs.
constexpr double UnpairedAllowance = 0.05;
/// Below this a time is no better than zero, and a ratio with it means nothing.
constexpr double LeastCycles = 0.05;

Message whyIncomparable(const BenchmarkResult &Own,
                        const BenchmarkResult &Baseline, Metric By) {
  bool OfTime = By == Metric::Time;
  for (auto [One, Other] : {std::pair(&Own, &Baseline), {&Baseline, &Own}}) {
    std::string Name = displayName(One->Name, One->Variant);
    if (One->Shows != Shortfall::None &&
        (OfTime || One->Shows != Shortfall::Learned))
      return {One->Shows == Shortfall::Learned     ? msg::TimedLearned
              : One->Shows == Shortfall::Unchecked ? msg::TimedUnchecked
                                                   : msg::TimedUsedUp,
              Name};
    if (OfTime && One->CodeCopies > 0U && !Other->CodeCopies)
      return {msg::OneUnlearned, Name};
    if (One->Restored && !Other->Restored && !Other->CodeCopies &&
        One->CodeCopies)
      return {msg::OneRestored, Name};
  }
  return {};
}

static bool takesTime(const BenchmarkResult &R) {
  return R.Cycles >= LeastCycles && R.TimeNs && !R.warned(WarningKind::NoWork);
}

bool mayHaveRatio(const Pair &P) {
  return P.measured() && P.needsTimeRatio() && takesTime(P.Own->Result) &&
         takesTime(P.Baseline->Result);
}

static Comparison comparisonOf(const Case &Own, const Case &Baseline, Metric By,
                               Ratio Found, Verdict Outcome) {
  return {.Name = Own.Result.Name,
          .Variant = Own.Result.Variant,
          .RunId = Own.Result.RunId,
          .BaselineName = Baseline.Result.Name,
          .BaselineVariant = Baseline.Result.Variant,
          .Ratio = Found.Value,
          .Bounds = Found.Bounds,
          .Outcome = Outcome,
          .By = By};
}

Comparison identicalTo(const Case &Own, const Case &Baseline, Metric By) {
  return comparisonOf(Own, Baseline, By, {}, Verdict::Identical);
}

static Comparison judgeRatio(const Pair &P, Metric By, Ratio Found,
                             const Settings &S) {
  return comparisonOf(*P.Own, *P.Baseline, By, Found,
                      whyIncomparable(P.Own->Result, P.Baseline->Result, By)
                          ? Verdict::Inconclusive
                          : judge(Found.Bounds, S.NoiseThreshold));
}

void conclude(Pair &P, Ratio Found, const Settings &S) {
  P.Ratio = judgeRatio(P, Metric::Time, Found, S);
}

void concludeByCount(Pair &P, const Settings &S) {
  const std::optional<Interval> &Own = P.Own->Result.InstructionInterval,
                                &Base = P.Baseline->Result.InstructionInterval;
  if (!Own || !Base || Own->Low <= 0 || Base->Low <= 0)
    return;
  Interval Bounds{Own->Low / Base->High, Own->High / Base->Low};
  P.CountRatio = judgeRatio(
      P, Metric::Instructions,
      {std::clamp(std::sqrt(Bounds.Low * Bounds.High), Bounds.Low, Bounds.High),
       Bounds},
      S);
}

double limitFor(double FailIfSlower) {
  return 1 + (FailIfSlower ? FailIfSlower : Settings().NoiseThreshold);
}

void concludeUnpaired(Pair &P, const Settings &S) {
  conclude(P,
           unpairedRatio(P.Own->Result, P.Baseline->Result, UnpairedAllowance),
           S);
  P.Ratio->Paired = false;
}

bool hadOtherInputs(const Pair &P, ArrayRef<MadeUpInput> Own) {
  // How often an input is renewed follows a semicolon.
  auto Data = [](const MadeUpInput &Each) {
    return Each.Remark.empty() ? Each.Value
                               : Each.Remark.substr(0, Each.Remark.rfind(';'));
  };
  return P.AgainstSaved &&
         !std::ranges::equal(Own, P.Baseline->Result.Inputs, {}, Data, Data);
}

} // namespace jitbench
