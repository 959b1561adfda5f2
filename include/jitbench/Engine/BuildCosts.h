// Code size and compile time.

#ifndef JITBENCH_ENGINE_BUILDCOSTS_H
#define JITBENCH_ENGINE_BUILDCOSTS_H

#include "jitbench/Engine/Timing.h"

namespace jitbench {

uint64_t codeBytesOf(const Benchmark &S);

/// Compiles the source of each of \p All several times, as it stands, and gives
/// its result that time and an interval.
void timeCompilations(llvm::ArrayRef<Benchmark> All,
                      llvm::MutableArrayRef<TimedBenchmark> Times,
                      const Builder &Tools, double Confidence);

} // namespace jitbench

#endif
