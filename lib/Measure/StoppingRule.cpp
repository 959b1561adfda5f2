#include "StoppingRule.h"
#include "Readings.h"
#include "jitbench/Stats/Compare.h"
#include <cmath>

namespace jitbench {

bool StoppingRule::marginMet(double UsedNs) const {
  if (!S.Margin)
    return false;
  // The aim gives way in step with the time that it has had.
  constexpr double AimNs = 20e6;
  double Margin = *S.Margin;
  if (S.LoosestMargin)
    Margin = std::clamp(Margin * (UsedNs - StartNs) / AimNs, Margin,
                        std::max(Margin, *S.LoosestMargin));
  Estimate Time = Log.estimate(timeOf, S.Reported, S.Confidence);
  if (Time.relativeMargin() <= Margin || Time.Margin <= S.MarginFloorNs)
    return true;
  // Further samples would only follow the clock rate.
  return S.LoosestMargin && Time.relativeMargin() <= *S.LoosestMargin &&
         Log.estimate(cyclesOf, S.Reported, S.Confidence).relativeMargin() <=
             Margin;
}

size_t StoppingRule::countAgreeing(size_t First) const {
  constexpr double ShareOfMargin = 0.25;
  std::vector<double> Times = column(Log.samples(), timeOf);
  if (Times.empty())
    return 0;
  double Level = median(Times),
         Tolerance = ShareOfMargin *
                     std::max(S.Margin.value_or(0) * Level, S.MarginFloorNs);
  return std::ranges::count_if(std::span(Times).subspan(First), [&](double Ns) {
    return std::abs(Ns - Level) <= Tolerance;
  });
}

bool StoppingRule::outOfTime(double UsedNs, double NextNs) const {
  return S.TimeLimitNs && UsedNs + NextNs > *S.TimeLimitNs;
}

/// Each look at a gate is a chance of a false verdict, so they are few.
bool StoppingRule::satisfied(double UsedNs, size_t Units) {
  if (UsedNs - StartNs < S.MinTimeNs || Units < NextLook || !marginMet(UsedNs))
    return false;
  if (!Enough)
    return true;
  NextLook = lookAfter(Units);
  BenchmarkResult SoFar;
  summarize(SoFar);
  return Enough(SoFar);
}

StopReason StoppingRule::reasonToEnd(double UsedNs) const {
  if (marginMet(UsedNs))
    return StopReason::Margin;
  if (Log.samples().size() < S.MaxSamples)
    return StopReason::TimeLimit;
  return S.Margin ? StopReason::MaxSamples : StopReason::Count;
}

std::optional<StopReason> StoppingRule::afterSample(double UsedNs,
                                                    double SampleNs) {
  size_t Count = Log.samples().size();
  if (Count < S.MinSamples)
    return std::nullopt;
  if (Count >= S.MaxSamples || outOfTime(UsedNs, SampleNs))
    return reasonToEnd(UsedNs);
  if (Count < std::max<size_t>(S.TrustedSamples, NextCheck))
    return std::nullopt;
  // A check takes time in proportion to the count, so long runs skip some.
  constexpr size_t CheckAllUpTo = 256, Spacing = 32;
  NextCheck = Count < CheckAllUpTo ? 0 : Count + Count / Spacing;
  return satisfied(UsedNs, Count) ? std::optional(StopReason::Margin)
                                  : std::nullopt;
}

std::optional<StopReason> StoppingRule::afterProcess(double UsedNs,
                                                     double ProcessNs,
                                                     size_t MinProcesses,
                                                     bool Hopeless) {
  size_t Count = Log.samples().size(), Processes = Log.processes();
  if (Count < S.MinSamples)
    return std::nullopt;
  // All offsets should weigh the same, so a set of them is begun only if it
  // fits, unless it is the first.
  bool Whole = Processes % Offsets == 0;
  if (Count >= S.MaxSamples ||
      outOfTime(UsedNs, (Whole ? Offsets : 1) * ProcessNs))
    return reasonToEnd(UsedNs);
  if (!Whole || Processes < MinProcesses)
    return std::nullopt;
  if (Hopeless && !Enough && UsedNs - StartNs >= S.MinTimeNs)
    return reasonToEnd(UsedNs);
  return satisfied(UsedNs, Processes) ? std::optional(StopReason::Margin)
                                      : std::nullopt;
}

void StoppingRule::summarize(BenchmarkResult &Result,
                             double LeastMargin) const {
  double Confidence =
      Enough && S.Margin ? confidenceAtEachLook(S.Confidence) : S.Confidence;
  auto Summary = [&](double (*Figure)(const Reading &)) {
    return Log.estimate(Figure, S.Reported, Confidence).widenedTo(LeastMargin);
  };
  auto Median = [&](auto Figure) {
    return median(column(Log.samples(), Figure));
  };
  Estimate Time = Summary(timeOf), Cycles = Summary(cyclesOf);
  Result.TimeNs = Time.Value;
  Result.IntervalNs = Time.Bounds;
  Result.RelativeMargin = Time.relativeMargin();
  Result.Cycles = Cycles.Value;
  Result.IntervalCycles = Cycles.Bounds;
  Result.RawNs = Summary([](const Reading &R) { return R.RawNs; }).Value;
  Result.Overhead.EmptyNs = Median(&Reading::EmptyNs);
  Result.Overhead.SubtractedNs = std::max(Result.RawNs - Result.TimeNs, 0.0);
  Result.CpuNs = Time.Value * Median(&Reading::CpuShare);
}

} // namespace jitbench
