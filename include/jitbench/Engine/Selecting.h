// Finds the benchmarks of built programs.

#ifndef JITBENCH_ENGINE_SELECTING_H
#define JITBENCH_ENGINE_SELECTING_H

#include "jitbench/Engine/Stages.h"

namespace jitbench {

/// The filter leaves no benchmark, which in a suite is no error.
struct NothingMatches : llvm::ErrorInfo<NothingMatches, llvm::StringError> {
  using ErrorInfo::ErrorInfo;
  static inline char ID;
};

Case caseFor(Benchmark S);

/// Those that pass the filter: by benchmark, then by sweep, then by variant.
/// Finding none is an error that says why.
llvm::Expected<std::vector<Case>>
selectCases(const Programs &All, const Selection &Asked, Host &Where,
            const Lister &List = listBenchmarks);

/// A note on each function that is no benchmark: why, and what would make it
/// one.
std::vector<std::string> explainOthers(const BuiltProgram &B);

} // namespace jitbench

#endif
