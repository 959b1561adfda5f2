// The warnings that follow from the samples themselves.

#ifndef JITBENCH_LIB_MEASURE_WARNINGS_H
#define JITBENCH_LIB_MEASURE_WARNINGS_H

#include "jitbench/Core/Result.h"
#include "jitbench/Measure/BatchTimer.h"

namespace jitbench {

/// \p TimerPerCallNs is the timer's part of the raw time of a call.
void addWarnings(BenchmarkResult &Result, const Settings &S, const Plan &Used,
                 double TimerPerCallNs);

} // namespace jitbench

#endif
