// Measures the benchmarks of a run, one after the other, so that none has to
// share the caches.

#include "Warnings.h"
#include "jitbench/Measure/Sampler.h"
#include "jitbench/Stats/Summary.h"
#include <array>
#include <random>

namespace jitbench {

double waitingBudgetNs(const Settings &S, size_t Benchmarks) {
  // Contention lasts for seconds, so one benchmark may use up others' shares.
  constexpr size_t MaxShares = 8;
  return S.TimeLimitNs.value_or(1e9) * std::min(Benchmarks, MaxShares);
}

std::vector<std::optional<Sampled>>
sampleAll(size_t Count, const SampleAt &SampleOne, const Settings &S,
          ContentionMonitor &Core, const Monitor &Watcher) {
  std::vector<std::optional<Sampled>> All(Count);
  auto Sample = [&](size_t Index) {
    constexpr double LeastShare = 0.02;
    Core.ensure(LeastShare * waitingBudgetNs(S, 1));
    Monitor Own = Watcher;
    Own.Progress = [&](double Part) {
      Watcher.Progress((Index + Part) / Count);
    };
    return SampleOne(Index, Own);
  };
  for (size_t I = 0; I < Count && !Watcher.Interrupted(); ++I)
    All[I] = Sample(I);

  // A sibling that is busy steadily passes for a narrower core, until it stops.
  for (size_t I = 0; I < Count && !Watcher.Interrupted(); ++I) {
    constexpr double Clearly = 1.07;
    if (!All[I] || Core.isQuiet(All[I]->QuietProbe / Clearly))
      continue;
    std::optional<Sampled> Again = Sample(I);
    if (!Again)
      break;
    std::vector<Measurement> &Earlier = All[I]->Result.Activity,
                             &Later = Again->Result.Activity;
    for (Measurement &M : Earlier)
      M.Purpose = Objective::Contended;
    Later.insert(Later.begin(), Earlier.begin(), Earlier.end());
    All[I] = std::move(Again);
  }
  return All;
}

/// Processes are the independent unit, so the interval comes from their
/// results.
BenchmarkResult combineRepetitions(std::span<const BenchmarkResult> Each,
                                   const Settings &S) {
  BenchmarkResult All = Each.front();
  if (Each.size() == 1)
    return All;
  std::vector<double> Cycles;
  std::map<std::string, std::vector<double>> Counters;
  All.Activity.clear();
  for (const BenchmarkResult &One : Each) {
    if (One.Error)
      return One;
    for (Measurement M : One.Activity) {
      M.Process = All.RepetitionsNs.size();
      All.Activity.push_back(M);
    }
    All.RepetitionsNs.push_back(One.TimeNs);
    All.Repetitions.push_back({"", false, One.TimeNs, One.CpuNs, One.Counters});
    Cycles.push_back(One.Cycles);
    for (const auto &[Name, Value] : One.Counters)
      Counters[Name].push_back(Value);
    // The one that fell short is the one to tell of.
    if (One.Stop != StopReason::Margin && One.Stop != StopReason::Count)
      All.Stop = One.Stop;
    for (const Warning &W : One.Warnings)
      if (!All.warned(W.Kind))
        All.Warnings.push_back(W);
  }
  for (const auto &[Name, Values] : Counters)
    All.Counters[Name] =
        S.Reported == Statistic::Mean ? mean(Values) : median(Values);
  Estimate Time = estimate(All.RepetitionsNs, S.Reported, S.Confidence),
           InCycles = estimate(Cycles, S.Reported, S.Confidence);
  All.CpuNs = All.TimeNs ? All.CpuNs / All.TimeNs * Time.Value : Time.Value;
  All.RawNs = Time.Value + All.Overhead.SubtractedNs;
  All.TimeNs = Time.Value;
  All.IntervalNs = Time.Bounds;
  All.RelativeMargin = Time.relativeMargin();
  All.Cycles = InCycles.Value;
  All.IntervalCycles = InCycles.Bounds;
  addModes(All);
  return All;
}

ProcessLayout layoutFor(size_t Number, uint32_t Seed, size_t MaxLinks) {
  constexpr unsigned Step = 16, Line = Offsets * Step, LinesInPage = 64;
  // Code with less alignment than Step meets the offsets in between.
  constexpr unsigned Stride = 7;
  auto Random = [Seed](size_t Key) {
    std::seed_seq Both{Seed, static_cast<uint32_t>(Key)};
    std::array<uint32_t, 3> Draws;
    Both.generate(Draws.begin(), Draws.end());
    return Draws;
  };
  unsigned Link = Number % MaxLinks;
  unsigned HeapOffset = (Number + Number / Offsets) % Offsets * Step;
  return {Link % Offsets * Step + Link / Offsets * Stride % Step,
          Link ? Random(Link)[0] | 1 : 0,
          Random(Number)[1] % (LinesInPage * Offsets) * Step,
          (1 + Random(Number)[2] % LinesInPage) * Line + HeapOffset};
}

} // namespace jitbench
