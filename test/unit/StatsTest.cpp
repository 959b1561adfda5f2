#include "jitbench/Stats/Compare.h"
#include "jitbench/Stats/Series.h"
#include <algorithm>
#include <cmath>
#include <gtest/gtest.h>
#include <random>

using namespace jitbench;

static std::vector<double> draw(std::mt19937 &Random, size_t Count,
                                double Spread) {
  std::vector<double> Values(Count);
  for (double &Value : Values)
    Value = std::lognormal_distribution(0.0, Spread)(Random);
  return Values;
}

TEST(Summary, MatchesTheTableOfT) {
  EXPECT_NEAR(studentT(0.95, 3), 3.1824, 1e-4);
  EXPECT_NEAR(studentT(0.90, 10), 1.8125, 1e-4);
}

TEST(Summary, EstimatesLieInTheirIntervalsAndScale) {
  std::mt19937 Random(1);
  for (size_t Count = 1; Count < 120; ++Count)
    for (Statistic Which :
         {Statistic::Median, Statistic::Min, Statistic::Mean}) {
      std::vector<double> Values = draw(Random, Count, 1);
      Estimate E = estimate(Values, Which, 0.95);
      EXPECT_TRUE(0 <= E.Bounds.Low && E.Bounds.Low <= E.Value &&
                  E.Value <= E.Bounds.High);
      EXPECT_GE(estimate(Values, Which, 0.99).Margin,
                E.Margin * (Count < 8 ? 0.5 : 1));
      std::ranges::shuffle(Values, Random);
      for (double &Value : Values)
        Value *= 1000;
      EXPECT_NEAR(estimate(Values, Which, 0.95).relativeMargin(),
                  E.relativeMargin(), 1e-6 * (1 + E.relativeMargin()));
    }
}

TEST(Summary, TheMediansIntervalCoversSkewedData) {
  std::mt19937 Random(2);
  int Covered = 0;
  for (int Run = 0; Run < 1000; ++Run) {
    Interval Bounds =
        estimate(draw(Random, 24, 1), Statistic::Median, 0.95).Bounds;
    Covered += Bounds.Low <= 1 && 1 <= Bounds.High;
  }
  EXPECT_GE(Covered, 940);
}

TEST(Compare, AnIntervalCoversAtEveryLookAtOnce) {
  std::mt19937 Random(3);
  int Covered = 0;
  for (int Run = 0; Run < 1000; ++Run) {
    std::vector<double> Ratios = draw(Random, 63, 0.05);
    bool Always = true;
    for (size_t Count = FirstLook; Count <= Ratios.size(); ++Count)
      if (isLook(Count)) {
        Interval Bounds =
            sequentialRatio({Ratios.data(), Count}, 0.95, 1).Bounds;
        Always &= Bounds.Low <= 1 && 1 <= Bounds.High;
      }
    Covered += Always;
  }
  EXPECT_GE(Covered, 920);
}

TEST(Compare, MoreComparisonsWidenEachInterval) {
  std::vector Ratios{1.0, 1.1, 0.9, 1.05};
  EXPECT_GT(sequentialRatio(Ratios, 0.95, 10).Bounds.High,
            sequentialRatio(Ratios, 0.95, 1).Bounds.High);
}

TEST(Compare, VerdictsNeedTheWholeInterval) {
  EXPECT_EQ(judge({1.006, 1.02}, 0.005), Verdict::Slower);
  EXPECT_EQ(judge({0.9, 0.99}, 0.005), Verdict::Faster);
  EXPECT_EQ(judge({1.001, 1.004}, 0.005), Verdict::Same);
  EXPECT_EQ(judge({1.001, 1.02}, 0.005), Verdict::Inconclusive);
}

TEST(Compare, OverallIsTheGeometricMean) {
  std::vector<Comparison> All{
      {.Variant = "b", .BaselineVariant = "a", .Ratio = 2, .Bounds = {2, 2}},
      {.Variant = "b", .BaselineVariant = "a", .Ratio = 8, .Bounds = {8, 8}}};
  ASSERT_EQ(overallRatios(All).size(), 1U);
  EXPECT_NEAR(overallRatios(All)[0].Mean.Value, 4, 1e-9);
}

TEST(Series, NoiseAndStepsAreNotDrift) {
  std::mt19937 Random(4);
  for (int Run = 0; Run < 200; ++Run) {
    std::vector<double> Values = draw(Random, 120, 0.02);
    EXPECT_FALSE(findDrift(Values));
    std::vector<double> Stepped = Values;
    for (size_t I = 0; I < Values.size(); ++I) {
      Stepped[I] *= I < 70 ? 1 : 1.5;
      Values[I] *= 1 + I * 0.01;
    }
    EXPECT_FALSE(findDrift(Stepped));
    EXPECT_TRUE(findDrift(Values));
  }
}

TEST(Series, ContentionNeitherHidesNorMakesDrift) {
  std::mt19937 Random(7);
  for (int Run = 0; Run < 100; ++Run) {
    std::vector<double> Values = draw(Random, 180, 0.02);
    // Two stretches in which most readings take twice as long.
    for (size_t I = 0; I < Values.size(); ++I)
      Values[I] *= (I / 30 == 1 || I / 30 == 4) && I % 4 ? 2 : 1;
    EXPECT_FALSE(findDrift(Values));
    for (size_t I = 0; I < Values.size(); ++I)
      Values[I] *= 1 + I * 0.01;
    EXPECT_TRUE(findDrift(Values));
  }
}

TEST(Series, SkewAndOutliersAreNotModes) {
  std::mt19937 Random(6);
  int Mistaken = 0;
  for (int Run = 0; Run < 200; ++Run) {
    Mistaken += findModes(draw(Random, 48, 0.3)).has_value();
    std::vector<double> Values = draw(Random, 48, 0.02);
    for (size_t I = 0; I < Values.size(); I += 12)
      Values[I] *= 3;
    EXPECT_FALSE(findModes(Values));
    for (size_t I = 1; I < Values.size(); I += 3)
      Values[I] *= 1.4;
    EXPECT_TRUE(findModes(Values));
  }
  EXPECT_LE(Mistaken, 2);
}

TEST(Complexity, RecognizesEachCurveThroughNoise) {
  std::mt19937 Random(5);
  const std::pair<const char *, double (*)(double)> Curves[] = {
      {"O(1)", [](double) { return 1.0; }},
      {"O(log N)", [](double N) { return std::log(N); }},
      {"O(N)", [](double N) { return N; }},
      {"O(N log N)", [](double N) { return N * std::log(N); }},
      {"O(N^2)", [](double N) { return N * N; }}};
  for (auto [Name, Curve] : Curves) {
    Scaling Sweep;
    for (double Size : {8, 64, 512, 4096})
      Sweep.Points.push_back(
          {Size, 3 * Curve(Size) * draw(Random, 1, 0.05)[0]});
    ASSERT_TRUE(fitComplexity(Sweep));
    EXPECT_EQ(Sweep.Complexity, Name);
  }
  Scaling Short{.Points = {{1, 1}, {2, 2}}};
  EXPECT_FALSE(fitComplexity(Short));
}

TEST(Summary, ARerunIsCoveredWhereOneOffsetIsNoisy) {
  constexpr int Runs = 2000;
  std::mt19937 Random(3);
  auto Run = [&] {
    std::vector<std::vector<double>> Groups;
    for (double Spread : {5.0, 0.1, 0.1, 0.1}) {
      std::normal_distribution Times(100.0, Spread);
      Groups.push_back({Times(Random), Times(Random), Times(Random)});
    }
    return predictRerun(Groups, Statistic::Median, 0.95);
  };
  int Covered = 0;
  for (int I = 0; I < Runs; ++I) {
    Estimate First = Run();
    Covered += std::abs(Run().Value - First.Value) <= First.Margin;
  }
  EXPECT_NEAR(Covered, 0.95 * Runs, 0.02 * Runs);
}
