// The optimized IR of a benchmark, for --ir.

#ifndef JITBENCH_LIB_FRONTEND_IRLISTING_H
#define JITBENCH_LIB_FRONTEND_IRLISTING_H

#include "jitbench/Harness/Unit.h"

namespace llvm {
class Module;
} // namespace llvm

namespace jitbench {

/// The timing loop and the functions that it reaches, demangled, with the
/// lines of the job's source among their instructions.
std::string listIR(llvm::Module &M, const FoundBenchmark &B,
                   const CompileJob &Job);

} // namespace jitbench

#endif
