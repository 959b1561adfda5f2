// Runs functions in forked processes, one for each core.

#ifndef JITBENCH_SUPPORT_FORKPOOL_H
#define JITBENCH_SUPPORT_FORKPOOL_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <functional>
#include <optional>
#include <string>

namespace jitbench {

struct ForkResult {
  /// What the function returned; nothing if its process died.
  std::optional<std::string> Value;
  /// What it printed.
  std::string Output;
};

std::vector<ForkResult>
runForked(llvm::ArrayRef<std::function<std::string()>> Tasks,
          llvm::function_ref<bool()> Interrupted);

/// Within a task: gives what it has printed so far, and forgets that.
std::string takeOwnOutput();

} // namespace jitbench

#endif
