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
  std::function<Survey(const Benchmark &, SurveyLength)> SurveyCalls =
      [](const Benchmark &, SurveyLength) { return Survey{.Made = true}; };
  std::function<void(llvm::StringRef)> EnterPhase = [](auto) {};
};

struct TimedBenchmark {
  BenchmarkResult Result;
  /// None if an interruption came first.
  std::optional<Plan> Known;
  /// See Sampled for these.
  bool Preliminary = false;
  double FirstCallNs = 0, TrainedCycles = 0;
  uint64_t SurprisedWithin = 0;
  size_t ProfileSamples = 0;

  bool measured() const { return Known && !Result.Error; }
};

/// Surveys and times each of \p All. Those that are to be compared in turns are
/// preliminary.
std::vector<TimedBenchmark> timeEach(llvm::MutableArrayRef<Benchmark> All,
                                     const ComparisonPlan &Planned,
                                     const TimingOptions &Asked,
                                     TimingContext &Machine);

struct Compared {
  /// With what comparing has added: failures, warnings and the final times.
  std::vector<TimedBenchmark> Times;
  /// For each pairing, where one can be had.
  std::vector<std::optional<Comparison>> Ratios;
  std::vector<AnswerCheck> Answers;
};

/// Equal machine code, data and made-up inputs.
bool areIdentical(const Benchmark &A, const Benchmark &B);
/// Why \p Own's time cannot be set against \p Baseline's; empty if it can.
std::string whyIncomparable(const BenchmarkResult &Own,
                            const BenchmarkResult &Baseline);
/// Where \p Machine has no Processes, ratios come from the times alone.
Compared compareAll(llvm::ArrayRef<Benchmark> All,
                    std::vector<TimedBenchmark> Times,
                    llvm::ArrayRef<Pairing> Pairings, const Settings &S,
                    TimingContext &Machine);

/// Both of those, and whatever is then left to time.
Compared timeAll(llvm::MutableArrayRef<Benchmark> All,
                 const ComparisonPlan &Planned, const TimingOptions &Asked,
                 const std::string &RunId, TimingContext &Machine);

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
