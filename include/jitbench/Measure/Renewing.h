// For calls that can only be made again in a new process.

#ifndef JITBENCH_MEASURE_RENEWING_H
#define JITBENCH_MEASURE_RENEWING_H

#include "jitbench/Measure/Sampler.h"

namespace jitbench {

/// Each request that calls \p Benchmark goes to a new process, which first
/// makes so many \p Skipped calls.
Startable renewing(Startable Benchmark, uint64_t Skipped);

} // namespace jitbench

#endif
