// The processes of a comparison, and their turns.

#ifndef JITBENCH_LIB_MEASURE_SESSIONS_H
#define JITBENCH_LIB_MEASURE_SESSIONS_H

#include "jitbench/Measure/Probe.h"
#include <functional>
#include <memory>

namespace jitbench {

/// One contender's process in a session.
struct Seat {
  Seat(size_t Index, std::unique_ptr<Runner> Started)
      : Index(Index), Source(std::move(Started)), Reader(*Source) {}

  /// Which contender.
  size_t Index;
  std::unique_ptr<Runner> Source;
  Probe Reader;
  std::vector<Reading> Readings;
};

/// A process for each contender, all with one arrangement. The baseline is
/// first.
using Session = std::vector<Seat>;

/// Whether further sessions would leave this one's data in the caches.
bool leavesRoom(const Session &Seats);

/// Gives every seat the same number of readings, in turns. On a failure or an
/// interruption, gives the seat that had the turn.
const Seat *takeTurns(std::span<Session> Together, bool Backwards,
                      const std::function<bool()> &Interrupted);

/// What one session found for one contender.
struct Finding {
  double Cycles;
  double TimeNs;
  /// Its time over the baseline's.
  double Ratio;
};

std::vector<Finding> findingsOf(const Session &Seats, Statistic Reported);

} // namespace jitbench

#endif
