// Benchmarks in LLVM IR, whose harness is IR too.

#ifndef JITBENCH_LIB_FRONTEND_HARNESS_IRHARNESS_H
#define JITBENCH_LIB_FRONTEND_HARNESS_IRHARNESS_H

#include "jitbench/Frontend/Unit.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace jitbench {

/// Lists the benchmarks in \p Result, runs Job.Passes, if any, for \p CPU, and
/// gives the module with the harness in it: text for another compiler, and
/// otherwise bitcode.
llvm::Expected<std::string> addHarnessToIR(const CompileJob &Job,
                                           llvm::StringRef CPU,
                                           llvm::ArrayRef<std::string> Features,
                                           Unit &Result);

} // namespace jitbench

#endif
