#include "ScriptedRunner.h"
#include "jitbench/Stats/Summary.h"
#include <gtest/gtest.h>

using namespace jitbench;

static std::function<double()> noisy(double Ns, double Spread) {
  return [=, Random = std::make_shared<std::mt19937>(1)] {
    return Ns * std::uniform_real_distribution(1 - Spread, 1 + Spread)(*Random);
  };
}

/// Calibration and warm-up see the first of \p Seconds; the samples see them
/// all.
static BenchmarkResult replay(const std::vector<double> &Seconds,
                              const Settings &S) {
  size_t Draws = 0, Before = SIZE_MAX;
  ScriptedRunner Source([&] {
    return 1e9 * Seconds.at(++Draws <= Before ? 0 : Draws - Before - 1);
  });
  sample(Source, S);
  Before = std::exchange(Draws, 0) - S.MinSamples;
  return sample(Source, S);
}

TEST(Sampler, StopsThePublishedRunsAtFourSamples) {
  Settings S = presetSettings(Experiment::Perftest);
  BenchmarkResult First = replay({0.016733, 0.016654, 0.016602, 0.017102}, S);
  EXPECT_EQ(First.Stop, StopReason::Margin);
  EXPECT_EQ(First.Activity.size(), 5U + 4);
  EXPECT_NEAR(First.RelativeMargin, 0.0214415, 1e-5);

  S.Margin = 0.10;
  S.Confidence = 0.90;
  BenchmarkResult Second = replay({0.016672, 0.017231, 0.017646, 0.016836}, S);
  EXPECT_EQ(Second.samples().size(), 4U);
  EXPECT_NEAR(Second.RelativeMargin, 0.0299509, 1e-5);
}

TEST(Sampler, PerftestStopsAtTheFirstCountThatMeetsTheMargin) {
  ScriptedRunner Source(noisy(2e6, 0.3));
  std::vector<double> Times =
      sample(Source, presetSettings(Experiment::Perftest)).samples();
  ASSERT_GT(Times.size(), 4U);
  for (size_t Count = 4; Count <= Times.size(); ++Count)
    EXPECT_EQ(estimate({Times.data(), Count}, Statistic::Mean, 0.95)
                      .relativeMargin() <= 0.05,
              Count == Times.size());
}

TEST(Sampler, KeepsItsDataAndWarnsAtTheCap) {
  Settings S = presetSettings(Experiment::Perftest);
  S.Margin = 1e-4;
  ScriptedRunner Source(noisy(2e6, 0.1));
  BenchmarkResult R = sample(Source, S);
  EXPECT_EQ(R.Stop, StopReason::MaxSamples);
  EXPECT_EQ(R.samples().size(), 256U);
  EXPECT_TRUE(R.warned(WarningKind::Unconverged));
}

TEST(Sampler, TimeitTakesElevenSamplesOrWhatFitsFifteenSeconds) {
  for (auto [Ns, Count] :
       {std::pair(500.0, 11U), std::pair(2e9, 7U), std::pair(60e9, 3U)}) {
    ScriptedRunner Source(Ns);
    BenchmarkResult R = sample(Source, presetSettings(Experiment::Timeit));
    EXPECT_EQ(R.samples().size(), Count);
    EXPECT_EQ(R.Stop, Count == 11 ? StopReason::Count : StopReason::TimeLimit);
    EXPECT_GE(R.Iterations * R.RawNs, 1e6);
  }
}

TEST(Sampler, RunsOutOfTimeOnNoise) {
  BenchmarkResult R = sample(ScriptedRunner(noisy(5e6, 0.8)));
  EXPECT_EQ(R.Stop, StopReason::TimeLimit);
  EXPECT_TRUE(R.warned(WarningKind::Unconverged));
  EXPECT_TRUE(R.warned(WarningKind::Noisy));
}

/// The headline figure. Each process has a speed of its own, samples vary, and
/// a timer's interrupt comes every millisecond.
TEST(Sampler, ReadsChainsWithinThreePercentOrAFractionOfACycle) {
  ScriptedMachine Machine;
  for (int Run = 0; Run < 20; ++Run)
    for (double Cycles : {0, 1, 2, 3, 6, 12, 30, 300}) {
      BenchmarkResult R = Machine.sample([&](const ProcessLayout &) {
        ScriptedRunner Source([&, Own = Cycles * Machine.noise(0.003)] {
          return Own * ScriptedRunner::CycleNs * Machine.noise(0.005);
        });
        Source.Extra = [&](double Ns) {
          return Machine.Random() % 1'000'000 < Ns ? 5e3 : 0;
        };
        return Source;
      });
      EXPECT_NEAR(R.Cycles, Cycles, std::max(0.03 * Cycles, 0.15));
    }
}

TEST(Sampler, StaysWithinALoopOfOneCopy) {
  for (double Ns : {1.0, 2.0, 3.0, 20.0})
    for (double CopyCost : {0.1, 0.5, 0.9, 1.0, 1.05, 2.5, 8.0}) {
      ScriptedRunner Source(Ns);
      Source.CopyCost = CopyCost;
      double Single = std::max(Ns, ScriptedRunner::LoopNs),
             Found = sample(Source).TimeNs;
      EXPECT_LE(Found, Single + 1e-3) << Ns << " " << CopyCost;
      EXPECT_GE(Found, Single - ScriptedRunner::LoopNs - 1e-3);
      if (CopyCost == 1)
        EXPECT_NEAR(Found, Ns, 0.01);
    }
}

TEST(Sampler, RemovesOnlyTheOverheadThatWasPaid) {
  Settings S;
  ScriptedRunner Source(3);
  BenchmarkResult Marginal = sample(Source, S);
  EXPECT_NEAR(Marginal.Cycles, 12, 0.01);
  EXPECT_NEAR(Marginal.Overhead.TimerNs, 30, 0.01);
  EXPECT_NEAR(Marginal.Overhead.EmptyNs, 2, 0.01);
  EXPECT_TRUE(Marginal.Warnings.empty());

  S.Method = Compensation::Subtract;
  BenchmarkResult Literal = sample(Source, S);
  EXPECT_NEAR(Literal.TimeNs, 1, 0.01);
  EXPECT_TRUE(Literal.warned(WarningKind::TooFast));

  S.Method = Compensation::None;
  BenchmarkResult Raw = sample(Source, S);
  EXPECT_EQ(Raw.TimeNs, Raw.RawNs);
  EXPECT_GT(Raw.TimeNs, 3);
}

TEST(Sampler, AnInterruptNeverMakesASampleShorter) {
  ScriptedRunner Source(10);
  Source.Extra = [Batches = 0](double) mutable {
    return ++Batches % 7 ? 0 : 1e5;
  };
  EXPECT_NEAR(sample(Source, {.Reported = Statistic::Min}).TimeNs, 10, 0.2);
}

TEST(Sampler, CountsARecurringCostButNotPreemption) {
  for (auto [Preemption, Expected] : {std::pair(false, 120), {true, 100}}) {
    ScriptedRunner Source(100);
    Source.Stateful = true;
    Source.ExtraIsPreemption = Preemption;
    Source.Extra = [Phase = 0.0](double Ns) mutable {
      Phase += Ns / 500e3;
      return 100e3 * std::trunc(std::exchange(Phase, std::fmod(Phase, 1)));
    };
    EXPECT_NEAR(sample(Source, Settings()).TimeNs, Expected, 3);
  }
}

TEST(Sampler, MeetsItsMarginAtZero) {
  ScriptedRunner Source(0);
  BenchmarkResult R = sample(Source, {});
  EXPECT_EQ(R.TimeNs, 0);
  EXPECT_EQ(R.Stop, StopReason::Margin);
}

TEST(Sampler, IgnoresASlowFirstCall) {
  ScriptedRunner Source([First = true]() mutable {
    return std::exchange(First, false) ? 2e8 : 100;
  });
  BenchmarkResult R = sample(Source, {});
  EXPECT_NEAR(R.TimeNs, 100, 0.1);
  EXPECT_GT(R.Iterations, 1000U);
}

TEST(Sampler, ReportsAFailureAtAnyPoint) {
  for (size_t After : {0, 1, 2, 5, 15}) {
    ScriptedRunner Source(1000);
    Source.FailAfter = After;
    EXPECT_EQ(sample(Source).Error, "scripted failure");
  }
}

TEST(Schedule, NeverHasTwoBenchmarksAlive) {
  ScriptedMachine Machine;
  auto Token = std::make_shared<int>();
  long Most = 0;
  Task Counted{Machine.startable([&](const ProcessLayout &) {
    // A process runs none of the program before its first batch.
    return ScriptedRunner([Token, &Most] {
      Most = std::max(Most, Token.use_count() - 1);
      return 1000;
    });
  })};
  for (const BenchmarkResult &R : Machine.sampleAll({10, Counted}))
    EXPECT_NEAR(R.TimeNs, 1000, 1);
  EXPECT_EQ(Most, 1);
}

TEST(Schedule, RepetitionsAllHaveASay) {
  std::vector<BenchmarkResult> Each(3, sample(ScriptedRunner(100)));
  Each[0].Counters["items"] = 1;
  Each[1].Counters["items"] = 2;
  Each[2].Counters["items"] = 9;
  Each[1].Stop = StopReason::TimeLimit;
  BenchmarkResult All = combineRepetitions(Each, {});
  EXPECT_EQ(All.Counters["items"], 2);
  EXPECT_EQ(All.Stop, StopReason::TimeLimit);
  EXPECT_EQ(All.Activity.back().Process, 2U);
}
