// Ratios of times: their intervals, and what follows from them.

#ifndef JITBENCH_STATS_COMPARE_H
#define JITBENCH_STATS_COMPARE_H

#include "jitbench/Core/Run.h"
#include "jitbench/Stats/Summary.h"

namespace jitbench {

struct Ratio {
  double Value = 1;
  Interval Bounds{1, 1};
};

/// A sequential test looks at its replicates only at these counts: 4, 6, 9...
constexpr size_t FirstLook = 4;
bool isLook(size_t Count);
/// The count at which to look next.
size_t lookAfter(size_t Count);
/// What each look needs, for \p Confidence to hold at all looks together, and
/// for \p Intervals such intervals.
double confidenceAtEachLook(double Confidence, size_t Intervals = 1);

/// The geometric mean of at least two independent ratios. The interval keeps
/// its confidence though sampling stops at whichever look pleases it, and holds
/// for \p Comparisons such intervals together.
Ratio sequentialRatio(Samples Ratios, double Confidence, size_t Comparisons);

/// For times from different runs. Their intervals miss what changes between
/// runs, so \p Allowance is added on each side.
Ratio unpairedRatio(const BenchmarkResult &Subject,
                    const BenchmarkResult &Baseline, double Allowance);

/// A difference counts once all of the interval lies beyond \p Noise.
Verdict judge(Interval Bounds, double Noise);

/// The geometric mean of the comparisons of one variant with another.
struct Overall {
  std::string Variant;
  std::string BaselineVariant;
  size_t Count = 0;
  Ratio Mean;
  Metric By = Metric::Time;
};
/// One for each pair of variants that has several comparisons.
std::vector<Overall> overallRatios(std::span<const Comparison> Comparisons);

} // namespace jitbench

#endif
