// Runs the built-in Clang. Diagnostics go to standard error, and -mllvm options
// last for the life of the process, so call these in a process of their own.

#ifndef JITBENCH_LIB_FRONTEND_CLANG_H
#define JITBENCH_LIB_FRONTEND_CLANG_H

#include "Cache/Manifest.h"
#include "jitbench/Harness/Unit.h"

namespace jitbench {

using Recorder = llvm::IntrusiveRefCntPtr<RecordingFileSystem>;

bool applyLLVMOptions(const std::vector<std::string> &Options);

/// Compiles or surveys \p Job as if it began with the precompiled \p Header,
/// if any. \p HarnessText gets the harness. It may use so many \p Cores.
Unit runClang(const CompileJob &Job, const Recorder &Files,
              llvm::StringRef Header, std::string &HarnessText, unsigned Cores);

/// Only parses the source, exactly as it stands.
void diagnose(const CompileJob &Job);

/// Precompiles the source as a header; empty on failure.
llvm::SmallVector<char, 0> precompile(const CompileJob &Job,
                                      const Recorder &Files);

} // namespace jitbench

#endif
