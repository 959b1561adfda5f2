// What measuring needs from whatever runs a benchmark.

#ifndef JITBENCH_MEASURE_RUNNER_H
#define JITBENCH_MEASURE_RUNNER_H

#include "jitbench/ABI/Batch.h"
#include "jitbench/Core/Result.h"
#include "jitbench/Core/Run.h"
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace jitbench {

/// Functions are placed at this many offsets in a cache line.
constexpr unsigned Offsets = 4;

struct ProcessLayout {
  /// The offset of each function in its cache line.
  unsigned CodeShift = 0;
  /// Unless zero, seeds the gaps between functions.
  uint32_t Scatter = 0;
  /// Padding, in bytes. Unlike the others, these need no link of their own.
  unsigned StackShift = 0, HeapShift = 0;
};

/// Layout \p Number is at offset Number % Offsets, and any Offsets in a row
/// have the heap at each offset too. The code of the first is as a plain link
/// has it, and that of the others repeats after \p MaxLinks.
ProcessLayout layoutFor(size_t Number, uint32_t Seed,
                        size_t MaxLinks = SIZE_MAX);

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

struct Monitor {
  std::function<void(double Fraction)> Progress = [](double) {};
  std::function<bool()> Interrupted = [] { return false; };
  /// A steady clock, which tests replace.
  std::function<double()> NowNs = steadyNowNs;
  /// Moves timing to another CPU of the same kind, if one is free.
  std::function<void()> ChangeCpu = [] {};
};

} // namespace jitbench

#endif
