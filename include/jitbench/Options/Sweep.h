// --set: the values that a name takes.

#ifndef JITBENCH_OPTIONS_SWEEP_H
#define JITBENCH_OPTIONS_SWEEP_H

#include "jitbench/Core/BenchmarkId.h"
#include "jitbench/Support/Sizes.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace jitbench {

/// For all --set options together.
constexpr size_t MaxSweepPoints = 256;

struct Sweep {
  std::string Name;
  std::vector<std::string> Values;
};

/// "N=1,2,5", "N=1..8", "N=0..100+25", "N=8..4096*2" or "T=int,map<int, int>".
llvm::Expected<Sweep> parseSweep(llvm::StringRef Text);

/// Every combination, the last name varying fastest; one point for no sweeps.
llvm::Expected<std::vector<SweepPoint>>
expandSweeps(llvm::ArrayRef<Sweep> Sweeps);

/// Nothing for a value that is no whole number, or too large to be exact.
std::optional<int64_t> wholeNumber(llvm::StringRef Value);
} // namespace jitbench

#endif
