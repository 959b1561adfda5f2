// Says where what is timed may not be what the user meant.

#ifndef JITBENCH_ENGINE_HINTS_H
#define JITBENCH_ENGINE_HINTS_H

#include "jitbench/Engine/ComparisonPlan.h"

namespace jitbench {

std::vector<std::string> noteOnSelection(llvm::ArrayRef<Benchmark> All,
                                         llvm::ArrayRef<Pairing> Pairings,
                                         const Selection &Asked);

/// The benchmarking library that \p Source is written for, if jitbench does not
/// run that library's benchmarks.
std::string frameworkOf(llvm::StringRef Source);

/// For a main that does its own timing.
std::optional<Warning> checkWholeProgram(const Benchmark &S);

} // namespace jitbench

#endif
