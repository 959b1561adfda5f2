// Takes one benchmark from calibration to a result, a turn at a time.

#ifndef JITBENCH_MEASURE_SAMPLER_H
#define JITBENCH_MEASURE_SAMPLER_H

#include "jitbench/Core/Result.h"
#include "jitbench/Measure/BatchTimer.h"
#include <functional>

namespace jitbench {

/// Says whether a result settles every question that was asked of it.
using Sufficiency = std::function<bool(const BenchmarkResult &)>;

class Sampler {
public:
  /// Sampling goes on past the margin for as long as \p Enough refuses.
  Sampler(Runner &Source, const Settings &S, Sufficiency Enough = {});

  /// Runs for about a millisecond, or one measurement if that is longer. The
  /// first turn also calibrates and warms up.
  void takeTurn();
  bool done() const { return Failed || Stop; }
  bool failed() const { return Failed; }
  bool hasSamples() const { return !Readings.empty(); }
  /// A guess, from 0 to 1, at how much of the work is behind.
  double progress() const;
  const Plan &plan() const { return Meter.plan(); }

  /// Fills in the figures, activity and warnings, or the error. Needs
  /// failed() or hasSamples().
  void report(BenchmarkResult &Result) const;

private:
  bool warmUp();
  std::optional<Reading> measure(Objective Purpose, bool Cold);
  void growBatchOverSpikes();
  std::optional<StopReason> reasonToStop();
  bool marginMet() const;
  void summarize(BenchmarkResult &Result) const;

  Runner &Source;
  Settings S;
  Sufficiency Enough;
  BatchTimer Meter;
  std::vector<Measurement> Activity;
  /// The samples among Activity.
  std::vector<Reading> Readings;
  double SamplingStartNs = 0;
  size_t NextCheck = 0;
  bool Started = false;
  bool Failed = false;
  std::optional<StopReason> Stop;
};

} // namespace jitbench

#endif
