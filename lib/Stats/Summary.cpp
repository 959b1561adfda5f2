#include "jitbench/Stats/Summary.h"
#include <algorithm>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numbers>
#include <numeric>

namespace jitbench {

double mean(Samples Values) {
  return std::accumulate(Values.begin(), Values.end(), 0.0) / Values.size();
}

double geometricMean(Samples Values) {
  double Sum = 0;
  for (double Value : Values)
    Sum += std::log(Value);
  return std::exp(Sum / Values.size());
}

double standardDeviation(Samples Values) {
  if (Values.size() < 2)
    return 0;
  double Mean = mean(Values), Sum = 0;
  for (double Value : Values)
    Sum += (Value - Mean) * (Value - Mean);
  return std::sqrt(Sum / (Values.size() - 1));
}

/// The value that sorting would put at \p Rank.
static double ranked(Samples Values, size_t Rank) {
  std::vector<double> Copy(Values.begin(), Values.end());
  std::ranges::nth_element(Copy, Copy.begin() + Rank);
  return Copy[Rank];
}

double quantile(Samples Values, double Share) {
  double Rank = Share * (Values.size() - 1), Below = std::floor(Rank);
  return std::lerp(ranked(Values, Below), ranked(Values, std::ceil(Rank)),
                   Rank - Below);
}

double median(Samples Values) { return quantile(Values, 0.5); }

double statisticOf(Samples Values, Statistic Which) {
  return Which == Statistic::Mean  ? mean(Values)
         : Which == Statistic::Min ? std::ranges::min(Values)
                                   : median(Values);
}

double studentT(double Confidence, double DegreesOfFreedom) {
  return boost::math::quantile(boost::math::complement(
      boost::math::students_t(DegreesOfFreedom), (1 - Confidence) / 2));
}

double marginOfMean(Samples Values, double Confidence) {
  return studentT(Confidence, Values.size() - 1) * standardDeviation(Values) /
         std::sqrt(Values.size());
}

/// Two order statistics enclose the median with a probability that the
/// binomial distribution gives, whatever the samples' own distribution is.
static Interval medianBounds(Samples Values, double Median, double Confidence) {
  size_t Count = Values.size();
  boost::math::binomial Below(Count, 0.5);
  double Tail = (1 - Confidence) / 2;
  if (cdf(Below, 0) > Tail) {
    // Too few samples for even the extremes to reach the confidence.
    double Margin = marginOfMean(Values, Confidence);
    return {std::min(Median - Margin, std::ranges::min(Values)),
            std::max(Median + Margin, std::ranges::max(Values))};
  }
  size_t Rank = boost::math::quantile(Below, Tail);
  return {ranked(Values, Rank), ranked(Values, Count - 1 - Rank)};
}

/// Robson and Whitlock's bound for the end point of a distribution.
static Interval minimumBounds(Samples Values, double Min, double Confidence) {
  double Gap = ranked(Values, 1) - Min;
  return {Min - Gap * Confidence / (1 - Confidence), Min};
}

double Estimate::relativeMargin() const {
  if (Value > 0)
    return Margin / Value;
  return Margin > 0 ? 1 : 0;
}

Estimate Estimate::widenedTo(double Share) const {
  double Least = Share * Value;
  return {Value,
          {std::min(Bounds.Low, Value - Least),
           std::max(Bounds.High, Value + Least)},
          std::max(Margin, Least)};
}

Estimate estimate(Samples Values, Statistic Which, double Confidence) {
  Estimate E;
  if (Values.size() == 1) {
    E.Value = Values.front();
    E.Bounds = {0, 2 * E.Value};
  } else if (Which == Statistic::Median) {
    E.Value = median(Values);
    E.Bounds = medianBounds(Values, E.Value, Confidence);
  } else if (Which == Statistic::Min) {
    E.Value = std::ranges::min(Values);
    E.Bounds = minimumBounds(Values, E.Value, Confidence);
  } else {
    E.Value = mean(Values);
    double Margin = marginOfMean(Values, Confidence);
    E.Bounds = {E.Value - Margin, E.Value + Margin};
  }
  E.Margin = std::max(E.Value - E.Bounds.Low, E.Bounds.High - E.Value);
  E.Bounds.Low = std::max(E.Bounds.Low, 0.0);
  return E;
}

namespace {
/// A mean without the ends, and its variance by Tukey and McLaughlin.
struct TrimmedMean {
  TrimmedMean(std::vector<double> Values, double ShareOfEachEnd) {
    std::ranges::sort(Values);
    size_t Count = Values.size(), Cut = Count * ShareOfEachEnd;
    Samples Middle = Samples(Values).subspan(Cut, Count - 2 * Cut);
    Value = mean(Middle);
    Freedom = Middle.size() - 1;
    for (double &One : Values)
      One = std::clamp(One, Middle.front(), Middle.back());
    if (Freedom)
      Variance = std::pow(standardDeviation(Values), 2) * (Count - 1) /
                 (Middle.size() * Freedom);
  }

  double Value, Variance = 0;
  size_t Freedom;
};
} // namespace

Estimate predictRerun(std::span<const std::vector<double>> Groups,
                      Statistic Which, double Confidence) {
  std::vector<double> All, Centres;
  double Variance = 0, SquaresOverFreedom = 0;
  bool AllRepeated = true;
  for (const std::vector<double> &Group : Groups) {
    if (Group.empty())
      continue;
    All.insert(All.end(), Group.begin(), Group.end());
    TrimmedMean Own(Group, Which == Statistic::Median ? 0.25 : 0);
    Centres.push_back(Own.Value);
    Variance += Own.Variance;
    SquaresOverFreedom += Own.Variance * Own.Variance / Own.Freedom;
    AllRepeated &= Own.Freedom > 0;
  }
  if (Which == Statistic::Min) {
    // Another run may find a lower one, or miss this one.
    Estimate E = estimate(All, Which, Confidence);
    E.Bounds.High = median(All);
    E.Margin = std::max(E.Margin, E.Bounds.High - E.Value);
    return E;
  }

  // By Welch and Satterthwaite: one noisy group leaves little more than its own
  // degrees of freedom.
  double Freedom = Variance ? Variance * Variance / SquaresOverFreedom : 1;
  // Until each group has been drawn twice, what tells them apart is noise too.
  double Margin = AllRepeated ? studentT(Confidence, Freedom) *
                                    std::sqrt(Variance) / Centres.size()
                              : marginOfMean(All, Confidence);
  // The other run has as large an error as this one.
  Margin *= std::numbers::sqrt2;
  double Value = geometricMean(Centres);
  return {Value, {std::max(Value - Margin, 0.0), Value + Margin}, Margin};
}

} // namespace jitbench
