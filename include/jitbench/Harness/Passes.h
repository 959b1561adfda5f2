// What the built-in compiler's pipeline does for a harness.

#ifndef JITBENCH_HARNESS_PASSES_H
#define JITBENCH_HARNESS_PASSES_H

#include "jitbench/Harness/Unit.h"

namespace llvm {
class Module;
class PassBuilder;
} // namespace llvm

namespace jitbench {

/// The inputs of \p Benchmarks are fitted to their code meanwhile.
void registerPasses(llvm::PassBuilder &Passes, const CompileJob &Job,
                    std::vector<FoundBenchmark> &Benchmarks);
/// That step by itself; see Inputs/Uses.h.
void learnUses(llvm::Module &M, std::vector<FoundBenchmark> &Benchmarks);

} // namespace jitbench

#endif
