// The processes of a comparison, and their turns.

#ifndef JITBENCH_LIB_MEASURE_SESSIONS_H
#define JITBENCH_LIB_MEASURE_SESSIONS_H

#include "SampleLog.h"
#include "jitbench/Measure/Contention.h"
#include <memory>

namespace jitbench {

/// One side's process in a session.
struct SideProcess {
  SideProcess(size_t Index, std::unique_ptr<Runner> Started,
              ReadingFilter &Filter)
      : Index(Index), Source(std::move(Started)), Timer(*Source),
        Filter(&Filter) {}

  /// Which side.
  size_t Index;
  std::unique_ptr<Runner> Source;
  BatchTimer Timer;
  ReadingFilter *Filter;
  /// Whether it has more data than stays in the caches between turns.
  bool Large = false;
  std::vector<Reading> Readings;
  /// For each reading, whether the core was quiet.
  std::vector<bool> Clean;
  std::vector<int64_t> Timestamps;
};

/// A process for each side, all with one layout. The baseline is first.
using Session = std::vector<SideProcess>;

/// Makes the first call, and warms up. False if the benchmark fails.
bool beginSide(SideProcess &Own, const Plan &Known);

/// Gives every process the same number of readings, in turns. On a failure or
/// an interruption, gives the one that had the turn.
const SideProcess *takeTurns(std::span<Session> Together, bool Backwards,
                             ContentionMonitor &Core,
                             const std::function<bool()> &Interrupted);

/// What one session found for one side.
struct SessionResult {
  double Cycles;
  double TimeNs;
  /// Its time over the baseline's.
  double Ratio;
  /// Whether it had to make do with readings on a shared core.
  bool Contended;
};

std::vector<SessionResult> resultsOf(const Session &Processes,
                                     Statistic Reported);

/// The readings that went into its ratio become samples of that \p Process.
void logReadings(const SideProcess &Own, const SideProcess &Baseline,
                 unsigned Process, SampleLog &Log);

} // namespace jitbench

#endif
