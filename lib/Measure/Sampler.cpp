#include "jitbench/Measure/Sampler.h"
#include "Warnings.h"
#include "jitbench/Core/Run.h"
#include "jitbench/Stats/Series.h"
#include <algorithm>
#include <utility>

namespace jitbench {

constexpr double TurnNs = 1e6;

template <typename Projection>
static std::vector<double> column(const std::vector<Reading> &Readings,
                                  Projection Figure) {
  std::vector<double> Values;
  Values.reserve(Readings.size());
  for (const Reading &R : Readings)
    Values.push_back(std::invoke(Figure, R));
  return Values;
}

Sampler::Sampler(Runner &Source, const Settings &S, Sufficiency Enough)
    : Source(Source), S(S), Enough(std::move(Enough)), Meter(Source) {}

std::optional<Reading> Sampler::measure(Objective Purpose, bool Cold) {
  std::optional<Reading> R = Meter.read(Cold);
  if (R)
    Activity.push_back({Purpose, R->TimeNs, R->cycles(), timestampNow()});
  return R;
}

bool Sampler::warmUp() {
  if (S.Warmups) {
    for (unsigned I = 0; I < *S.Warmups; ++I)
      if (!measure(Objective::Warmup, false))
        return false;
    return true;
  }

  // Steady means that several batches in a row have not beaten the best one.
  constexpr unsigned SteadyRun = 3, MaxWarmups = 50;
  constexpr double Improvement = 0.98, ShareOfLimit = 0.15;
  double BudgetNs = ShareOfLimit * S.TimeLimitNs.value_or(1e9);
  std::optional<Reading> Best;
  for (unsigned Run = 0; Run < SteadyRun && Activity.size() < MaxWarmups &&
                         Meter.spentNs() < BudgetNs;
       ++Run) {
    std::optional<Reading> R = measure(Objective::Warmup, false);
    if (!R)
      return false;
    if (!Best || R->RawNs < Best->RawNs * Improvement) {
      Best = R;
      Run = 0;
    }
  }
  if (Best)
    Meter.resize(S.BatchNs, Best->RawNs, Best->CallWallNs);
  return true;
}

void Sampler::takeTurn() {
  bool Cold = Started;
  if (!std::exchange(Started, true)) {
    Failed = !Meter.calibrate(S) || !warmUp();
    SamplingStartNs = Meter.spentNs();
  }
  for (double EndNs = Meter.spentNs() + TurnNs;
       !done() && Meter.spentNs() < EndNs; Cold = false) {
    std::optional<Reading> R = measure(Objective::Sample, Cold);
    Failed = !R;
    if (!R)
      break;
    Readings.push_back(*R);
    if (Readings.size() == S.TrustedSamples)
      growBatchOverSpikes();
    Stop = reasonToStop();
  }
  Source.endTurn();
}

/// A cost that recurs less often than once a batch would slip past the median,
/// so sampling starts again with batches long enough to hold it.
void Sampler::growBatchOverSpikes() {
  constexpr double Growth = 4, MaxBatchNs = 3e6;
  if (!S.AdaptBatch || S.FixedCalls || !S.Margin || S.BatchNs > MaxBatchNs)
    return;
  std::vector<double> Undisturbed;
  for (const Reading &R : Readings)
    if (!R.Preempted)
      Undisturbed.push_back(R.RawNs / R.CycleNs);
  double CallNs = mean(column(Readings, &Reading::RawNs));
  double RestartNs = (Meter.spentNs() - SamplingStartNs) * Growth;
  bool Affordable =
      !S.TimeLimitNs || Meter.spentNs() + RestartNs < *S.TimeLimitNs;
  if (CallNs > S.BatchNs || !Affordable || !hasRecurringSpikes(Undisturbed))
    return;

  S.BatchNs *= Growth;
  Meter.resize(S.BatchNs, CallNs, mean(column(Readings, &Reading::CallWallNs)));
  if (S.Warmups)
    Activity.resize(*S.Warmups);
  for (Measurement &M : Activity)
    M.Purpose = Objective::Warmup;
  Readings.clear();
  SamplingStartNs = Meter.spentNs();
}

bool Sampler::marginMet() const {
  Estimate E =
      estimate(column(Readings, &Reading::TimeNs), S.Reported, S.Confidence);
  return S.Margin &&
         (E.relativeMargin() <= *S.Margin || E.Margin <= S.MarginFloorNs);
}

std::optional<StopReason> Sampler::reasonToStop() {
  size_t Count = Readings.size();
  if (Count < S.MinSamples)
    return std::nullopt;

  // The timeit preset's limit is on its samples alone.
  double SamplingNs = Meter.spentNs() - SamplingStartNs;
  double UsedNs = S.Preset == Experiment::Timeit ? SamplingNs : Meter.spentNs();
  bool OutOfTime =
      S.TimeLimitNs && UsedNs + SamplingNs / Count > *S.TimeLimitNs;
  OutOfTime |=
      S.BriefLimitNs && Count >= S.TrustedSamples && UsedNs > *S.BriefLimitNs;
  bool Last = OutOfTime || Count >= S.MaxSamples;

  if (S.Margin &&
      (Last || Count >= std::max<size_t>(S.TrustedSamples, NextCheck))) {
    // A check takes time in proportion to the count, so long runs skip some.
    constexpr size_t CheckAllUpTo = 256, Spacing = 32;
    NextCheck = Count < CheckAllUpTo ? 0 : Count + Count / Spacing;
    if (marginMet()) {
      BenchmarkResult SoFar;
      if (Enough)
        summarize(SoFar);
      if (Last || (SamplingNs >= S.MinTimeNs && (!Enough || Enough(SoFar))))
        return StopReason::Margin;
    }
  }
  if (Count >= S.MaxSamples)
    return S.Margin ? StopReason::MaxSamples : StopReason::Count;
  if (OutOfTime)
    return StopReason::TimeLimit;
  return std::nullopt;
}

double Sampler::progress() const {
  double ByCount = static_cast<double>(Readings.size()) / S.MaxSamples;
  double ByTime = S.TimeLimitNs ? Meter.spentNs() / *S.TimeLimitNs : 0;
  return done() ? 1 : std::min(std::max(ByCount, ByTime), 1.0);
}

void Sampler::summarize(BenchmarkResult &Result) const {
  auto Summary = [&](auto Figure) {
    return estimate(column(Readings, Figure), S.Reported, S.Confidence);
  };
  Estimate Time = Summary(&Reading::TimeNs), Cycles = Summary(&Reading::cycles);
  Result.TimeNs = Time.Value;
  Result.IntervalNs = Time.Bounds;
  Result.RelativeMargin = Time.relativeMargin();
  Result.Cycles = Cycles.Value;
  Result.IntervalCycles = Cycles.Bounds;
  Result.RawNs = Summary(&Reading::RawNs).Value;
  Result.Overhead = {plan().TimerNs,
                     median(column(Readings, &Reading::EmptyNs)),
                     std::max(Result.RawNs - Result.TimeNs, 0.0)};
  Result.CpuNs = Time.Value * median(column(Readings, &Reading::CpuShare));
  Result.Iterations = plan().Calls;
}

void Sampler::report(BenchmarkResult &Result) const {
  Result.Activity = Activity;
  if (Failed) {
    Result.Error = Source.error();
    return;
  }
  summarize(Result);
  Result.Stop = Stop.value_or(StopReason::Interrupted);
  addWarnings(Result, S, plan(), median(column(Readings, &Reading::TimerNs)));
}

} // namespace jitbench
