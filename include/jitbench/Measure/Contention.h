// Tells when something else uses the core, and waits for it to end.
//
// A busy sibling thread slows wide code down by half or more, for seconds. On a
// core of its own the throughput probe takes the same number of cycles every
// time; on a shared one it takes more, and varies.

#ifndef JITBENCH_MEASURE_CONTENTION_H
#define JITBENCH_MEASURE_CONTENTION_H

#include "jitbench/Measure/BatchTimer.h"
#include "jitbench/Measure/Runner.h"
#include <map>

namespace jitbench {

struct ContentionState {
  double BudgetNs = 0, SpentNs = 0;
  std::vector<double> Recent;
  /// The lowest level at which several probes in a row agreed.
  std::optional<double> Steady;
  /// Counts of all probes, by their logarithms in steps of 1%.
  std::map<int, size_t> Histogram;
  size_t Count = 0;
};

/// One serves a whole run, so that later benchmarks know what quiet looks like.
class ContentionMonitor {
public:
  /// Waiting, and readings that are left out, may take \p BudgetNs in all.
  ContentionMonitor(Monitor Watcher, double BudgetNs)
      : Known{BudgetNs}, Watcher(std::move(Watcher)) {}

  void observe(std::array<double, 2> Probes);
  /// The probe's cycles on a quiet core, once that has been seen.
  std::optional<double> floor() const;
  bool isQuiet(double Probe) const;

  /// Probes until the core is quiet, on this CPU or another, but for no more
  /// than \p MaxNs. False if the benchmark has failed.
  bool wait(BatchTimer &Timer, double MaxNs);
  void charge(double Ns) { Known.SpentNs += Ns; }
  /// Adds to the budget, if less than \p Ns is left of it.
  void ensure(double Ns) {
    Known.BudgetNs = std::max(Known.BudgetNs, Known.SpentNs + Ns);
  }
  bool exhausted() const { return Known.SpentNs >= Known.BudgetNs; }
  double spentNs() const { return Known.SpentNs; }

  /// A longer wait moves on: each CPU has its own sibling.
  static constexpr double PatienceNs = 100e3;

  /// Another monitor of the same CPU can go on from here.
  ContentionState Known;

private:
  Monitor Watcher;
  double ChangedCpuNs = 0;
};

/// Decides which readings of one benchmark were taken undisturbed.
class ReadingFilter {
public:
  /// Where a ratio is the question, both sides meet the same contention, and
  /// more of it can be borne.
  ReadingFilter(ContentionMonitor &Core, bool Compared)
      : Tolerance(Compared ? 0.03 : 0.015), Core(&Core), Compared(Compared) {}

  /// Call it once for each reading.
  bool accept(const Reading &R);
  /// Waits after a reading that was refused. False if the benchmark has failed.
  bool wait(BatchTimer &Timer);
  /// Whether the benchmark took the same time whatever the probe said, as a
  /// chain of dependent instructions does. Its readings are then accepted.
  bool insensitive() const { return Insensitive; }

  /// How far contention may still move the time of such a benchmark.
  const double Tolerance;
  /// Contention can only add to a time, so a shorter one is always accepted.
  static constexpr double NothingCycles = 0.03;

private:
  bool showsInsensitivity() const;

  ContentionMonitor *Core;
  bool Compared;
  /// The latest readings of each kind.
  std::vector<Reading> Quiet, Contended;
  bool Insensitive = false, Tested = false;
};

} // namespace jitbench

#endif
