// What measuring needs from whatever runs a benchmark.

#ifndef JITBENCH_MEASURE_RUNNER_H
#define JITBENCH_MEASURE_RUNNER_H

#include "jitbench/ABI/Batch.h"
#include "jitbench/Core/Result.h"
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace jitbench {

class Runner {
public:
  virtual ~Runner() = default;

  /// Times up to MaxBatches batches back to back. Gives nothing if the
  /// benchmark fails, and from then on.
  virtual std::optional<std::vector<Timing>>
  run(std::span<const Batch> Batches) = 0;
  /// Why run() gave nothing.
  virtual std::string error() const = 0;
  /// Whether Loop::Few and Loop::Many can be run. Valid after the first run().
  virtual bool hasCopies() const = 0;
  /// Another benchmark is about to be timed: stay out of its way.
  virtual void endTurn() {}
  /// Nothing more will be run. Destruction waits for what this begins.
  virtual void beginExit() {}
  /// About how much data the program holds.
  virtual uint64_t dataBytes() const { return 0; }
  /// Of all that a call could leave for the next one. Nothing if that cannot be
  /// known, as for a program that reads a clock.
  virtual std::optional<uint64_t> stateHash() { return std::nullopt; }
  /// Where calls are timed singly, the times of those in the last batch.
  virtual std::vector<float> callTimes() const { return {}; }

  /// Measuring is over: add what only the benchmark itself knows.
  virtual void conclude(BenchmarkResult &) {}
};

} // namespace jitbench

#endif
