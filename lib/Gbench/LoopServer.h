// Cuts the iterations of a user's loop into the batches that jitbench asks for.

#ifndef JITBENCH_LIB_GBENCH_LOOPSERVER_H
#define JITBENCH_LIB_GBENCH_LOOPSERVER_H

#include "Barrier.h"
#include "Instance.h"
#include "jitbench/ABI/Hosted.h"
#include <optional>

namespace jitbench {

class LoopServer {
public:
  LoopServer(const hosted::Host &Host, const Instance &Served)
      : Host(Host), Served(Served) {}

  /// Calls the benchmark's function until jitbench has had enough, or it skips.
  void serve();

  benchmark::IterationCount refill(benchmark::State &S,
                                   benchmark::IterationCount Step);
  void startTimer(benchmark::State &S) const;
  void stopTimer(benchmark::State &S) const;

private:
  double cpuNs() const;
  void invoke(benchmark::IterationCount Budget);
  void runThread(benchmark::State &S);
  bool awaitBatch();
  Timing timeReference(const Batch &Work);
  void collect();
  benchmark::IterationCount grant(benchmark::IterationCount Step);
  void publish() const;

  const hosted::Host &Host;
  const Instance &Served;
  std::vector<benchmark::State> States;
  std::optional<Barrier> Meeting;
  std::atomic<bool> Abandoned = false;
  bool Finishing = false, ReadsCpuClock = false, LongPausedSections = false;
  benchmark::IterationCount NextGrant = 0;

  /// The batch in hand: what was asked for, and what has been run of it.
  benchmark::IterationCount Wanted = 0, Done = 0;
  Timing Taken;
  double SetUpNs = 0;
  /// Within this call of the function.
  benchmark::IterationCount Collected = 0;
  double InvokedNs = 0, LeadNs = 0, GrantedNs = 0, LoopNs = 0;
};

using hosted::copyText;

} // namespace jitbench

#endif
