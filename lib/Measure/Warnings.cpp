#include "Warnings.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Stats/Series.h"
#include <cmath>

namespace jitbench {

/// Smaller differences are within the method's own error.
constexpr double NegligibleCycles = 0.5;

static std::optional<Warning> tooFast(const BenchmarkResult &R,
                                      const Plan &Used, double TimerNs) {
  constexpr double MinMultiple = 5;
  double OverheadNs = TimerNs + (Used.Copies ? 0 : R.Overhead.EmptyNs);
  // Copies resolve a fraction of a cycle, if batches dwarf the timer.
  double ResolvedNs =
      Used.Copies ? std::max(R.RawNs, R.Overhead.EmptyNs) : R.TimeNs;
  if (ResolvedNs >= MinMultiple * OverheadNs)
    return std::nullopt;
  return Warning{WarningKind::TooFast,
                 "takes less than 5 times the " + formatDuration(OverheadNs) +
                     " that measuring a call costs",
                 Used.Method == Compensation::Marginal
                     ? "give it more work in a call, or raise --batch-time"
                     : "use --compensation=marginal, or give it more work in "
                       "a call"};
}

static std::optional<Warning> unconverged(const BenchmarkResult &R,
                                          const Settings &S) {
  if (!S.Margin || R.Stop == StopReason::Margin)
    return std::nullopt;
  std::string Reached = "a margin of " + formatPercent(R.RelativeMargin) +
                        " where " + formatPercent(*S.Margin) + " was the aim";
  if (R.Stop == StopReason::Interrupted)
    return Warning{WarningKind::Unconverged, "was interrupted at " + Reached,
                   "let the run finish"};
  return Warning{WarningKind::Unconverged, "stopped at " + Reached,
                 "raise --" + std::string(nameOf(R.Stop)) +
                     ", or accept a wider --margin"};
}

static std::optional<Warning> drift(const BenchmarkResult &R) {
  // In cycles, so that a change of clock rate does not count.
  std::optional<Drift> Found = findDrift(R.samples(&Measurement::Cycles));
  if (!Found || std::abs(Found->To - Found->From) < NegligibleCycles)
    return std::nullopt;
  return Warning{WarningKind::Drift,
                 "kept moving, from " + formatNumber(Found->From) + " to " +
                     formatNumber(Found->To) + " cycles a call",
                 "if calls change the state that they work on, take it as a "
                 "by-value default argument, which is fresh for every call"};
}

static std::optional<Warning> noisy(const BenchmarkResult &R) {
  constexpr double MaxSpread = 0.25;
  std::vector<double> Times = R.samples();
  double Low = quantile(Times, 0.25), High = quantile(Times, 0.75);
  if (High - Low <= MaxSpread * median(Times) ||
      (High - Low) * R.Cycles <= NegligibleCycles * R.TimeNs)
    return std::nullopt;
  return Warning{WarningKind::Noisy,
                 "varies: the middle half of its samples spans " +
                     formatDuration(Low) + " to " + formatDuration(High),
                 "quiet the machine; if calls differ in cost, raise "
                 "--batch-time or use --statistic=mean"};
}

void addWarnings(BenchmarkResult &Result, const Settings &S, const Plan &Used,
                 double TimerPerCallNs) {
  std::optional<Warning> Moving = drift(Result);
  for (const std::optional<Warning> &W :
       {tooFast(Result, Used, TimerPerCallNs), unconverged(Result, S),
        Moving ? Moving : noisy(Result)})
    if (W)
      Result.Warnings.push_back(*W);
}

} // namespace jitbench
