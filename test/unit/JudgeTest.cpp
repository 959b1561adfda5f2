// Verdicts, gates and fits, over results alone.

#include "jitbench/Judge/Judge.h"
#include "jitbench/Report/Wording/Messages.h"
#include <gtest/gtest.h>

using namespace llvm;
using namespace jitbench;

TEST(Judge, ASavedTimeNeedsTheSameTreatment) {
  BenchmarkResult Released, Plain{.CodeCopies = 0}, Copied{.CodeCopies = 16},
      Restored{.CodeCopies = 0, .Restored = true};
  EXPECT_FALSE(whyIncomparable(Plain, Released));
  EXPECT_FALSE(whyIncomparable(Copied, Restored));
  EXPECT_EQ(whyIncomparable(Copied, Released).Kind, msg::OneUnlearned);
  EXPECT_EQ(whyIncomparable(Released, Restored).Kind, msg::OneRestored);
}

TEST(Judge, NoGateHoldsWithoutItsFigure) {
  Case Timed{.Result = {.TimeNs = 10, .IntervalNs = {9, 11}}};
  for (auto [Condition, Missing] :
       {std::pair("f == 0 allocations", msg::LacksCount),
        {"p99(f) < 1s", msg::LacksPercentile},
        {"f > 1GB/s", msg::LacksRate},
        {"f < 100 code-bytes", msg::LacksCodeBytes}}) {
    GateResult Found =
        decideGates({.Checks = {{cantFail(parseGate(Condition)), &Timed}}})
            .at(0);
    EXPECT_EQ(Found.Outcome, GateOutcome::Undecided) << Condition;
    EXPECT_EQ(Found.Evidence.Kind, Missing) << Condition;
  }
}

TEST(Judge, ADifferentAnswerFailsAGateOnSpeedWhereTheyMustAgree) {
  Case Own, Baseline;
  for (bool MustAgree : {false, true}) {
    Pair P{.Own = &Own,
           .Baseline = &Baseline,
           .FailIfSlower = 0.05,
           .Thresholds = {1.05},
           .MustAgree = MustAgree,
           .Answer = {Agreement::Different}};
    conclude(P, {}, {});
    EXPECT_EQ(decideGates({{P}}).at(0).Outcome,
              MustAgree ? GateOutcome::Failed : GateOutcome::Held);
  }
}

TEST(Judge, FitsEachSweptParameterByItself) {
  std::vector<BenchmarkResult> Results;
  for (int Size : {10, 100, 1000})
    Results.push_back(
        {.TimeNs = 2.0 * Size,
         .Id = {.Function = "f/N=10",
                .Point = {{"N", std::to_string(Size)}, {"T", "int"}}}});
  std::vector<Scaling> Sweeps = findScalings(Results);
  ASSERT_EQ(Sweeps.size(), 1U);
  EXPECT_EQ(Sweeps[0].Name, "f/N=10/T=int");
  EXPECT_EQ(Sweeps[0].Complexity, "O(N)");
}
