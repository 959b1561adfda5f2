// The searches for commits and for passes, on scripted times.

#include "jitbench/Bisect/Search.h"
#include <gtest/gtest.h>
#include <random>
#include <set>

namespace jitbench {

namespace {
struct ScriptedHistory {
  std::vector<Step> run() {
    return findSteps(
        {Ns.size() - 1, [&](size_t At) { return Built.insert(At), Ns[At] > 0; },
         [&](size_t A, size_t B) { return !Noise && Ns[A] == Ns[B]; },
         [&](size_t A, size_t B) {
           ++Timings;
           return Ns[B] / Ns[A] *
                  (1 + std::uniform_real_distribution(-Noise, Noise)(Random));
         }},
        Ns.back() / Ns.front());
  }

  /// Zero for one that does not build.
  std::vector<double> Ns;
  /// With any, no two versions are identical.
  double Noise = 0;
  std::mt19937 Random{1};
  std::set<size_t> Built;
  unsigned Timings = 0;
};
} // namespace

TEST(History, OneCommitNeedsOneTiming) {
  for (size_t Guilty = 1; Guilty < 100; ++Guilty) {
    ScriptedHistory S{std::vector(100, 10.0)};
    std::fill(S.Ns.begin() + Guilty, S.Ns.end(), 13);
    std::vector<Step> Found = S.run();
    ASSERT_EQ(Found.size(), 1U);
    EXPECT_EQ(Found[0].After, Guilty);
    EXPECT_EQ(Found[0].Before, Guilty - 1);
    EXPECT_EQ(S.Timings, 1U);
    EXPECT_LE(S.Built.size(), 7U);
  }
}

TEST(History, NoiseDoesNotMislead) {
  for (size_t Guilty = 1; Guilty < 100; ++Guilty) {
    ScriptedHistory S{std::vector(100, 13.0), 0.01, std::mt19937(Guilty)};
    std::fill(S.Ns.begin() + Guilty, S.Ns.end(), 10);
    std::vector<Step> Found = S.run();
    ASSERT_EQ(Found.size(), 1U);
    EXPECT_EQ(Found[0].After, Guilty);
  }
}

TEST(History, BrokenCommitsWidenTheAnswerOnlyIfAdjacent) {
  std::vector<Step> Found = ScriptedHistory{{10, 0, 0, 10, 20, 0, 20}}.run();
  ASSERT_EQ(Found.size(), 1U);
  EXPECT_EQ(Found[0].Before, 3U);
  EXPECT_EQ(Found[0].After, 4U);
  Found = ScriptedHistory{{10, 10, 0, 0, 20, 20}}.run();
  ASSERT_EQ(Found.size(), 1U);
  EXPECT_EQ(Found[0].Before, 1U);
  EXPECT_EQ(Found[0].After, 4U);
}

TEST(History, SpreadChangeGivesEachStep) {
  std::vector<size_t> Named;
  for (const Step &Each :
       ScriptedHistory{{10, 12, 12, 12, 15, 15, 19, 19}}.run())
    Named.push_back(Each.After);
  EXPECT_EQ(Named, (std::vector<size_t>{1, 4, 6}));
}

TEST(History, CreepBlamesNobody) {
  ScriptedHistory S;
  for (int I = 0; I < 40; ++I)
    S.Ns.push_back(100 + I);
  EXPECT_TRUE(S.run().empty());
}

using Words = std::vector<std::string>;

TEST(Bisect, NamesThePassThatOnlyTheVariantHas) {
  Words Old{"a", "b", "c", "d", "e"}, New{"a", "b", "c", "harmful", "d", "e"};
  // Each pass that the two share halves the time.
  auto RatioAt = [](size_t BaselineLimit, size_t OwnLimit) {
    bool Harmed = OwnLimit > 3;
    return (Harmed ? 1.5 : 1) *
           std::exp2(std::min<double>(BaselineLimit, 5) - OwnLimit + Harmed);
  };
  EXPECT_EQ(findSlowingPass(Old, New, 1.5, RatioAt), 4U);
}

TEST(Bisect, FindsTheFirstStepOrGivesUp) {
  for (size_t Step = 1; Step <= 40; ++Step)
    EXPECT_EQ(findFirst(40, [&](size_t Limit) { return Limit >= Step; }), Step);
  EXPECT_FALSE(findFirst(40, [](size_t) { return std::nullopt; }));
}

TEST(Bisect, OrdersStepsAcrossSpellings) {
  Words Old{"SROAPass on f", "LoopVectorizePass on f", "LoopUnrollPass on f"},
      New{"x on f", "y on f", "sroa on f", "loop-vectorize on f",
          "loop-unroll on f"};
  EXPECT_TRUE(comesFirst(Old, 2, New, 4));
  EXPECT_FALSE(comesFirst(Old, 2, New, 2));
  EXPECT_FALSE(comesFirst(Old, 3, New, 4));
}

} // namespace jitbench
