// Counts what a benchmark does, in processes of their own that time nothing.

#ifndef JITBENCH_ENGINE_COUNTING_H
#define JITBENCH_ENGINE_COUNTING_H

#include "jitbench/Engine/Launcher.h"
#include <set>

namespace jitbench {

/// These give per-call counts, where they can be had: means over the calls that
/// its survey has chosen. \p CallNs is about what a
/// call takes. \p Missing receives the events that this machine cannot count.
CounterValues countEvents(const Benchmark &S, double CallNs,
                          llvm::ArrayRef<std::string> Names, Launcher &Launch,
                          std::set<std::string> &Missing);
/// "allocations", "bytes" and "peak-bytes".
CounterValues countAllocations(const Benchmark &S, Launcher &Launch);

struct Executed {
  /// "instructions"; and "branches", "loads" and "stores".
  CounterValues Counts, Mix;
  /// The hottest loop within a call, and how often its last jump is reached.
  std::optional<CodeSpan> HotLoop;
  uint64_t Passes = 0;
};
Executed countInstructions(const Benchmark &S, Launcher &Launch);

constexpr char NotCounted[] =
    "not counted, as with Threads(), KeepRunningBatch, a jump out of a signal "
    "handler or calls that are too slow to follow";

/// A count for each call: exact if it is whole.
std::string formatPerCall(double Count);

} // namespace jitbench

#endif
