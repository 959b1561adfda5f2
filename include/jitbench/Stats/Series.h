// What a series of times shows: drift, modes and growth.

#ifndef JITBENCH_STATS_SERIES_H
#define JITBENCH_STATS_SERIES_H

#include "jitbench/Core/Run.h"
#include "jitbench/Stats/Summary.h"

namespace jitbench {

/// The level of a series at its two ends.
struct Drift {
  double From;
  double To;
};

/// \p Series must not be empty.
Drift endsOf(Samples Series);

/// Finds a level that moves one way through the whole series. A single step,
/// such as another program starting, is not drift.
std::optional<Drift> findDrift(Samples Series);

/// Whether spikes come again and again, and weigh enough that the median
/// misstates the average cost.
bool hasRecurringSpikes(Samples Series);

struct TwoModes {
  /// The median of each.
  double Low, High;
  double LowShare;
};

/// Finds two groups, of at least a fifth of the values each, with a gap between
/// them that is wide beside either.
std::optional<TwoModes> findModes(Samples Values);

/// Fills in the complexity that fits Points best. False unless there are three
/// distinct sizes, all at least 1, with times above zero.
bool fitComplexity(Scaling &Sweep);

} // namespace jitbench

#endif
