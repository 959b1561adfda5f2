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

/// The sessions of one group of sides.
class PairedRun {
public:
  virtual ~PairedRun() = default;
  virtual std::vector<SideResult> results() = 0;
  /// Whether more sessions could bring an interval clear of a threshold.
  virtual bool isOpen() const = 0;
  /// Goes on to the next look, or for about \p MaxNs if that is sooner.
  virtual void extend(double MaxNs) = 0;
};

/// The first of \p Group is the baseline, and there are at most MaxSides.
/// \p Comparisons counts those of the whole run.
std::unique_ptr<PairedRun> compareInTurns(std::vector<Side> Group,
                                          const Settings &S, size_t Comparisons,
                                          ContentionMonitor &Core,
                                          const Monitor &Watcher);

/// What a run may spend on comparisons that are open after their time limit.
constexpr double ExtraGateNs = 120e9;

/// Extends the open ones of \p All in equal shares, and takes that time from
/// \p LeftNs.
void extendOpen(std::span<PairedRun *const> All, double &LeftNs,
                const Monitor &Watcher);

} // namespace jitbench

#endif
