// Compares benchmarks in short turns, across code positions and processes.

#ifndef JITBENCH_MEASURE_PAIRED_H
#define JITBENCH_MEASURE_PAIRED_H

#include "jitbench/Measure/Schedule.h"
#include "jitbench/Stats/Compare.h"

namespace jitbench {

/// Where a process's code, stack and heap lie.
struct ProcessLayout {
  /// The offset of each function in its cache line.
  unsigned CodeShift = 0;
  /// Decides all else.
  uint32_t Seed = 0;

  bool operator==(const ProcessLayout &) const = default;
};

struct Side {
  std::function<std::unique_ptr<Runner>(const ProcessLayout &)> Start;
  /// From measuring it alone.
  Plan Known;
  /// Ratios to the baseline that the interval should come clear of.
  std::vector<double> Thresholds;
};

struct SideResult {
  /// Its time over the baseline's; nothing with fewer than two replicates.
  std::optional<Ratio> Relative;
  /// Its time at its best and its worst offset, where those really differ.
  std::optional<Interval> ByPositionNs;
  std::optional<std::string> Error;
};

/// The first of \p Group is the baseline, and there are at most MaxAlive.
/// \p Comparisons counts those of the whole run.
std::vector<SideResult> compareInTurns(std::span<const Side> Group,
                                       const Settings &S, size_t Comparisons,
                                       const Monitor &Watcher);

} // namespace jitbench

#endif
