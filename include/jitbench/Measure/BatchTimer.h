// Calibration and single compensated readings of one benchmark.

#ifndef JITBENCH_MEASURE_BATCHTIMER_H
#define JITBENCH_MEASURE_BATCHTIMER_H

#include "jitbench/Core/Settings.h"
#include "jitbench/Measure/Runner.h"

namespace jitbench {

/// How a benchmark is to be timed. It carries over between its processes.
struct Plan {
  Compensation Method = Compensation::Marginal;
  /// Whether a reading is the difference of Loop::Many and Loop::Few.
  bool Copies = false;
  /// Calls in the batch; a multiple of ManyCopies with Copies.
  uint64_t Calls = 1;
  /// Whether no batch of any other size may be run.
  bool Fixed = false;
  /// Rough wall time of a call, with the making of its inputs.
  double CallWallNs = 0;
  double TimerNs = 0;
  /// What Calls was worked out from.
  double BatchNs = 0, CallNs = 0;

  /// Sizes batches to last \p NewBatchNs, as far as making inputs allows.
  void resize(double NewBatchNs, double NewCallNs, double NewCallWallNs);
};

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

  double cycles() const { return TimeNs / CycleNs; }
};

/// Every step gives nothing, or false, once the benchmark has failed.
class BatchTimer {
public:
  explicit BatchTimer(Runner &Source) : Source(Source) {}

  /// Measures the timer, makes the first call, and finds the batch size.
  bool calibrate(const Settings &S);
  /// Makes the first call, and takes over the plan of another process.
  bool adopt(const Plan &Known);
  void resize(double BatchNs, double CallNs, double CallWallNs) {
    Current.resize(BatchNs, CallNs, CallWallNs);
  }
  /// \p Cold says that something else has run since the last reading.
  std::optional<Reading> read(bool Cold);

  const Plan &plan() const { return Current; }
  /// Wall time of everything run so far, but for the first call.
  double spentNs() const { return SpentNs; }

private:
  std::optional<std::vector<Timing>> run(std::span<const Batch> Batches);
  bool callFirst();

  Runner &Source;
  Plan Current;
  double SpentNs = 0;
};

} // namespace jitbench

#endif
