// Times benchmarks, by themselves and against each other, and decides gates.

#ifndef JITBENCH_ENGINE_TIMING_H
#define JITBENCH_ENGINE_TIMING_H

#include "jitbench/Engine/ComparisonPlan.h"
#include "jitbench/Measure/Sampler.h"

namespace jitbench {

/// What timing needs of the machine. Tests script it.
struct TimingContext {
  std::function<Startable(const Benchmark &)> Processes;
  Monitor Watcher;
  ContentionMonitor Core;
};

struct TimedBenchmark {
  BenchmarkResult Result;
  /// None if an interruption came first.
  std::optional<Plan> Known;
  /// Whether its time is over several layouts, as a ratio is.
  bool Replicated = false;
  size_t ProfileSamples = 0;

  bool measured() const { return Known && !Result.Error; }
};

/// Gives one for each of \p All.
std::vector<TimedBenchmark> timeEach(llvm::ArrayRef<Benchmark> All,
                                     const ComparisonPlan &Planned,
                                     const TimingOptions &Asked,
                                     TimingContext &Machine);

struct Compared {
  /// With what comparing has added: failures, warnings and better times.
  std::vector<TimedBenchmark> Times;
  /// For each pairing, where one can be had.
  std::vector<std::optional<Comparison>> Ratios;
  std::vector<AnswerCheck> Answers;
};

/// Equal machine code, data and made-up inputs.
bool areIdentical(const Benchmark &A, const Benchmark &B);
/// Where \p Machine has no Processes, ratios come from the times alone.
Compared compareAll(llvm::ArrayRef<Benchmark> All,
                    std::vector<TimedBenchmark> Times,
                    llvm::ArrayRef<Pairing> Pairings, const Settings &S,
                    TimingContext &Machine);

/// Lets a benchmark be sampled until the limits set on it are decided.
Sufficiency sufficiencyFor(size_t Index, llvm::ArrayRef<Check> Checks,
                           const Benchmark &S);
/// The counter that a gate on \p What reads.
CounterId counterFor(Quantity What);
std::vector<GateResult> decideGates(const ComparisonPlan &Planned,
                                    const Compared &Found);

/// The complexity of each numeric sweep.
std::vector<Scaling> findScalings(llvm::ArrayRef<BenchmarkResult> Results);

} // namespace jitbench

#endif
