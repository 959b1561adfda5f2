// When a benchmark has reached its steady state.

#ifndef JITBENCH_LIB_MEASURE_WARMUP_H
#define JITBENCH_LIB_MEASURE_WARMUP_H

#include "SampleLog.h"
#include "jitbench/Measure/BatchTimer.h"
#include <functional>

namespace jitbench {

/// Takes a reading that is no sample.
using WarmUpReader = std::function<std::optional<Reading>()>;

/// No more than this comes back into the caches within the calls that lead in
/// to a batch.
constexpr uint64_t SmallDataBytes = 192 << 10;

/// The longest that it may take to bring so much data into the caches.
double cacheFillNs(uint64_t Bytes);

/// Reads until three readings in a row bring no gain and \p Timer has spent
/// \p MinNs, or until it has spent \p MaxNs. Then sizes the batches by the best
/// reading, if \p Resize. False if the benchmark has failed.
bool warmUp(BatchTimer &Timer, const WarmUpReader &Read, double MinNs,
            double MaxNs, bool Resize);

/// Reads until one reading is at the plan's steady state, or for as long as the
/// plan allows. Data comes back into the caches with no gain until all of it is
/// there, so the lack of a gain would prove nothing.
bool regainSteadyState(BatchTimer &Timer, const WarmUpReader &Read);

struct Settling {
  /// When readings first came to the level of the samples, at the latest.
  double AtNs = 0;
  /// When quiet readings were last seen at another level before that.
  double OtherLevelNs = 0;
};
/// \p Entries are of one process, and end with \p Samples.
Settling findSettling(std::span<const SampleLog::Entry> Entries,
                      std::span<const Reading> Samples);

/// Whether the first process's calls paused for long of their own accord, or
/// fell to a far lower level.
bool wasSurprising(const SampleLog &Log);

/// Leaves a calibrated \p Timer with as few copies as it takes for the time to
/// level off, where each turn of a copy has so many \p Branches to learn. Gives
/// the cycles of a call with none, or nothing if the benchmark has failed.
std::optional<double> chooseCodeCopies(BatchTimer &Timer, uint64_t Branches);

} // namespace jitbench

#endif
