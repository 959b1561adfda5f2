// Runs functions in forked processes, one for each core.

#ifndef JITBENCH_SUPPORT_FORKPOOL_H
#define JITBENCH_SUPPORT_FORKPOOL_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <functional>
#include <list>
#include <optional>
#include <string>

namespace jitbench {

struct ForkResult {
  /// What the function returned; nothing if its process died.
  std::optional<std::string> Value;
  /// What it printed.
  std::string Output;
};

/// \p Meanwhile runs in this process, once the last task has started.
std::vector<ForkResult>
runForked(llvm::ArrayRef<std::function<std::string()>> Tasks,
          llvm::function_ref<bool()> Interrupted,
          llvm::function_ref<void()> Meanwhile = {});

/// The last task's process takes a few milliseconds more to give up its memory.
void awaitEndingTask();

/// Within a task: what it has printed so far.
std::string ownOutput();
/// Gives that, and forgets it.
std::string takeOwnOutput();

/// For a task that fills its heap once, as a compiler does. A fault for each
/// small page would take about a twentieth of its time.
void growHeapInHugePages();

struct ForkedChild;

/// Lets a task go on in several processes from where it is.
class ProcessCopies {
public:
  ProcessCopies();
  ~ProcessCopies();

  /// Returns in \p Count processes, with the number of each. The task's own is
  /// zero, and the others start with what it has printed.
  unsigned start(unsigned Count);
  bool started() const { return Started; }
  /// Ends a copy with \p Value. In the task's own process, waits for all.
  std::vector<ForkResult> finish(llvm::StringRef Value);

private:
  std::list<ForkedChild> Children;
  bool Started = false;
};

} // namespace jitbench

#endif
