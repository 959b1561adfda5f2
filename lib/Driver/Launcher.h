// Gives benchmarks processes to run in.

#ifndef JITBENCH_LIB_DRIVER_LAUNCHER_H
#define JITBENCH_LIB_DRIVER_LAUNCHER_H

#include "Subject.h"
#include "jitbench/JIT/Worker.h"
#include "jitbench/Measure/Paired.h"
#include <deque>

namespace jitbench {

class Launcher {
public:
  Launcher(const Options &Asked, Workshop &Shop) : Asked(Asked), Shop(Shop) {}

  /// Links \p B, unless it was linked this way a moment ago.
  llvm::Expected<std::shared_ptr<Executor>>
  executorFor(const Build &B, const ProcessLayout &Where = {},
              bool CountAllocations = false);
  WorkerOptions optionsFor(const Subject &S, const Executor &Parent);
  /// A failure to start becomes the runner's error.
  std::unique_ptr<Runner> start(Subject &S, const ProcessLayout &Where = {});

  Monitor monitor() const;

  /// The CPU that workers time on, or -1.
  int Cpu = -1;

private:
  struct Linked {
    const Build *From;
    ProcessLayout Where;
    bool CountAllocations;
    std::shared_ptr<Executor> Process;
    /// For a Google Benchmark program; null if it cannot have one.
    std::optional<std::unique_ptr<Worker>> Template;
  };

  Worker *templateFor(const Executor &Parent, WorkerOptions Options);

  const Options &Asked;
  Workshop &Shop;
  std::deque<Linked> Recent;
};

} // namespace jitbench

#endif
