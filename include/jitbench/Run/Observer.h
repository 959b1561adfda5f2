// A process that counts or samples a benchmark, and times nothing.

#ifndef JITBENCH_RUN_OBSERVER_H
#define JITBENCH_RUN_OBSERVER_H

#include "jitbench/ABI/Blocks.h"
#include "jitbench/Analysis/Predictor.h"
#include "jitbench/Run/Host.h"

namespace jitbench {

/// What Loop::Report gives.
struct BlockListing {
  std::vector<Block> Blocks;
  /// The index and the bytes of each block that ran.
  std::vector<std::pair<size_t, std::string>> Code;
  /// Indices, in the order in which the blocks ran.
  std::vector<uint32_t> Trace;
  std::vector<Access> Missed;

  /// \p Places receives the index in the trace of each.
  std::vector<Decision> decisions(std::vector<size_t> *Places = nullptr) const;
};

class Observer {
public:
  static constexpr double CountingSlowdown = 20;

  /// It may take so many times the usual timeout. See values::Plan for \p
  /// LimitUs.
  Observer(const Benchmark &S, Host &Where, protocol::Observation What,
           std::vector<protocol::Event> Wanted = {}, double TimeoutShare = 1,
           uint64_t LimitUs = 0);

  /// Nothing once the benchmark has failed.
  std::vector<Timing> run(llvm::ArrayRef<Batch> Batches);
  /// Zeros once the benchmark has failed.
  Counts count(Loop Kind, uint64_t Calls);
  /// Where it counts blocks: those of a batch of the last run, and all since
  /// the last listing.
  Steps steps(size_t Index) const;
  BlockListing listBlocks();

  std::unique_ptr<Process> Running = std::make_unique<Process>();
  bool Failed = false;
  /// For count().
  uint32_t CodeCopies = 0;
  /// Of the last count.
  Timing Last;
};

} // namespace jitbench

#endif
