// Compares benchmarks in short turns, across code positions and processes.

#ifndef JITBENCH_MEASURE_PAIRED_H
#define JITBENCH_MEASURE_PAIRED_H

#include "jitbench/Measure/Sampler.h"
#include "jitbench/Stats/Compare.h"

namespace jitbench {

/// Sides that are compared at once.
constexpr size_t MaxSides = 8;

struct Side {
  Startable Benchmark;
  /// From a first look at it alone.
  Plan Known;
  /// Ratios to the baseline that the interval should come clear of.
  std::vector<double> Thresholds;
  /// What that look found, if the comparison is to give it its figures.
  std::optional<BenchmarkResult> Preliminary;
};

struct SideResult {
  /// Its time over the baseline's; nothing with fewer than two replicates.
  std::optional<Ratio> Relative;
  /// Its time at its best and its worst offset, where those really differ.
  std::optional<Interval> ByPositionNs;
  /// For a side with a preliminary result: that, with the comparison's samples.
  std::optional<BenchmarkResult> Timed;
  std::vector<Warning> Warnings;
  std::optional<std::string> Error;
};

/// The first of \p Group is the baseline, and there are at most MaxSides.
/// \p Comparisons counts those of the whole run.
std::vector<SideResult> compareInTurns(std::span<const Side> Group,
                                       const Settings &S, size_t Comparisons,
                                       ContentionMonitor &Core,
                                       const Monitor &Watcher);

} // namespace jitbench

#endif
