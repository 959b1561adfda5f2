#include "Warnings.h"
#include "Readings.h"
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
  // Copies cannot spread a cost that each call pays.
  if (TimerNs > Used.TimerNs / 2 && Used.Calls > 1)
    return Warning{
        WarningKind::TooFast,
        "is timed a call at a time, and takes less than 5 times the " +
            formatDuration(TimerNs) + " that the timer then costs",
        "do more work between two pauses of the timer, or with each "
        "fresh input"};
  return Warning{WarningKind::TooFast,
                 "takes less than 5 times the " + formatDuration(OverheadNs) +
                     " that measuring a call costs",
                 Used.Method == Compensation::Marginal
                     ? "give it more work in a call, or raise --batch-time"
                     : "use --compensation=marginal, or give it more work in "
                       "a call"};
}

static Warning contendedWarning(std::string Message) {
  return {WarningKind::Contended, std::move(Message),
          "stop other programs, or raise --time-limit to wait longer; on a "
          "virtual machine, other guests may be the cause"};
}

Warning neverQuiet() {
  return contendedWarning("was timed while something else used its core, and "
                          "may read twice as slow as it is");
}

static std::optional<Warning>
unconverged(const BenchmarkResult &R, const Settings &S, bool WaitedInVain) {
  if (!S.Margin || R.Stop == StopReason::Margin)
    return std::nullopt;
  std::string Reached = "a margin of " + formatPercent(R.RelativeMargin) +
                        " where " + formatPercent(*S.Margin) + " was the aim";
  if (R.Stop == StopReason::Interrupted)
    return Warning{WarningKind::Unconverged, "was interrupted at " + Reached,
                   "let the run finish"};
  if (WaitedInVain)
    return contendedWarning("stopped at " + Reached +
                            ", since the core was seldom quiet");
  return Warning{WarningKind::Unconverged, "stopped at " + Reached,
                 "raise --" + std::string(nameOf(R.Stop)) +
                     ", or accept a wider --margin"};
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

static std::optional<Warning> oneProcess(const SampleLog &Log,
                                         const SamplingFindings &Found) {
  if (!Found.Replicated || (Log.processes() > 1 && Found.MovesCode))
    return std::nullopt;
  if (Log.processes() > 1)
    return Warning{WarningKind::Layout,
                   "was timed at one position of its code, since main is slow, "
                   "so its interval leaves position out",
                   "move set-up from main into the benchmarks that need it"};
  return Warning{WarningKind::OneProcess,
                 "was timed in one process, as each takes " +
                     formatDuration(Found.ProcessNs) +
                     ", so another run may fall outside its interval",
                 "raise --time-limit, or use --repetitions"};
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
  auto Say = [](const TimeMode &M) {
    return formatDuration(M.TimeNs) + " in " + formatPercent(M.Share);
  };
  std::string Message = "has two modes: " + Say(Result.Modes[0]) +
                        " of its samples, and " + Say(Result.Modes[1]);
  std::erase_if(Result.Warnings, [](const Warning &W) {
    return W.Kind == WarningKind::Bimodal || W.Kind == WarningKind::Noisy;
  });
  Result.Warnings.push_back(
      offsetDecides(ByOffset, (Found->Low + Found->High) / 2)
          ? layoutWarning(Message + ", by its position in a cache line")
          : Warning{WarningKind::Bimodal, Message,
                    "the time shown may lie between the two; --histogram draws "
                    "them, and --activity gives each sample's process"});
}

Warning layoutWarning(std::string Message) {
  return {WarningKind::Layout, std::move(Message),
          "its time and ratios are averages over the positions; "
          "-falign-loops=64 pins a hot loop"};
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
    Add(Warning{WarningKind::Denormal,
                "meets denormal numbers, which some processors take a hundred "
                "times as long over",
                "if repeated calls shrink its data, take that as a by-value "
                "default argument, which is fresh for every call"});
  if (Found.Preliminary)
    return;
  // Contention accounts for whatever else is odd.
  if (Found.Contended)
    return Add(neverQuiet());
  Add(unconverged(Result, S, Found.WaitedInVain));
  if (Moving)
    return;
  if (Result.Stop != StopReason::Interrupted)
    Add(oneProcess(Log, Found));
  Add(noisy(Result));
  addModes(Result, Log.byOffset(cyclesOf, S.Reported));
}

} // namespace jitbench
