// Finds the benchmarks of built programs.

#ifndef JITBENCH_ENGINE_SELECTING_H
#define JITBENCH_ENGINE_SELECTING_H

#include "jitbench/Engine/Benchmark.h"

namespace jitbench {

/// The filter leaves no benchmark, which in a suite is no error.
struct NothingMatches : llvm::ErrorInfo<NothingMatches, llvm::StringError> {
  using ErrorInfo::ErrorInfo;
  static inline char ID;
};

/// Asks a Google Benchmark program what it registers.
using RegistrationLister =
    llvm::function_ref<llvm::Expected<std::vector<Benchmark>>(
        const BuiltProgram &)>;

/// Those that pass the filter: by benchmark, then by sweep, then by variant.
/// Finding none is an error that says why.
llvm::Expected<std::vector<Benchmark>>
selectBenchmarks(const Programs &All, const Selection &Asked,
                 RegistrationLister Registered);

/// For each of \p All.
std::vector<bool> passFilter(llvm::ArrayRef<Benchmark> All,
                             const Selection &Asked);

/// A note on each function that is no benchmark: why, and what would make it
/// one.
std::vector<std::string> explainOthers(const BuiltProgram &B);

} // namespace jitbench

#endif
