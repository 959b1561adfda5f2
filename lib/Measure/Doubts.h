// The warnings that follow from the samples themselves.

#ifndef JITBENCH_LIB_MEASURE_DOUBTS_H
#define JITBENCH_LIB_MEASURE_DOUBTS_H

#include "jitbench/Core/Result.h"
#include "jitbench/Measure/Probe.h"

namespace jitbench {

/// \p TimerPerCallNs is the timer's part of the raw time of a call.
void addDoubts(BenchmarkResult &Result, const Settings &S, const Plan &Used,
               double TimerPerCallNs);

} // namespace jitbench

#endif
