// Costs that only some calls pay: finding them, and sampling them whole.

#include "jitbench/Stats/RareCosts.h"
#include "ScriptedRunner.h"
#include "jitbench/Measure/Sampler.h"
#include <bit>
#include <gtest/gtest.h>

using namespace jitbench;

static std::optional<RareCost> findIn(size_t Steps,
                                      const std::function<double(size_t)> &At) {
  std::vector<double> Costs(Steps);
  for (size_t I = 0; I < Steps; ++I)
    Costs[I] = At(I);
  return findRareCost(Costs, 0.1);
}

TEST(RareCosts, FindsAnyPeriodAtAnyPhase) {
  std::mt19937 Random(1);
  for (int Run = 0; Run < 200; ++Run) {
    size_t Period = 2 + Random() % 300, Phase = Random() % Period;
    double Extra = Period * (5.0 + Random() % 500);
    std::optional<RareCost> Found = findIn(1000, [&](size_t I) {
      return 100 + Random() % 3 + (I % Period == Phase ? Extra + 20 : 0);
    });
    ASSERT_TRUE(Found) << Period;
    EXPECT_EQ(Found->Kind, RareCost::Periodic);
    EXPECT_EQ(Found->Steps, Period);
  }
}

TEST(RareCosts, TakesTheLongerOfTwoPeriodsAndCheapCallsToo) {
  EXPECT_EQ(findIn(1000,
                   [](size_t I) {
                     return 100 + (I % 10 == 9) * 100 + (I % 200 == 199) * 5000;
                   })
                ->Steps,
            200);
  EXPECT_EQ(findIn(100, [](size_t I) { return I % 5 ? 100 : 1; })->Steps, 5);
}

TEST(RareCosts, AveragesOverManyThatComeAtRandom) {
  std::mt19937 Random(1);
  std::optional<RareCost> Found =
      findIn(5000, [&](size_t) { return Random() % 50 ? 100 : 5000; });
  EXPECT_EQ(Found->Kind, RareCost::Irregular);
  EXPECT_GT(Found->Steps, 10 * 50);
}

TEST(RareCosts, EndsAGrowingOneBeforeItsLastStep) {
  std::optional<RareCost> Found = findIn(1500, [](size_t I) {
    return 100 + (std::has_single_bit(I) ? 50 * I : 0);
  });
  EXPECT_EQ(Found->Kind, RareCost::Growing);
  EXPECT_EQ(Found->Steps, 1024);
}

TEST(RareCosts, FindsNoneInALevelThatMovesOrACostThatCameOnce) {
  EXPECT_FALSE(findIn(1000, [](size_t I) { return 100 + I % 3; }));
  EXPECT_FALSE(findIn(1000, [](size_t I) { return 100 + I; }));
  EXPECT_FALSE(findIn(1000, [](size_t I) { return I < 300 ? 600 : 100; }));
  EXPECT_FALSE(findIn(1000, [](size_t I) { return I == 50 ? 1e5 : 100; }));
  EXPECT_FALSE(findIn(1000, [](size_t I) { return I % 100 ? 100 : 120; }));
}

namespace {
/// The cost of each call follows from its number.
struct CountingRunner : ScriptedRunner {
  explicit CountingRunner(std::function<double(uint64_t)> NsUpTo)
      : ScriptedRunner(100), NsUpTo(std::move(NsUpTo)) {
    Stateful = true;
  }
  std::optional<std::vector<Timing>>
  run(std::span<const Batch> Batches) override {
    auto Timings = ScriptedRunner::run(Batches);
    for (size_t I = 0; I < Batches.size(); ++I) {
      if (Batches[I].Kind >= Loop::Empty)
        continue;
      double BeforeNs = NsUpTo(Calls);
      Calls += Batches[I].Iterations * callsPerIteration(Batches[I].Kind);
      for (double Timing::*Figure :
           {&Timing::Ns, &Timing::WallNs, &Timing::CpuNs})
        (*Timings)[I].*Figure += NsUpTo(Calls) - BeforeNs;
    }
    return Timings;
  }

  /// What so many calls take in all, beyond 100 ns each.
  std::function<double(uint64_t)> NsUpTo;
  uint64_t Calls = 0;
};
} // namespace

static Startable counting(const std::function<double(uint64_t)> &NsUpTo) {
  return {[=](const ProcessLayout &) {
    return std::make_unique<CountingRunner>(NsUpTo);
  }};
}

TEST(RareCosts, AreInTheTimeUnderEveryPreset) {
  static constexpr uint64_t Period = 100'003;
  Startable Flushes =
      counting([](uint64_t Calls) { return 150.0 * (Calls - Calls % Period); });
  for (Experiment Preset :
       {Experiment::Auto, Experiment::Timeit, Experiment::Perftest}) {
    BenchmarkResult R =
        ScriptedMachine().sampleAll({{.Benchmark = Flushes,
                                      .Experiment = presetSettings(Preset),
                                      .Period = Period}})[0];
    EXPECT_NEAR(R.TimeNs, 250, 3);
    EXPECT_EQ(R.Iterations % Period, 0U);
  }
}

TEST(RareCosts, EachSampleOfAGrowingOneHasANewProcess) {
  // Each element is copied when their number passes a power of two.
  Startable Doubles = counting([](uint64_t Calls) {
    return Calls < 2 ? 0 : 300.0 * (std::bit_ceil(Calls) - 1);
  });
  BenchmarkResult R = ScriptedMachine().sampleAll(
      {{renewing(Doubles, 1), {.Warmups = 0, .FixedCalls = 4095}}})[0];
  for (double Ns : R.samples())
    EXPECT_NEAR(Ns, 400, 1);
  EXPECT_GE(R.samples().size(), Offsets);
}
