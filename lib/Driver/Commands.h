// Measures again whenever a file is saved.

#ifndef JITBENCH_LIB_DRIVER_WATCH_H
#define JITBENCH_LIB_DRIVER_WATCH_H

#include "Build.h"

namespace jitbench {

/// Ends when it is interrupted.
void watch(llvm::ArrayRef<std::string> Inputs, const ArgumentList &CommandLine,
           Workshop &Shop);

} // namespace jitbench

#endif
