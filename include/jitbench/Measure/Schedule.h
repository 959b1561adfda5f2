// Measures the benchmarks of a run, one after the other, so that none has to
// share the caches.

#ifndef JITBENCH_MEASURE_SCHEDULE_H
#define JITBENCH_MEASURE_SCHEDULE_H

#include "jitbench/Measure/Sampler.h"

namespace jitbench {

/// How long a run of so many benchmarks may wait for a quiet core.
double waitingBudgetNs(const Settings &S, size_t Benchmarks);

/// Asks for each of so many tasks when its turn has come. Gives nothing for one
/// that an interruption left without a result.
std::vector<std::optional<Sampled>>
sampleAll(size_t Count, const std::function<Task(size_t)> &TaskAt,
          ContentionMonitor &Core, const Monitor &Watcher);

/// The result of several processes that were each sampled by themselves.
BenchmarkResult combineRepetitions(std::span<const BenchmarkResult> Each,
                                   const Settings &S);

} // namespace jitbench

#endif
