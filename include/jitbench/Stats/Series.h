// Patterns in samples taken one after another.

#ifndef JITBENCH_STATS_SERIES_H
#define JITBENCH_STATS_SERIES_H

#include "jitbench/Stats/Summary.h"

namespace jitbench {

/// The level of a series at its two ends.
struct Drift {
  double From;
  double To;
};

/// Finds a level that moves one way through the whole series. A single step,
/// such as another program starting, is not drift.
std::optional<Drift> findDrift(Samples Series);

/// Whether spikes come again and again, and weigh enough that the median
/// misstates the average cost.
bool hasRecurringSpikes(Samples Series);

} // namespace jitbench

#endif
