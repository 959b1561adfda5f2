// Calibration and single compensated readings of one benchmark.

#ifndef JITBENCH_MEASURE_BATCHTIMER_H
#define JITBENCH_MEASURE_BATCHTIMER_H

#include "jitbench/Core/Settings.h"
#include "jitbench/Measure/Runner.h"
#include <algorithm>

namespace jitbench {

/// How a benchmark is to be timed. It carries over between its processes.
struct Plan {
  Compensation Method = Compensation::Marginal;
  /// Whether Loop::Many and Loop::Few tell how much of Loop::Single is the
  /// loop.
  bool Copies = false;
  /// Calls in the batch.
  uint64_t Calls = 1;
  /// Whether no batch of any other size may be run.
  bool Fixed = false;
  /// Rough wall time of a call, with the making of its inputs.
  double CallWallNs = 0;
  double TimerNs = 0;
  /// What Calls was worked out from.
  double BatchNs = 0, CallNs = 0;
  /// The cost of a call once it is warm, and the longest that a process may
  /// take to get there.
  double SteadyCycles = 0, WarmUpNs = 0;
  /// Calls is a multiple of this.
  uint64_t Period = 1;
  /// See Batch. Each makes so many calls in its turn.
  uint32_t CodeCopies = 0;
  uint64_t CallsPerCopy = 1;

  /// Sizes batches to last \p NewBatchNs, as far as making inputs allows.
  void resize(double NewBatchNs, double NewCallNs, double NewCallWallNs);
};

/// The copies of the code to start from, where each has so many \p Branches for
/// a predictor to learn; none for none.
uint32_t leastCodeCopies(uint64_t Branches);

/// The figures of one batch, per call.
struct Reading {
  /// Compensated, and never negative.
  double TimeNs = 0;
  double RawNs = 0;
  double EmptyNs = 0;
  /// The timer's part of RawNs.
  double TimerNs = 0;
  /// The length of a processor cycle at the time.
  double CycleNs = 1;
  double CallWallNs = 0;
  double CpuShare = 1;
  bool Preempted = false;
  /// Whether preemption took enough of the batch to matter.
  bool LostTime = false;
  /// The throughput probe before and after, in cycles; zero if there is none.
  std::array<double, 2> Probes = {};

  double probe() const { return std::max(Probes[0], Probes[1]); }
  double cycles() const { return TimeNs / CycleNs; }
};

/// Every step gives nothing, or false, once the benchmark has failed.
class BatchTimer {
public:
  explicit BatchTimer(Runner &Source) : Source(Source) {}

  /// Measures the timer, makes the first call, and finds the batch size.
  bool calibrate(const Settings &S, uint64_t Period = 1,
                 uint64_t CallsPerCopy = 1);
  /// Makes the first call, and takes over the plan of another process.
  bool adopt(const Plan &Known);
  void resize(double BatchNs, double CallNs, double CallWallNs) {
    Current.resize(BatchNs, CallNs, CallWallNs);
  }
  void setSteadyState(double Cycles, double WarmUpNs) {
    Current.SteadyCycles = Cycles;
    Current.WarmUpNs = WarmUpNs;
  }
  /// Changes the plan, and lets each copy have its first turn.
  bool useCodeCopies(uint32_t Copies);
  /// Times only the probes, which leaves the caches as they are.
  std::optional<std::array<double, 2>> probe();
  /// \p Cold says that something else has run since the last reading.
  std::optional<Reading> read(bool Cold);

  const Plan &plan() const { return Current; }
  /// Wall time of calibration and readings so far.
  double spentNs() const { return SpentNs; }
  uint64_t callsMade() const { return CallsMade; }
  double firstCallNs() const { return FirstCallNs; }
  bool metDenormals() const { return MetDenormals; }

private:
  std::optional<std::vector<Timing>> run(std::vector<Batch> Batches);
  bool callFirst();

  Runner &Source;
  Plan Current;
  double SpentNs = 0, FirstCallNs = 0;
  uint64_t CallsMade = 0;
  bool MetDenormals = false;
  /// Readings in a row in which the copies behaved unlike the one call.
  unsigned Disagreements = 0;
  /// Whether the last batch started and stopped the timer many times.
  bool ManySections = false;
};

} // namespace jitbench

#endif
