#include "jitbench/Measure/SingleCalls.h"
#include <gtest/gtest.h>
#include <random>

using namespace jitbench;

constexpr float TimerNs = 30;

/// A machine that takes 20 µs away about once a millisecond.
static CallLog
logOf(unsigned Seed, size_t Calls,
      const std::function<float(size_t Call, std::mt19937 &)> &CostNs) {
  std::mt19937 Random(Seed);
  auto Timed = [&](float Ns) {
    return Ns + TimerNs +
           (std::bernoulli_distribution((Ns + TimerNs) / 1e6)(Random) ? 20e3F
                                                                      : 0);
  };
  CallLog Log;
  for (int Process = 0; Process < 5; ++Process) {
    std::vector<TimedCall> &Own = Log.Processes.emplace_back();
    while (Own.size() < Calls)
      Own.push_back({Timed(CostNs(Own.size(), Random))});
  }
  while (Log.Empty.size() < 500'000)
    Log.Empty.push_back(Timed(0));
  return Log;
}

TEST(SingleCalls, LeavesTheMachinesDelaysOut) {
  for (unsigned Seed = 0; Seed < 4; ++Seed) {
    CallTimes Found =
        summarizeCalls(logOf(Seed, 5000, [](size_t, auto &) { return 4000; }),
                       /*Repeats=*/Seed % 2, 0.95);
    EXPECT_TRUE(Found.Separated);
    EXPECT_NEAR(Found.Delayed, 100, 40);
    EXPECT_EQ(Found.at(99.9)->TimeNs, 4000);
    EXPECT_EQ(Found.at(100)->TimeNs, 4000);
  }
}

TEST(SingleCalls, KeepsASpikeThatComesOnceInEachProcess) {
  CallTimes Found = summarizeCalls(
      logOf(1, 5000,
            [](size_t Call, auto &) { return Call == 1234 ? 15e3F : 500; }),
      true, 0.95);
  EXPECT_EQ(Found.at(99.9)->TimeNs, 500);
  EXPECT_EQ(Found.at(100)->TimeNs, 15e3);
}

TEST(SingleCalls, KeepsSpikesThatComeAtRandom) {
  CallTimes Found = summarizeCalls(logOf(1, 5000,
                                         [](size_t, std::mt19937 &Random) {
                                           return Random() % 40 ? 500 : 9000;
                                         }),
                                   false, 0.95);
  EXPECT_FALSE(Found.Separated);
  EXPECT_EQ(Found.at(90)->TimeNs, 500);
  EXPECT_EQ(Found.at(99)->TimeNs, 9000);
}

TEST(SingleCalls, GivesNoFigureThatItCannotKnow) {
  CallTimes Found = summarizeCalls(
      logOf(1, 500, [](size_t Call, auto &) { return Call % 20 ? 3 : 900; }),
      true, 0.95);
  EXPECT_FALSE(Found.at(50)->Resolved);
  EXPECT_EQ(Found.at(50)->IntervalNs.High, 2 * TimerNs);
  EXPECT_EQ(Found.at(99)->TimeNs, 900);
  EXPECT_EQ(Found.at(99.9), nullptr);
}

TEST(SingleCalls, IntervalsCoverTheTruePercentile) {
  int Covered = 0;
  for (unsigned Seed = 0; Seed < 20; ++Seed) {
    // The same costs in every process, drawn anew for each run.
    auto Cost = [&](size_t Call, auto &) {
      return 1000 +
             (std::hash<std::string>()(std::to_string(Seed * 1000 + Call)) %
              10'000);
    };
    Interval Bounds =
        summarizeCalls(logOf(Seed, 400, Cost), true, 0.95).at(90)->IntervalNs;
    Covered += Bounds.Low <= 10'000 && 10'000 <= Bounds.High;
  }
  EXPECT_GE(Covered, 17);
}
