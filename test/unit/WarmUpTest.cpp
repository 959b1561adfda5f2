#include "ScriptedRunner.h"
#include <gtest/gtest.h>

using namespace jitbench;

/// Each process takes \p EarlyNs a call at first, and then 100 ns.
static Script changesAfter(ScriptedMachine &Machine, double ChangeNs,
                           double EarlyNs) {
  return [=, &Machine](const ProcessLayout &) {
    ScriptedRunner Source([=, &Machine, StartNs = Machine.NowNs] {
      return Machine.NowNs - StartNs < ChangeNs ? EarlyNs : 100;
    });
    Source.Stateful = true;
    return Source;
  };
}

TEST(WarmUp, FindsALateSteadyState) {
  for (double ChangeNs : {3e6, 15e6, 40e6, 90e6})
    for (double EarlyNs : {600, 130, 50}) {
      ScriptedMachine Machine;
      EXPECT_NEAR(
          Machine.sample(changesAfter(Machine, ChangeNs, EarlyNs)).TimeNs, 100,
          1)
          << ChangeNs << " " << EarlyNs;
    }
}

TEST(WarmUp, OutlastsTwoBatchesWithoutGain) {
  ScriptedRunner Source(
      [Draws = 0]() mutable { return 1e6 * std::max(5 - ++Draws / 3, 1); });
  EXPECT_NEAR(sample(Source).TimeNs, 1e6, 1);
}

TEST(WarmUp, IsBriefWhereCallsLeaveNothingBehind) {
  ScriptedMachine Machine;
  Machine.sample(ScriptedRunner(100));
  EXPECT_LT(Machine.NowNs, 20e6);
}

TEST(WarmUp, WaitsForDataToFillTheCaches) {
  // Nothing is gained until all of it is there.
  ScriptedMachine Machine;
  BenchmarkResult R = Machine.sample([&](const ProcessLayout &Where) {
    ScriptedRunner Source = changesAfter(Machine, 6e6, 700)(Where);
    Source.Stateful = false;
    Source.Bytes = 3 << 20;
    return Source;
  });
  EXPECT_NEAR(R.TimeNs, 100, 1);
}

TEST(WarmUp, WarnsOfDrift) {
  ScriptedRunner Source([Ns = 1000.0]() mutable { return Ns += 10; });
  Source.Stateful = true;
  EXPECT_TRUE(sample(Source).warned(WarningKind::Drift));
}
