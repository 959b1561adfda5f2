#include "ScriptedRunner.h"
#include <gtest/gtest.h>

using namespace jitbench;

/// A sibling thread is busy for the first \p BusyNs of each \p PeriodNs.
static void share(ScriptedMachine &Machine, double BusyNs, double PeriodNs) {
  Machine.Load = [=, &Machine] {
    return std::fmod(Machine.NowNs, PeriodNs) < BusyNs
               ? 1.8 * Machine.noise(0.1)
               : Machine.noise(0.001);
  };
}

static size_t countOf(const BenchmarkResult &R, Objective Purpose) {
  return std::ranges::count(R.Activity, Purpose, &Measurement::Purpose);
}

TEST(Contention, LeavesOutAndMarksWhatWasShared) {
  for (double PeriodNs : {5e6, 50e6, 500e6}) {
    ScriptedMachine Machine;
    share(Machine, 0.7 * PeriodNs, PeriodNs);
    BenchmarkResult R = Machine.sample(ScriptedRunner(100));
    EXPECT_NEAR(R.TimeNs, 100, 1) << PeriodNs;
    EXPECT_TRUE(R.Warnings.empty());
    EXPECT_GT(countOf(R, Objective::Contended), 0U);
  }
}

TEST(Contention, WaitsABoundedTimeAndSaysSo) {
  ScriptedMachine Machine;
  share(Machine, 1, 1);
  BenchmarkResult R = Machine.sample(ScriptedRunner(100));
  EXPECT_TRUE(R.warned(WarningKind::Contended));
  EXPECT_NEAR(R.TimeNs, 180, 20);
  EXPECT_LT(Machine.NowNs, 1.2e9);
}

TEST(Contention, DoesNotDelayCodeThatCannotFeelIt) {
  ScriptedMachine Machine;
  share(Machine, 1, 1);
  ScriptedRunner Chain(100);
  Chain.FeelsLoad = false;
  BenchmarkResult R = Machine.sample(Chain);
  EXPECT_NEAR(R.TimeNs, 100, 0.1);
  EXPECT_TRUE(R.Warnings.empty());
  EXPECT_LT(Machine.NowNs, 30e6);
}

TEST(Contention, IsNotFooledByAnEvenSlowdown) {
  ScriptedMachine Machine;
  share(Machine, 200e6, 400e6);
  ScriptedRunner Source([&] {
    return (Machine.NowNs < 200e6 ? 113 : 100) * Machine.noise(0.006);
  });
  Source.FeelsLoad = false;
  EXPECT_NEAR(Machine.sample(Source).TimeNs, 100, 1);
}

TEST(Contention, MeasuresAgainWhatASteadySiblingSlowed) {
  ScriptedMachine Machine;
  Machine.Load = [&] { return Machine.NowNs < 25e6 ? 2 : 1; };
  Task Plain{Machine.startable(
      [](const ProcessLayout &) { return ScriptedRunner(100); })};
  for (const BenchmarkResult &R : Machine.sampleAll({5, Plain}))
    EXPECT_NEAR(R.TimeNs, 100, 1);
}

TEST(Contention, LeavesThePresetsAlone) {
  for (Experiment Preset : {Experiment::Timeit, Experiment::Perftest}) {
    ScriptedMachine Machine;
    share(Machine, 4e6, 8e6);
    BenchmarkResult R =
        Machine.sample(ScriptedRunner(100), presetSettings(Preset));
    EXPECT_EQ(countOf(R, Objective::Contended), 0U);
    EXPECT_GT(std::ranges::max(R.samples()), 150);
    EXPECT_EQ(R.Activity.back().Process, 0U);
  }
}
