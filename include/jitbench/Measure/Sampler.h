// Takes benchmarks from calibration to their results.

#ifndef JITBENCH_MEASURE_SAMPLER_H
#define JITBENCH_MEASURE_SAMPLER_H

#include "jitbench/Measure/Contention.h"
#include "jitbench/Measure/Runner.h"
#include <memory>

namespace jitbench {

/// Says whether a result settles every question that was asked of it.
using Sufficiency = std::function<bool(const BenchmarkResult &)>;

/// Links are kept for all benchmarks of a program, which bounds their number.
constexpr size_t MaxLinks = 16;

/// A benchmark that can be started any number of times.
struct Startable {
  std::function<std::unique_ptr<Runner>(const ProcessLayout &)> Start;
  /// Does what Start would have to, and other benchmarks can use too. No
  /// benchmark is charged for it.
  std::function<void(std::span<const ProcessLayout>)> Prepare = [](auto) {};
  /// How many links of its program are worth their cost.
  size_t Links = MaxLinks;
};

struct Task {
  Startable Benchmark;
  Settings Experiment;
  /// Sampling goes on past the margin for as long as this refuses.
  Sufficiency Enough;
  /// If set, there is one process, with the layout of this number.
  std::optional<size_t> OnlyLayout;
  /// What is known of it beforehand.
  BenchmarkResult Blank;
  /// See Plan. A copy's turn has so many branches that could be learned.
  uint64_t Period = 1, CallsPerCopy = 1, Learned = 0;
  /// A comparison is to take the samples, so only find the plan.
  bool Compared = false;
};

struct Sampled {
  /// With the figures, activity and warnings, or the error.
  BenchmarkResult Result;
  Plan Used;
  /// Whether the figures are only a first look, for a comparison to replace.
  bool Preliminary = false;
  /// The slowest probe that passed for quiet.
  double QuietProbe = 0;
  /// The quickest first call of a process, and a call with its branches
  /// learned.
  double FirstCallNs = 0, TrainedCycles = 0;
  /// Unless zero, the first process made so many calls, and in them failed,
  /// paused or fell to a far lower level.
  uint64_t SurprisedWithin = 0;
};

/// Gives nothing if it is interrupted before the first sample.
std::optional<Sampled> sample(const Task &Work, ContentionMonitor &Core,
                              const Monitor &Watcher);

/// Each request that calls \p Benchmark goes to a new process, which first
/// makes so many \p Skipped calls.
Startable renewing(Startable Benchmark, uint64_t Skipped);

/// How long a run of so many benchmarks may wait for a quiet core.
double waitingBudgetNs(const Settings &S, size_t Benchmarks);

/// Samples the task that has some index, and tells the monitor of its progress.
using SampleAt = std::function<std::optional<Sampled>(size_t, const Monitor &)>;

/// Gives each of so many tasks its turn. Gives nothing for one that an
/// interruption left without a result.
std::vector<std::optional<Sampled>>
sampleAll(size_t Count, const SampleAt &SampleOne, const Settings &S,
          ContentionMonitor &Core, const Monitor &Watcher);

/// The result of several processes that were each sampled by themselves.
BenchmarkResult combineRepetitions(std::span<const BenchmarkResult> Each,
                                   const Settings &S);

} // namespace jitbench

#endif
