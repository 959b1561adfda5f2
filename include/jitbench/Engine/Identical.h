// Spares the timing of benchmarks that every variant compiles alike.

#ifndef JITBENCH_ENGINE_IDENTICAL_H
#define JITBENCH_ENGINE_IDENTICAL_H

#include "jitbench/Core/Run.h"
#include "jitbench/Engine/Benchmark.h"

namespace jitbench {

/// Whether all that \p Asked wants to know is how variants compare.
bool maySkipIdentical(const Request &Asked);

/// Takes such benchmarks out of \p All, and gives their comparisons.
std::vector<Comparison> setIdenticalAside(std::vector<Benchmark> &All,
                                          const Request &Asked,
                                          const Context &Run);

/// The whole results of \p Built, if nothing in it needs timing.
std::optional<RunResults> resultsIfIdentical(const Programs &Built,
                                             const Request &Asked,
                                             const Context &Run);

} // namespace jitbench

#endif
