// A process that counts or samples a benchmark, and times nothing.

#ifndef JITBENCH_LIB_ENGINE_OBSERVER_H
#define JITBENCH_LIB_ENGINE_OBSERVER_H

#include "jitbench/Engine/Launcher.h"
#include "jitbench/Support/Subprocess.h"

namespace jitbench {

class Observer {
public:
  using Counts = std::array<uint64_t, protocol::MaxCounts>;

  Observer(const Benchmark &S, Launcher &Launch, protocol::Observation What,
           std::vector<protocol::Event> Wanted = {});

  /// Zeros once the benchmark has failed.
  Counts count(Loop Kind, uint64_t Calls);

  /// It receives the blocks or the samples of each count.
  MemoryFile Report;
  std::shared_ptr<Executor> Parent;
  std::optional<Worker> Process;
  bool Failed = false;
  /// Of the last count.
  Timing Last;
};

} // namespace jitbench

#endif
