// --set: the values that a name takes, and sources rewritten to hold them.

#ifndef JITBENCH_DRIVER_SWEEP_H
#define JITBENCH_DRIVER_SWEEP_H

#include "jitbench/Frontend/Unit.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace jitbench {

/// For all --set options together.
constexpr size_t MaxSweepPoints = 256;

struct Sweep {
  std::string Name;
  std::vector<std::string> Values;
};

struct Assignment {
  std::string Name;
  std::string Value;
};
/// A value for each swept name.
using SweepPoint = std::vector<Assignment>;

/// "N=1,2,5", "N=1..8", "N=0..100+25", "N=8..4096*2" or "T=int,map<int, int>".
llvm::Expected<Sweep> parseSweep(llvm::StringRef Text);

/// Every combination, the last name varying fastest; one point for no sweeps.
llvm::Expected<std::vector<SweepPoint>>
expandSweeps(llvm::ArrayRef<Sweep> Sweeps);

std::string rewrite(std::string Text, std::vector<Settable> Places,
                    const SweepPoint &Point);

/// The size that a value such as "1'000", "1e6" or "1<<20" stands for.
std::optional<double> sizeOf(llvm::StringRef Value);

} // namespace jitbench

#endif
