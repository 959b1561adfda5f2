// Percentiles of single calls.
//
// Several processes make the same sequence of calls. What the code does now and
// then, it does at the same call in each; what the machine does, it does not.

#ifndef JITBENCH_MEASURE_SINGLECALLS_H
#define JITBENCH_MEASURE_SINGLECALLS_H

#include "jitbench/Measure/Sampler.h"

namespace jitbench {

struct TimedCall {
  /// With the timer's cost.
  float Ns = 0;
  /// Whether the core was quiet, and the call did not directly follow a pause.
  bool Quiet = true, Warm = true;
};

struct CallLog {
  /// For each process, the same number of calls in order.
  std::vector<std::vector<TimedCall>> Processes;
  /// Calls of the empty twin, which show the timer's cost and the machine's
  /// delays.
  std::vector<float> Empty;
};

/// \p Repeats says that the program reads nothing that could make one process's
/// calls differ from another's. Otherwise the log has to show that.
CallTimes summarizeCalls(const CallLog &Log, bool Repeats, double Confidence);

/// Adds that summary, and its warnings, to \p Result.
void addSingleCalls(const CallLog &Log, bool Repeats, double Confidence,
                    BenchmarkResult &Result);

/// Adds percentiles and warnings to \p Result, or an error. \p Benchmark has to
/// time its calls singly.
void timeSingleCalls(const Startable &Benchmark, const Plan &Known,
                     const Settings &S, bool Repeats, ContentionMonitor &Core,
                     const Monitor &Watcher, BenchmarkResult &Result);

} // namespace jitbench

#endif
