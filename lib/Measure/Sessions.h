// The processes of a comparison, and their turns.

#ifndef JITBENCH_LIB_MEASURE_SESSIONS_H
#define JITBENCH_LIB_MEASURE_SESSIONS_H

#include "jitbench/Measure/BatchTimer.h"
#include <functional>
#include <memory>

namespace jitbench {

/// One side's process in a session.
struct SideProcess {
  SideProcess(size_t Index, std::unique_ptr<Runner> Started)
      : Index(Index), Source(std::move(Started)), Reader(*Source) {}

  /// Which side.
  size_t Index;
  std::unique_ptr<Runner> Source;
  BatchTimer Reader;
  std::vector<Reading> Readings;
};

/// A process for each side, all with one arrangement. The baseline is
/// first.
using Session = std::vector<SideProcess>;

/// Whether further sessions would leave this one's data in the caches.
bool leavesRoom(const Session &Processes);

/// Gives every seat the same number of readings, in turns. On a failure or an
/// interruption, gives the seat that had the turn.
const SideProcess *takeTurns(std::span<Session> Together, bool Backwards,
                             const std::function<bool()> &Interrupted);

/// What one session found for one side.
struct Finding {
  double Cycles;
  double TimeNs;
  /// Its time over the baseline's.
  double Ratio;
};

std::vector<Finding> findingsOf(const Session &Processes, Statistic Reported);

} // namespace jitbench

#endif
