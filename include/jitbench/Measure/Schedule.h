// Measures many benchmarks in turns, with few of them alive at once.

#ifndef JITBENCH_MEASURE_SCHEDULE_H
#define JITBENCH_MEASURE_SCHEDULE_H

#include "jitbench/Core/Run.h"
#include "jitbench/Measure/Sampler.h"
#include <memory>

namespace jitbench {

constexpr size_t MaxAlive = 8;
/// No further benchmark starts while those alive hold this much memory.
constexpr uint64_t MaxResidentBytes = 512 << 20;

/// How measuring keeps in touch with its user.
struct Monitor {
  std::function<void(double Fraction)> Progress = [](double) {};
  std::function<bool()> Interrupted = [] { return false; };
  /// A steady clock, which tests replace.
  std::function<double()> NowNs = steadyNowNs;
};

struct Task {
  std::function<std::unique_ptr<Runner>()> Start;
  Settings Experiment;
  Sufficiency Enough;
  /// Receives the figures.
  BenchmarkResult *Result = nullptr;
};

/// Gives the plan that each task ended with, or nothing for a task that an
/// interruption left without a result.
std::vector<std::optional<Plan>> measureInTurns(std::span<const Task> Tasks,
                                                const Monitor &Watcher);

} // namespace jitbench

#endif
