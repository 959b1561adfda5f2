// Benchmarks in LLVM IR, whose harness is IR too.

#ifndef JITBENCH_HARNESS_IR_H
#define JITBENCH_HARNESS_IR_H

#include "jitbench/Harness/Unit.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace jitbench {

/// Has the opt of a job's own compiler run a pipeline, and gives text.
using OptRunner = llvm::Expected<std::string>(
    const CompileJob &Job, llvm::StringRef Module, llvm::StringRef Pipeline,
    llvm::ArrayRef<std::string> ForTarget);

/// Lists the benchmarks in \p Result, runs Job.Passes, if any, for \p CPU, and
/// gives the module with the harness in it: text for another compiler, and
/// otherwise bitcode.
llvm::Expected<std::string> addHarnessToIR(const CompileJob &Job,
                                           llvm::StringRef CPU,
                                           llvm::ArrayRef<std::string> Features,
                                           OptRunner &RunOpt, Unit &Result);

} // namespace jitbench

#endif
