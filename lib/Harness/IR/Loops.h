// Writes the harness of one benchmark as IR.

#ifndef JITBENCH_LIB_HARNESS_IR_LOOPS_H
#define JITBENCH_LIB_HARNESS_IR_LOOPS_H

#include "jitbench/Harness/Unit.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Function.h"

namespace jitbench {

/// Each gives the functions that it adds.
llvm::Function *writeCall(llvm::Function &Benchmark,
                          const FoundBenchmark &Found);
/// \p Features are the processor's. Says in \p Found how calls are made.
std::vector<llvm::Function *> writeLoops(llvm::Function &Benchmark,
                                         FoundBenchmark &Found,
                                         llvm::StringMap<bool> Features,
                                         bool Latency);
llvm::Function *writeLocator(llvm::GlobalVariable &Variable,
                             const std::string &Name);

} // namespace jitbench

#endif
