#include "Warnings.h"
#include "Readings.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Report/Wording/Messages.h"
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
  // Copies cannot spread a cost that each call pays.
  if (TimerNs > Used.TimerNs / 2 && Used.Calls > 1)
    return warning({msg::TimedSingly, formatDuration(TimerNs)});
  return warning({msg::NearOverhead, formatDuration(OverheadNs),
                  Used.Method == Compensation::Marginal ? msg::LongerBatches
                                                        : msg::UseMarginal});
}

static std::optional<Warning>
unconverged(const BenchmarkResult &R, const Settings &S, bool WaitedInVain) {
  if (!S.Margin || R.Stop == StopReason::Margin)
    return std::nullopt;
  Message Reached(msg::MarginReached, formatPercent(R.RelativeMargin),
                  formatPercent(*S.Margin));
  if (R.Stop == StopReason::Interrupted)
    return warning({msg::InterruptedEarly, Reached});
  if (WaitedInVain)
    return warning({msg::Contended, Message(msg::SeldomQuiet, Reached)});
  return warning({msg::StoppedEarly, Reached, nameOf(R.Stop)});
}

/// In cycles, so that a change of clock rate does not count.
std::optional<Warning> findDrift(const SampleLog &Log,
                                 const SamplingFindings &Seen) {
  std::vector<double> Cycles;
  for (const SampleLog::Entry &E : Log.entries())
    if (Seen.MayChange && !E.Process &&
        (Seen.Watched || E.Purpose == Objective::Sample))
      Cycles.push_back(E.Taken.cycles());
  std::optional<Drift> Found = findDrift(Cycles);
  if (!Found && Seen.Unsettled)
    Found = endsOf(Cycles);
  if (!Found || std::abs(Found->To - Found->From) < NegligibleCycles)
    return std::nullopt;
  return warning(
      {msg::Drifts, formatNumber(Found->From), formatNumber(Found->To)});
}

static std::optional<Warning> noisy(const BenchmarkResult &R) {
  constexpr double MaxSpread = 0.25;
  std::vector<double> Times = R.samples();
  double Low = quantile(Times, 0.25), High = quantile(Times, 0.75);
  if (High - Low <= MaxSpread * median(Times) ||
      (High - Low) * R.Cycles <= NegligibleCycles * R.TimeNs)
    return std::nullopt;
  return warning({msg::Varies, formatDuration(Low), formatDuration(High)});
}

static std::optional<Warning> oneProcess(const SampleLog &Log,
                                         const SamplingFindings &Found) {
  if (!Found.Replicated || (Log.processes() > 1 && Found.MovesCode))
    return std::nullopt;
  if (Log.processes() > 1)
    return warning(msg::OnePosition);
  return warning({msg::OneProcess, formatDuration(Found.ProcessNs)});
}

/// Whether every offset keeps to one side of \p Between, and not all to one.
static bool offsetDecides(std::span<const std::vector<double>> ByOffset,
                          double Between) {
  size_t Below = 0, Above = 0;
  for (const std::vector<double> &Cycles : ByOffset) {
    if (Cycles.size() < 2)
      return false;
    Below += quantile(Cycles, 0.75) < Between;
    Above += quantile(Cycles, 0.25) > Between;
  }
  return Below && Above && Below + Above == ByOffset.size();
}

void addModes(BenchmarkResult &Result,
              std::span<const std::vector<double>> ByOffset) {
  std::optional<TwoModes> Found =
      findModes(Result.samples(&Measurement::Cycles));
  if (!Found || Found->High - Found->Low < NegligibleCycles || !Result.Cycles)
    return;
  double CycleNs = Result.TimeNs / Result.Cycles;
  Result.Modes = {{Found->Low * CycleNs, Found->LowShare},
                  {Found->High * CycleNs, 1 - Found->LowShare}};
  Message Modes(msg::TwoModes);
  for (const TimeMode &M : Result.Modes)
    Modes.Details.insert(Modes.Details.end(),
                         {formatDuration(M.TimeNs), formatPercent(M.Share)});
  std::erase_if(Result.Warnings, [](const Warning &W) {
    return W.Kind == WarningKind::Bimodal || W.Kind == WarningKind::Noisy;
  });
  if (!offsetDecides(ByOffset, (Found->Low + Found->High) / 2))
    Result.Warnings.push_back(warning({msg::Bimodal, Modes}));
  else if (positionMatters({Found->Low, Found->High}))
    Result.Warnings.push_back(
        warning({msg::ByPosition, Message(msg::ModesByPosition, Modes)}));
}

void addWarnings(BenchmarkResult &Result, const Settings &S, const Plan &Used,
                 const SampleLog &Log, const SamplingFindings &Found) {
  auto Add = [&](const std::optional<Warning> &W) {
    if (W && !Result.warned(W->Kind))
      Result.Warnings.push_back(*W);
  };
  Add(tooFast(Result, Used, median(column(Log.samples(), &Reading::TimerNs))));
  std::optional<Warning> Moving = findDrift(Log, Found);
  Add(Moving);
  if (Found.MetDenormals)
    Add(warning(msg::MeetsDenormals));
  if (Found.Preliminary)
    return;
  // Contention accounts for whatever else is odd.
  if (Found.Contended)
    return Add(warning({msg::Contended, msg::NeverQuiet}));
  Add(unconverged(Result, S, Found.WaitedInVain));
  if (Moving)
    return;
  if (Result.Stop != StopReason::Interrupted)
    Add(oneProcess(Log, Found));
  Add(noisy(Result));
  addModes(Result, Log.byOffset(cyclesOf, S.Reported));
}

} // namespace jitbench
