// Gives benchmarks processes to run in.

#ifndef JITBENCH_LIB_DRIVER_LAUNCHER_H
#define JITBENCH_LIB_DRIVER_LAUNCHER_H

#include "Subject.h"
#include "jitbench/JIT/Cpu.h"
#include "jitbench/JIT/Worker.h"
#include "jitbench/Measure/Paired.h"
#include <list>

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
  Startable startable(Subject &S);
  /// How many links of its program are worth their cost.
  size_t linksFor(const Subject &S) const;

  Monitor monitor() const;

  /// Where workers time, if that is settled.
  CpuClaim *Claim = nullptr;

private:
  struct Linked {
    const Build *From;
    ProcessLayout Where;
    bool CountAllocations;
    std::shared_ptr<Executor> Process;
    /// For a Google Benchmark program; null if it cannot have one.
    std::optional<std::unique_ptr<Worker>> Template;
  };

  Linked *findLink(const Build &B, const ProcessLayout &Where,
                   bool CountAllocations);
  ExecutorOptions executorOptions(const ProcessLayout &Where,
                                  bool CountAllocations) const;
  void remember(Linked New);
  void prepare(const Subject &S, std::span<const ProcessLayout> Layouts);
  std::unique_ptr<Runner> start(Subject &S, const ProcessLayout &Where);
  Worker *templateFor(const Executor &Parent, WorkerOptions Options);

  const Options &Asked;
  Workshop &Shop;
  /// The one that was used last is at the back.
  std::list<Linked> Recent;
  /// The longest that a Google Benchmark program has spent in its main.
  double TemplateNs = 0;
};

} // namespace jitbench

#endif
