#include "jitbench/Measure/SingleCalls.h"
#include "jitbench/Report/Wording/Messages.h"

#include "jitbench/Core/Units.h"
#include <algorithm>
#include <cmath>

namespace jitbench {

constexpr size_t Processes = 5;
/// These bound the memory, and what a process reports at once.
constexpr double MaxSingleCalls = 200'000, MaxBatchCalls = 10'000;
constexpr double MinCalls = 4, BatchNs = 500e3, ShareOfLimit = 0.4;

namespace {

struct Logger {
  bool logProcess(Runner &Source, size_t Number);
  void markQuiet();

  const Plan &Known;
  size_t Calls, PerBatch;
  ContentionMonitor &Core;
  const Monitor &Watcher;
  CallLog Log;
  /// For each batch: its process, its first call, and the slowest probe beside
  /// it.
  std::vector<std::tuple<size_t, size_t, double>> Probes;
};

} // namespace

bool Logger::logProcess(Runner &Source, size_t Number) {
  constexpr size_t ColdCalls = 4, EmptyCalls = 2000;
  constexpr double WaitNs = 2e6;
  BatchTimer Timer(Source);
  // Every process warms up alike, so that their calls correspond.
  Plan Once = Known;
  Once.Fixed = false;
  if (!Timer.adopt(Once) ||
      !Source.run({{Batch{Loop::Single, std::min(PerBatch, Calls / 10) + 1,
                          true, Known.CodeCopies}}}))
    return false;
  std::vector<TimedCall> &Own = Log.Processes.emplace_back();
  while (Own.size() < Calls) {
    // Pauses fall at other calls in each process.
    size_t First = Own.size(),
           Count =
               std::min(First ? PerBatch : 1 + PerBatch * Number / Processes,
                        Calls - First);
    auto Before =
        Core.wait(Timer,
                  Probes.empty() || Core.isQuiet(std::get<2>(Probes.back()))
                      ? 0
                      : WaitNs)
            ? Timer.probe()
            : std::nullopt;
    if (!Before || Watcher.Interrupted() ||
        !Source.run({{Batch{Loop::Single, Count, true, Known.CodeCopies}}}))
      return false;
    for (float Ns : Source.callTimes())
      Own.push_back(
          {Ns, true,
           PerBatch < 10 * ColdCalls || Own.size() >= First + ColdCalls});
    Own.resize(First + Count);
    auto After = Timer.probe();
    if (!After || !Source.run({{Batch{Loop::Empty, EmptyCalls}}}))
      return false;
    if (Log.Empty.size() < Processes * MaxSingleCalls)
      std::ranges::copy(Source.callTimes(), std::back_inserter(Log.Empty));
    Core.observe(*After);
    Probes.emplace_back(Number, First, std::max((*Before)[1], (*After)[0]));
  }
  return true;
}

/// What is quiet is best known at the end.
void Logger::markQuiet() {
  for (size_t I = 0; I < Probes.size(); ++I) {
    auto [Number, First, Probe] = Probes[I];
    size_t End = I + 1 < Probes.size() && std::get<0>(Probes[I + 1]) == Number
                     ? std::get<1>(Probes[I + 1])
                     : Calls;
    bool Quiet = Core.isQuiet(Probe);
    for (size_t Index = First; Index < End; ++Index)
      Log.Processes[Number][Index].Quiet = Quiet;
  }
}

void addSingleCalls(const CallLog &Log, bool Repeats, double Confidence,
                    BenchmarkResult &Result) {
  constexpr double Slack = 1.3;
  const CallTimes &Found =
      Result.Singly.emplace(summarizeCalls(Log, Repeats, Confidence));
  const Percentile &Median = Found.Percentiles.front();
  if (!Median.Resolved)
    Result.Warnings.push_back(
        warning({msg::TooShortSingly, formatDuration(Median.IntervalNs.High)}));
  else if (Median.IntervalNs.Low > Slack * Result.IntervalNs.High)
    Result.Warnings.push_back(
        warning({msg::SlowerSingly, formatDuration(Median.TimeNs),
                 formatDuration(Result.TimeNs)}));
  if (!Found.Separated)
    Result.Warnings.push_back(warning(msg::DelaysIncluded));
}

void timeSingleCalls(const Startable &Benchmark, const Plan &Known,
                     const Settings &S, bool Repeats, ContentionMonitor &Core,
                     const Monitor &Watcher, BenchmarkResult &Result) {
  double CallNs = Known.CallWallNs + 2 * Known.TimerNs;
  double Calls =
      std::min(ShareOfLimit * S.TimeLimitNs.value_or(1e9) / Processes / CallNs,
               MaxSingleCalls);
  if (Calls < MinCalls)
    return Result.Warnings.push_back(warning(
        {msg::NoPercentiles,
         formatDuration(2 * MinCalls * Processes * CallNs / ShareOfLimit)}));

  Logger Taken{
      Known, static_cast<size_t>(Calls),
      static_cast<size_t>(std::clamp(BatchNs / CallNs, 1.0, MaxBatchCalls)),
      Core, Watcher};
  for (size_t Number = 0; Number < Processes; ++Number) {
    // With another heap, page faults would come at other calls.
    ProcessLayout Where = layoutFor(Number, S.Seed, Benchmark.Links);
    Where.HeapShift = Where.StackShift = 0;
    if (std::unique_ptr<Runner> Source = Benchmark.Start(Where);
        !Taken.logProcess(*Source, Number)) {
      if (!Watcher.Interrupted())
        Result.Error = Source->error();
      return;
    }
  }
  Taken.markQuiet();
  addSingleCalls(Taken.Log, Repeats, S.Confidence, Result);
}

} // namespace jitbench
