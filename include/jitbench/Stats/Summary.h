// Summaries of a set of samples. None of these accepts an empty set.

#ifndef JITBENCH_STATS_SUMMARY_H
#define JITBENCH_STATS_SUMMARY_H

#include "jitbench/Core/Result.h"
#include "jitbench/Core/Settings.h"
#include <span>

namespace jitbench {

using Samples = std::span<const double>;

double mean(Samples Values);
double geometricMean(Samples Values);
/// With n - 1 in the denominator; zero for one value.
double standardDeviation(Samples Values);
/// Interpolates between neighbours; \p Share runs from 0 to 1.
double quantile(Samples Values, double Share);
double median(Samples Values);
double statisticOf(Samples Values, Statistic Which);

/// The two-sided quantile of Student's t distribution.
double studentT(double Confidence, double DegreesOfFreedom);
/// Half the width of the confidence interval of the mean.
double marginOfMean(Samples Values, double Confidence);

struct Estimate {
  double Value = 0;
  /// The confidence interval of Value, cut off at zero.
  Interval Bounds;
  /// The distance from Value to the farther bound, before the cut.
  double Margin = 0;

  double relativeMargin() const;
  /// With bounds at least \p Share of Value away from it.
  Estimate widenedTo(double Share) const;
};

/// Estimates a statistic of non-negative samples. One sample says nothing
/// about spread, so its margin is 100%.
Estimate estimate(Samples Values, Statistic Which, double Confidence);

/// From the figures of at least two processes, in groups that every run draws
/// from equally. The value is the geometric mean over the groups, and the
/// interval is where another such run would find it.
Estimate predictRerun(std::span<const std::vector<double>> Groups,
                      Statistic Which, double Confidence);

} // namespace jitbench

#endif
