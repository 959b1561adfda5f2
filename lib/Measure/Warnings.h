// The warnings that follow from the samples themselves.

#ifndef JITBENCH_LIB_MEASURE_WARNINGS_H
#define JITBENCH_LIB_MEASURE_WARNINGS_H

#include "SampleLog.h"

namespace jitbench {

/// What the sampler came across, beyond the samples.
struct SamplingFindings {
  /// It meant to use several processes, and one of them costs this much.
  bool Replicated = false;
  double ProcessNs = 0;
  bool MovesCode = true;
  /// Whether one call could make the next differ, and warm-up allowed for it.
  bool MayChange = true, Watched = false;
  /// The level was still moving when the warm-up had to end.
  bool Unsettled = false;
  /// Waiting ran out: with enough quiet samples, or so that others were taken.
  bool WaitedInVain = false, Contended = false;
  bool MetDenormals = false;
  /// A comparison is yet to take the samples that count.
  bool Preliminary = false;
};

void addWarnings(BenchmarkResult &Result, const Settings &S, const Plan &Used,
                 const SampleLog &Log, const SamplingFindings &Found);

/// Within the first process.
std::optional<Warning> findDrift(const SampleLog &Log,
                                 const SamplingFindings &Seen);

/// Fills in the two modes of the samples, if they have two, and warns of them.
/// \p ByOffset holds the cycles of each process, if it is known.
void addModes(BenchmarkResult &Result,
              std::span<const std::vector<double>> ByOffset = {});

/// A time is a mean over the positions of its code, so a user needs to hear of
/// them only where a real program, which has one, may be far from it.
inline bool positionMatters(Interval Range) {
  return Range.High > 1.5 * Range.Low;
}

} // namespace jitbench

#endif
