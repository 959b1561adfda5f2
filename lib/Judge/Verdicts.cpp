// What follows from results alone.

#include "jitbench/Judge/Judge.h"
#include "jitbench/Report/Wording/Messages.h"

using namespace llvm;

namespace jitbench {

/// For what changes between runs: clock rate, position, other programs.
constexpr double UnpairedAllowance = 0.05;
/// Below this a time is no better than zero, and a ratio with it means nothing.
constexpr double LeastCycles = 0.05;

Message whyIncomparable(const BenchmarkResult &Own,
                        const BenchmarkResult &Baseline) {
  for (auto [One, Other] : {std::pair(&Own, &Baseline), {&Baseline, &Own}}) {
    std::string Name = displayName(One->Name, One->Variant);
    if (One->Shows != Shortfall::None)
      return {One->Shows == Shortfall::Learned     ? msg::TimedLearned
              : One->Shows == Shortfall::Unchecked ? msg::TimedUnchecked
                                                   : msg::TimedUsedUp,
              Name};
    if (One->CodeCopies > 0U && !Other->CodeCopies)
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
  return P.measured() && takesTime(P.Own->Result) &&
         takesTime(P.Baseline->Result);
}

Comparison identicalTo(const Case &Own, const Case &Baseline) {
  return {.Name = Own.Result.Name,
          .Variant = Own.Result.Variant,
          .RunId = Own.Result.RunId,
          .BaselineName = Baseline.Result.Name,
          .BaselineVariant = Baseline.Result.Variant,
          .Outcome = Verdict::Identical};
}

void conclude(Pair &P, Ratio Found, const Settings &S) {
  Comparison &C = P.Ratio.emplace(identicalTo(*P.Own, *P.Baseline));
  C.Ratio = Found.Value;
  C.Bounds = Found.Bounds;
  C.Outcome = whyIncomparable(P.Own->Result, P.Baseline->Result)
                  ? Verdict::Inconclusive
                  : judge(Found.Bounds, S.NoiseThreshold);
}

void concludeUnpaired(Pair &P, const Settings &S) {
  conclude(P,
           unpairedRatio(P.Own->Result, P.Baseline->Result, UnpairedAllowance),
           S);
  P.Ratio->Paired = false;
}

bool hadOtherInputs(const Pair &P, ArrayRef<MadeUpInput> Own) {
  return P.AgainstSaved &&
         !std::ranges::equal(Own, P.Baseline->Result.Inputs, {},
                             &MadeUpInput::Value, &MadeUpInput::Value);
}

} // namespace jitbench
