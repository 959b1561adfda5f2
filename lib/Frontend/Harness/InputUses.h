// Learns from IR what a function does with the inputs that are made up for it.

#ifndef JITBENCH_LIB_FRONTEND_HARNESS_INPUTUSES_H
#define JITBENCH_LIB_FRONTEND_HARNESS_INPUTUSES_H

#include "jitbench/Frontend/Unit.h"

namespace llvm {
class Function;
class Module;
class PassBuilder;
} // namespace llvm

namespace jitbench {

/// \p Call is the harness's function that makes one call, before it has been
/// optimized. Tells lengths, indices and strings from other parameters, gives
/// untyped pointers their elements, and narrows ranges to what is defined.
void learnUses(llvm::Function &Call, FoundBenchmark &B);

/// For each of \p Benchmarks that has made-up inputs.
void learnUses(llvm::Module &M, std::vector<FoundBenchmark> &Benchmarks);
void registerLearnUses(llvm::PassBuilder &Passes,
                       std::vector<FoundBenchmark> &Benchmarks);

} // namespace jitbench

#endif
