#include "jitbench/Stats/Compare.h"
#include <algorithm>
#include <cmath>

namespace jitbench {

size_t lookAfter(size_t Count) { return Count + Count / 2; }

bool isLook(size_t Count) {
  size_t Look = FirstLook;
  while (Look < Count)
    Look = lookAfter(Look);
  return Look == Count;
}

double confidenceAtEachLook(double Confidence, size_t Intervals) {
  // Looks are strongly correlated, so a dozen cost as much as this many
  // independent ones. Simulations in the unit tests hold it to that.
  constexpr double EffectiveLooks = 6;
  return 1 - (1 - Confidence) / EffectiveLooks / Intervals;
}

static Ratio fromLogarithm(double Centre, double Margin) {
  // Two replicates at a high confidence can give a margin that overflows.
  constexpr double MaxMargin = 20;
  Margin = std::min(Margin, MaxMargin);
  return {std::exp(Centre),
          {std::exp(Centre - Margin), std::exp(Centre + Margin)}};
}

Ratio sequentialRatio(Samples Ratios, double Confidence, size_t Comparisons) {
  std::vector<double> Logarithms;
  for (double Value : Ratios)
    Logarithms.push_back(std::log(Value));
  return fromLogarithm(
      mean(Logarithms),
      marginOfMean(Logarithms, confidenceAtEachLook(Confidence, Comparisons)));
}

Ratio unpairedRatio(const BenchmarkResult &Subject,
                    const BenchmarkResult &Baseline, double Allowance) {
  return fromLogarithm(std::log(Subject.TimeNs / Baseline.TimeNs),
                       std::log1p(Subject.RelativeMargin) +
                           std::log1p(Baseline.RelativeMargin) +
                           std::log1p(Allowance));
}

Verdict judge(Interval Bounds, double Noise) {
  double Above = 1 + Noise, Below = 1 / Above;
  if (Bounds.Low > Above)
    return Verdict::Slower;
  if (Bounds.High < Below)
    return Verdict::Faster;
  if (Bounds.Low >= Below && Bounds.High <= Above)
    return Verdict::Same;
  return Verdict::Inconclusive;
}

std::vector<Overall> overallRatios(std::span<const Comparison> Comparisons) {
  std::map<std::tuple<std::string, std::string, Metric>,
           std::vector<const Comparison *>>
      Groups;
  for (const Comparison &C : Comparisons)
    if (C.Variant != C.BaselineVariant)
      Groups[{C.Variant, C.BaselineVariant, C.By}].push_back(&C);

  std::vector<Overall> Means;
  for (const auto &[Key, Members] : Groups) {
    const auto &[Variant, Baseline, By] = Key;
    double Sum = 0, Squares = 0, Shared = 0;
    for (const Comparison *C : Members) {
      Sum += std::log(C->Ratio);
      double Margin = std::log(C->Bounds.High / C->Ratio);
      // What differs between two runs moves all their benchmarks one way.
      if (C->Paired)
        Squares += Margin * Margin;
      else
        Shared += Margin;
    }
    if (size_t Count = Members.size(); Count > 1)
      Means.push_back(
          {Variant, Baseline, Count,
           fromLogarithm(Sum / Count, (std::sqrt(Squares) + Shared) / Count),
           By});
  }
  return Means;
}

} // namespace jitbench
