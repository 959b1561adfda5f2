// Benchmarks whose costs a test dictates, on a machine with a clock of its own.

#ifndef JITBENCH_TEST_UNIT_SCRIPTEDRUNNER_H
#define JITBENCH_TEST_UNIT_SCRIPTEDRUNNER_H

#include "jitbench/Measure/Paired.h"
#include "jitbench/Measure/Sampler.h"
#include <algorithm>
#include <random>

namespace jitbench {

/// Models a core on which the loop's cost hides behind the work's.
struct ScriptedRunner : Runner {
  static constexpr double TimerNs = 30, LoopNs = 2, CycleNs = 0.25,
                          QuietProbeNs = 3000;

  explicit ScriptedRunner(std::function<double()> Cost)
      : CallNs(std::move(Cost)) {}
  explicit ScriptedRunner(double Ns) : CallNs([Ns] { return Ns; }) {}

  std::optional<std::vector<Timing>>
  run(std::span<const Batch> Batches) override {
    if (++Runs > FailAfter)
      return std::nullopt;
    // One draw serves a whole request, so that a script lists samples.
    bool Calls = std::ranges::any_of(
        Batches, [](Batch B) { return B.Kind < Loop::Empty; });
    double Ns = Calls ? CallNs() * (FeelsLoad ? Load() : 1) : 0;
    std::vector<Timing> Timings;
    for (auto [Kind, Iterations, Accounted, CodeCopies] : Batches) {
      Timing T{.Sections = Kind == Loop::Timer ? Iterations : 1.0};
      double Work = Kind == Loop::Empty ? 0
                    : Kind == Loop::Single
                        ? Ns
                        : Ns * CopyCost * callsPerIteration(Kind);
      if (Kind == Loop::Clock) {
        T.Cycles = 300.0 * Iterations;
        T.ProbeNs = QuietProbeNs * Load();
      } else if (Kind != Loop::Timer) {
        T.Ns = Iterations * std::max(LoopNs, Work);
      }
      T.Ns += T.Cycles * CycleNs + T.Sections * TimerNs;
      if (Extra && Kind < Loop::Empty) {
        double ExtraNs = Extra(T.Ns);
        T.Ns += ExtraNs;
        T.Preempted = Accounted && ExtraIsPreemption && ExtraNs > 0;
      }
      T.WallNs = T.Ns;
      T.CpuNs = Accounted ? T.Ns : 0;
      if (Clock)
        *Clock += T.Ns;
      Timings.push_back(T);
    }
    return Timings;
  }
  std::string error() const override { return "scripted failure"; }
  bool hasCopies() const override { return true; }
  uint64_t dataBytes() const override { return Bytes; }
  std::optional<uint64_t> stateHash() override { return Stateful ? Runs : 0; }

  std::function<double()> CallNs;
  /// What an inlined copy costs, over a call by itself.
  double CopyCost = 1;
  /// What rare events add to a batch of some length.
  std::function<double(double)> Extra;
  bool ExtraIsPreemption = false;
  /// How many times slower wide code is at the moment.
  std::function<double()> Load = [] { return 1; };
  bool FeelsLoad = true, Stateful = false;
  size_t Runs = 0, FailAfter = SIZE_MAX;
  uint64_t Bytes = 0;
  double *Clock = nullptr;
};

using Script = std::function<ScriptedRunner(const ProcessLayout &)>;

struct ScriptedMachine {
  double noise(double Spread) {
    return std::lognormal_distribution(0.0, Spread)(Random);
  }
  Monitor monitor() {
    return {.NowNs = [this] { return NowNs; }};
  }
  Startable startable(const Script &Make) {
    return {[this, Make](const ProcessLayout &Where) {
      auto Source = std::make_unique<ScriptedRunner>(Make(Where));
      Source->Clock = &NowNs;
      Source->Load = Load;
      NowNs += StartNs;
      return Source;
    }};
  }
  std::vector<BenchmarkResult> sampleAll(const std::vector<Task> &Tasks) {
    ContentionMonitor Core(monitor(),
                           waitingBudgetNs(Tasks[0].Experiment, Tasks.size()));
    std::vector<BenchmarkResult> Results;
    auto SampleOne = [&](size_t I, const Monitor &Own) {
      return jitbench::sample(Tasks[I], Core, Own);
    };
    for (const auto &Done : jitbench::sampleAll(
             Tasks.size(), SampleOne, Tasks[0].Experiment, Core, monitor()))
      Results.push_back(Done.value_or(Sampled()).Result);
    return Results;
  }
  BenchmarkResult sample(const Script &Make, const Settings &S = {},
                         const Sufficiency &Enough = {}) {
    return sampleAll({{startable(Make), S, Enough}}).front();
  }
  /// Each process starts as a copy of \p Source.
  BenchmarkResult sample(const ScriptedRunner &Source, const Settings &S = {},
                         const Sufficiency &Enough = {}) {
    return sample([&](const ProcessLayout &) { return Source; }, S, Enough);
  }
  std::vector<SideResult> compare(const std::vector<Side> &Group) {
    ContentionMonitor Core(monitor(), 1e9);
    return compareInTurns(Group, {}, Group.size() - 1, Core, monitor())
        ->results();
  }

  std::function<double()> Load = [] { return 1; };
  double NowNs = 0, StartNs = 1e6;
  std::mt19937 Random{7};
};

inline BenchmarkResult sample(const ScriptedRunner &Source,
                              const Settings &S = {},
                              const Sufficiency &Enough = {}) {
  return ScriptedMachine().sample(Source, S, Enough);
}

} // namespace jitbench

#endif
