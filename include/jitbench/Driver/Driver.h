// Carries out a command line.

#ifndef JITBENCH_DRIVER_DRIVER_H
#define JITBENCH_DRIVER_DRIVER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <functional>

namespace jitbench {

enum ExitStatus {
  Measured = 0,
  GateFailed = 1,
  BadInput = 2,
  BenchmarkFailed = 3,
  GateUndecided = 4,
  WasInterrupted = 130
};

struct Surroundings {
  /// The folder that holds bin, libexec and share.
  std::string Prefix;
  std::function<bool()> Interrupted;
};

/// Gives the exit status. An error means BadInput.
llvm::Expected<int> run(llvm::ArrayRef<std::string> Arguments,
                        const Surroundings &Around);

void printError(llvm::Error Problem);
/// Ends the process if the reader has gone.
llvm::Error flushStandardOutput();

} // namespace jitbench

#endif
