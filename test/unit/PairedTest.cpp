#include "ScriptedRunner.h"
#include <gtest/gtest.h>

using namespace jitbench;

namespace {
struct Simulation : ScriptedMachine {
  Side side(const Script &Make) {
    return {
        startable(Make),
        {.Calls = 1000, .CallWallNs = 100, .TimerNs = ScriptedRunner::TimerNs}};
  }
  /// Each process has a speed of its own, and each reading has noise on top.
  Side side(double Ns, double ProcessSpread, unsigned SlowShift = 64) {
    return side([=, this](const ProcessLayout &Where) {
      double Own = Ns * noise(ProcessSpread) *
                   (Where.CodeShift / 16 == SlowShift / 16 ? 2 : 1);
      return ScriptedRunner([=, this] { return Own * noise(0.004); });
    });
  }
};
} // namespace

static Ratio ratioIn(const SideResult &Found) {
  return Found.Relative.value_or(Ratio{0, {0, 0}});
}

TEST(Paired, IntervalsCoverDespiteEarlyStopping) {
  constexpr int Runs = 400;
  Simulation World;
  // At the threshold, stopping early is most tempting.
  for (double Truth : {1.0, 1.005, 1.02}) {
    int Covered = 0;
    for (int Run = 0; Run < Runs; ++Run) {
      Ratio R = ratioIn(World.compare(
          {World.side(100, 0.006), World.side(100 * Truth, 0.006)})[1]);
      Covered += R.Bounds.Low <= Truth && Truth <= R.Bounds.High;
    }
    EXPECT_GE(Covered, 0.92 * Runs) << Truth;
  }
}

TEST(Paired, FindsOnePercent) {
  Simulation World;
  int Found = 0;
  for (int Run = 0; Run < 40; ++Run)
    Found += judge(ratioIn(World.compare({World.side(100, 0.003),
                                          World.side(101, 0.003)})[1])
                       .Bounds,
                   0.005) == Verdict::Slower;
  EXPECT_GE(Found, 38);
}

TEST(Paired, TakesPositionOutOfTheAnswer) {
  Simulation World;
  std::vector<SideResult> Found =
      World.compare({World.side(100, 0.001, 0), World.side(100, 0.001, 32),
                     World.side(100, 0.001)});
  EXPECT_NEAR(ratioIn(Found[1]).Value, 1, 0.003);
  EXPECT_GT(ratioIn(Found[1]).Bounds.High, 1.008);
  EXPECT_NEAR(Found[1].ByPositionNs.value_or(Interval()).High, 200, 2);
  EXPECT_FALSE(Found[2].ByPositionNs);
}

TEST(Paired, MeetsEveryOffsetUnderTheSameLoad) {
  // One offset is slow only while something else shares the core.
  Simulation World;
  auto Sensitive = [&](unsigned SlowShift) {
    return World.side([&World, SlowShift](const ProcessLayout &Where) {
      return ScriptedRunner([=, &World] {
        bool Shared = std::fmod(World.NowNs, 170e6) < 85e6;
        return Shared && Where.CodeShift / 16 == SlowShift / 16 ? 200 : 100;
      });
    });
  };
  for (int Run = 0; Run < 20; ++Run)
    EXPECT_NEAR(ratioIn(World.compare({Sensitive(0), Sensitive(48)})[1]).Value,
                1, 0.01);
}

TEST(Paired, ExposesBothSidesToInterruptionsAlike) {
  Simulation World;
  auto Interrupted = [&](double BatchNs) {
    Side Made = World.side([&World](const ProcessLayout &) {
      ScriptedRunner Source(100);
      Source.Extra = [&World](double Ns) {
        return 100e3 * std::poisson_distribution(Ns / 1e6)(World.Random);
      };
      return Source;
    });
    Made.Known.resize(BatchNs, 100, 100);
    return Made;
  };
  Ratio R = ratioIn(World.compare({Interrupted(125e3), Interrupted(2e6)})[1]);
  EXPECT_LT(R.Bounds.Low, 1);
  EXPECT_GT(R.Bounds.High, 1);
}

TEST(Paired, FindsOnePercentAmongFrequentInterrupts) {
  Simulation World;
  auto Interrupted = [&](double Ns) {
    return World.side([=, &World](const ProcessLayout &) {
      return ScriptedRunner([=, &World] {
        return World.Random() % 3 ? Ns
                                  : Ns * (1.1 + World.Random() % 10 / 100.0);
      });
    });
  };
  for (int Run = 0; Run < 10; ++Run)
    EXPECT_NEAR(
        ratioIn(World.compare({Interrupted(100), Interrupted(101)})[1]).Value,
        1.01, 0.002);
}

TEST(Paired, OutvotesAStall) {
  Simulation World;
  int Batches = 0;
  Side Stalled = World.side([&](const ProcessLayout &) {
    ScriptedRunner Source(100);
    Source.Extra = [&](double) { return ++Batches == 6 ? 20e6 : 0; };
    return Source;
  });
  Ratio R = ratioIn(World.compare({Stalled, World.side(101, 0.001)})[1]);
  EXPECT_EQ(judge(R.Bounds, 0.005), Verdict::Slower);
}

TEST(Paired, KeepsFewLargeProcessesAlive) {
  for (auto [Bytes, Expected] : {std::pair(1 << 10, 8), {1 << 20, 2}}) {
    Simulation World;
    auto Token = std::make_shared<int>();
    long Most = 0;
    Side Counted = World.side([&](const ProcessLayout &) {
      Most = std::max(Most, Token.use_count());
      ScriptedRunner Source([Token] { return 100; });
      Source.Bytes = Bytes;
      return Source;
    });
    World.compare({Counted, Counted});
    EXPECT_EQ(Most, Expected);
  }
}

TEST(Paired, LetsASideFetchItsDataAgain) {
  Simulation World;
  double OtherRanNs = 0;
  Side Small = World.side([&](const ProcessLayout &) {
    return ScriptedRunner([&] {
      OtherRanNs = World.NowNs;
      return 100;
    });
  });
  Side Large = World.side([&](const ProcessLayout &) {
    ScriptedRunner Source(
        [&] { return World.NowNs - OtherRanNs < 4e6 ? 900 : 300; });
    Source.Bytes = 3 << 20;
    return Source;
  });
  Large.Known.SteadyCycles = 300 / ScriptedRunner::CycleNs;
  Large.Known.WarmUpNs = 8e6;
  EXPECT_NEAR(ratioIn(World.compare({Small, Large})[1]).Value, 3, 0.01);
}

TEST(Paired, ComparesOnAQuietCore) {
  Simulation World;
  World.Load = [&] {
    return std::fmod(World.NowNs, 30e6) < 20e6 ? 2 * World.noise(0.1) : 1;
  };
  Side Chain = World.side([](const ProcessLayout &) {
    ScriptedRunner Source(100);
    Source.FeelsLoad = false;
    return Source;
  });
  EXPECT_NEAR(ratioIn(World.compare({Chain, World.side(100, 0.001)})[1]).Value,
              1, 0.01);
}

TEST(Paired, KeepsToItsTimeWhenUndecided) {
  Simulation World;
  Ratio R =
      ratioIn(World.compare({World.side(100, 0.2), World.side(100, 0.2)})[1]);
  EXPECT_EQ(judge(R.Bounds, 0.005), Verdict::Inconclusive);
  EXPECT_LT(World.NowNs, 1.1e9);
}

TEST(Paired, BlamesTheOneThatFails) {
  Simulation World;
  Side Broken = World.side([](const ProcessLayout &) {
    ScriptedRunner Source(100);
    Source.FailAfter = 2;
    return Source;
  });
  std::vector<SideResult> Found =
      World.compare({World.side(100, 0.001), Broken});
  EXPECT_FALSE(Found[0].Error);
  EXPECT_TRUE(Found[1].Error);
  EXPECT_FALSE(Found[1].Relative);
}

/// Gates at 2% on changes with these \p Truths, where processes differ by 5%.
static std::vector<Interval> gateNoisyChanges(std::vector<double> Truths,
                                              double &LeftNs) {
  Simulation World;
  World.StartNs = 50e6;
  ContentionMonitor Core(World.monitor(), 1e9);
  std::vector<std::unique_ptr<PairedRun>> Owned;
  std::vector<PairedRun *> Runs;
  for (double Truth : Truths) {
    Side Changed = World.side(100 * Truth, 0.05);
    Changed.Thresholds = {1.02};
    Runs.push_back(
        Owned
            .emplace_back(compareInTurns({World.side(100, 0.05), Changed}, {},
                                         Truths.size(), Core, World.monitor()))
            .get());
  }
  extendOpen(Runs, LeftNs, World.monitor());
  std::vector<Interval> Found;
  for (PairedRun *Each : Runs)
    Found.push_back(ratioIn(Each->results()[1]).Bounds);
  return Found;
}

TEST(Paired, OpenGatesGetTheTimeThatTheyNeed) {
  double NoneNs = 0, LeftNs = ExtraGateNs;
  EXPECT_GT(gateNoisyChanges({1}, NoneNs)[0].High, 1.02);
  EXPECT_LT(gateNoisyChanges({1}, LeftNs)[0].High, 1.02);
  EXPECT_GT(LeftNs, ExtraGateNs / 2);
}

TEST(Paired, DecidedGatesGetNoMore) {
  double LeftNs = ExtraGateNs;
  EXPECT_GT(gateNoisyChanges({0.5, 2}, LeftNs)[1].Low, 1.02);
  EXPECT_EQ(LeftNs, ExtraGateNs);
}

TEST(Paired, AStubbornGateLeavesTimeForOthersAndEnds) {
  double LeftNs = ExtraGateNs;
  std::vector<Interval> Found = gateNoisyChanges({1.02, 0.99}, LeftNs);
  EXPECT_LT(Found[0].Low, 1.02);
  EXPECT_GT(Found[0].High, 1.02);
  EXPECT_LT(Found[1].High, 1.02);
  EXPECT_NEAR(LeftNs, 0, 1e9);
}
