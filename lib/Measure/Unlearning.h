// How many copies of the code it takes to keep a predictor from learning.

#ifndef JITBENCH_LIB_MEASURE_UNLEARNING_H
#define JITBENCH_LIB_MEASURE_UNLEARNING_H

#include "jitbench/Measure/BatchTimer.h"

namespace jitbench {

/// Leaves a calibrated \p Timer with as few copies as it takes for the time to
/// level off, where each turn of a copy has so many \p Branches to learn. Gives
/// the cycles of a call with none, or nothing if the benchmark has failed.
std::optional<double> chooseCodeCopies(BatchTimer &Timer, uint64_t Branches);

} // namespace jitbench

#endif
