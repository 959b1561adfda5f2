// A benchmark whose costs a test dictates, on a clock of its own.

#ifndef JITBENCH_TEST_UNIT_SCRIPTEDRUNNER_H
#define JITBENCH_TEST_UNIT_SCRIPTEDRUNNER_H

#include "jitbench/Measure/Sampler.h"
#include <algorithm>

namespace jitbench {

/// Models a core on which the loop's cost hides behind the work's.
struct ScriptedRunner : Runner {
  static constexpr double TimerNs = 30, LoopNs = 2, CycleNs = 0.25;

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
    double Ns = Calls ? CallNs() : 0;
    std::vector<Timing> Timings;
    for (auto [Kind, Iterations] : Batches) {
      Timing T{.Sections = Kind == Loop::Timer ? Iterations : 1.0};
      if (Kind == Loop::Clock)
        T.Cycles = 300.0 * Iterations;
      else if (Kind != Loop::Timer)
        T.Ns = Iterations *
               std::max(LoopNs,
                        Kind == Loop::Empty ? 0 : Ns * callsPerIteration(Kind));
      T.Ns += T.Cycles * CycleNs + T.Sections * TimerNs;
      if (Extra && Kind < Loop::Empty) {
        double ExtraNs = Extra(T.Ns);
        T.Ns += ExtraNs;
        T.Preempted = ExtraIsPreemption && ExtraNs > 0;
      }
      T.WallNs = T.Ns;
      if (Clock)
        *Clock += T.Ns;
      Timings.push_back(T);
    }
    return Timings;
  }
  std::string error() const override { return "scripted failure"; }
  bool hasCopies() const override { return true; }
  uint64_t residentBytes() const override { return Bytes; }

  std::function<double()> CallNs;
  /// What rare events add to a batch of some length.
  std::function<double(double)> Extra;
  bool ExtraIsPreemption = false;
  size_t Runs = 0, FailAfter = SIZE_MAX;
  uint64_t Bytes = 0;
  double *Clock = nullptr;
};

inline BenchmarkResult sample(Runner &Source, const Settings &S,
                              Sufficiency Enough = {}) {
  Sampler Work(Source, S, std::move(Enough));
  while (!Work.done())
    Work.takeTurn();
  BenchmarkResult Result;
  Work.report(Result);
  return Result;
}

} // namespace jitbench

#endif
