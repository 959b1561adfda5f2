// What a result says about the next run.

#include "ScriptedRunner.h"
#include <gtest/gtest.h>
#include <set>

using namespace jitbench;

/// Each process has a speed of its own around 100 ns.
static Script varying(ScriptedMachine &Machine, double Spread) {
  return [=, &Machine](const ProcessLayout &) {
    return ScriptedRunner([&Machine, Own = 100 * Machine.noise(Spread)] {
      return Own * Machine.noise(0.002);
    });
  };
}

TEST(Rerun, FallsWithinTheInterval) {
  constexpr int Runs = 200;
  for (double Spread : {0.003, 0.02, 0.06}) {
    ScriptedMachine Machine;
    BenchmarkResult Before = Machine.sample(varying(Machine, Spread));
    int Covered = 0;
    for (int Run = 0; Run < Runs; ++Run) {
      BenchmarkResult R = Machine.sample(varying(Machine, Spread));
      Covered += Before.IntervalNs.Low <= R.TimeNs &&
                 R.TimeNs <= Before.IntervalNs.High;
      EXPECT_LE(R.RelativeMargin, 0.05);
      Before = R;
    }
    EXPECT_GE(Covered, 0.88 * Runs) << Spread;
  }
}

TEST(Rerun, AGateKeepsItsErrorRateAtItsThreshold) {
  constexpr int Runs = 200;
  auto Decided = [](const BenchmarkResult &R) {
    return R.IntervalNs.High < 100 || R.IntervalNs.Low > 100;
  };
  ScriptedMachine Machine, Other;
  Script OneProcess = [&](const ProcessLayout &) {
    return ScriptedRunner([&] { return 100 * Other.noise(0.02); });
  };
  int AmongProcesses = 0, WithinOne = 0;
  for (int Run = 0; Run < Runs; ++Run) {
    Settings S{.TimeLimitNs = 200e6};
    AmongProcesses +=
        Decided(Machine.sample(varying(Machine, 0.01), S, Decided));
    WithinOne += Decided(
        Other.sampleAll({{Other.startable(OneProcess), S, Decided, 0}})[0]);
  }
  EXPECT_LE(AmongProcesses, 0.05 * Runs);
  EXPECT_LE(WithinOne, 0.05 * Runs);
}

TEST(Rerun, AGateIsSampledUntilItIsDecided) {
  ScriptedMachine Machine;
  auto Holds = [](const BenchmarkResult &R) { return R.IntervalNs.High < 101; };
  EXPECT_FALSE(Holds(Machine.sample(varying(Machine, 0.02))));
  EXPECT_TRUE(Holds(Machine.sample(varying(Machine, 0.02), {}, Holds)));
}

TEST(Rerun, AProcessEndsOnceMostOfItsSamplesAgree) {
  EXPECT_EQ(sample(ScriptedRunner(100)).samples().size(), 4 * Offsets);

  // A mean, and a minimum, could still move.
  for (Statistic Other : {Statistic::Mean, Statistic::Min})
    EXPECT_EQ(sample(ScriptedRunner(100), {.Reported = Other}).samples().size(),
              7 * Offsets);
  ScriptedRunner Changing(100);
  Changing.Stateful = true;
  EXPECT_GE(sample(Changing).samples().size(), 14 * Offsets);
}

TEST(Rerun, EndingEarlyLeavesTheTimeAsNearTheTruth) {
  constexpr int Runs = 100;
  ScriptedMachine Machine;
  Script Interrupted = [&](const ProcessLayout &) {
    return ScriptedRunner([&, Own = 100 * Machine.noise(0.003)] {
      return Own * Machine.noise(0.001) * (Machine.Random() % 10 ? 1 : 1.3);
    });
  };
  auto Measure = [&](const Settings &S) {
    double Error = 0, Samples = 0;
    for (int Run = 0; Run < Runs; ++Run) {
      BenchmarkResult R = Machine.sample(Interrupted, S);
      Error += std::abs(R.TimeNs - 100);
      Samples += R.samples().size();
    }
    return std::pair(Error, Samples);
  };
  auto [Error, Samples] = Measure({});
  auto [FullError, FullSamples] = Measure({.MinTimeNs = 1});
  EXPECT_LT(Samples, 0.85 * FullSamples);
  EXPECT_LT(Error, 1.25 * FullError);
}

TEST(Rerun, OneSlowPositionStillShowsAsAMode) {
  for (unsigned Slow = 0; Slow < Offsets; ++Slow)
    EXPECT_TRUE(ScriptedMachine()
                    .sample([&](const ProcessLayout &Where) {
                      return ScriptedRunner(Where.CodeShift / 16 == Slow ? 200
                                                                         : 100);
                    })
                    .warned(WarningKind::Layout))
        << Slow;
}

TEST(Rerun, TwoModesAreReportedAsTwo) {
  ScriptedMachine Machine;
  BenchmarkResult R = Machine.sample([&](const ProcessLayout &) {
    return ScriptedRunner(Machine.Random() % 2 ? 100 : 150);
  });
  EXPECT_TRUE(R.warned(WarningKind::Bimodal));
  ASSERT_EQ(R.Modes.size(), 2U);
  EXPECT_NEAR(R.Modes[0].TimeNs, 100, 1);
  EXPECT_NEAR(R.Modes[1].TimeNs, 150, 1);
  EXPECT_TRUE(Machine.sample(varying(Machine, 0.05)).Modes.empty());
}

TEST(Rerun, PositionIsAveragedAndNamed) {
  ScriptedMachine Machine;
  BenchmarkResult R = Machine.sample([](const ProcessLayout &Where) {
    return ScriptedRunner(Where.CodeShift < 32 ? 100 : 400);
  });
  EXPECT_NEAR(R.TimeNs, 200, 1);
  EXPECT_TRUE(R.warned(WarningKind::Layout));
}

TEST(Rerun, SaysSoWhereOneProcessHadToDo) {
  ScriptedMachine Machine;
  Machine.StartNs = 2e9;
  EXPECT_TRUE(
      Machine.sample(ScriptedRunner(100)).warned(WarningKind::OneProcess));
}

TEST(Rerun, LayoutsFollowTheSeedAndMeetEveryOffset) {
  std::set<unsigned> Code, Heap;
  for (size_t Number = Offsets; Number < size_t(2) * Offsets; ++Number) {
    ProcessLayout Where = layoutFor(Number, 1);
    Code.insert(Where.CodeShift / 16);
    Heap.insert(Where.HeapShift % 64);
    EXPECT_EQ(Where.Scatter, layoutFor(Number, 1).Scatter);
    EXPECT_NE(Where.Scatter, layoutFor(Number, 2).Scatter);
  }
  EXPECT_EQ(Code.size(), Offsets);
  EXPECT_EQ(Heap.size(), Offsets);
}
