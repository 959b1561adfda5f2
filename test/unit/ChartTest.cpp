#include "../../lib/Report/Plots/Plots.h"
#include <cmath>
#include <gtest/gtest.h>
#include <random>

using namespace jitbench;

TEST(Chart, TicksAreFewRoundAndCoverTheRange) {
  std::mt19937 Random(3);
  std::uniform_real_distribution<double> Exponent(-2, 11);
  for (int Round = 0; Round < 2000; ++Round) {
    double Low = std::pow(10, Exponent(Random)),
           High = Round % 10 ? Low * std::pow(10, (Exponent(Random) + 2) /
                                                      (1 + Round % 7))
                             : Low;
    bool IsLogarithmic = Round % 2;
    std::vector<double> Ticks =
        roundTicks({IsLogarithmic ? Low : 0, High}, IsLogarithmic);
    ASSERT_GE(Ticks.size(), 2U);
    EXPECT_LE(Ticks.size(), 7U);
    EXPECT_LE(Ticks.front(), Low * 1.000001);
    EXPECT_GE(Ticks.back(), High * 0.999999);
    double Digit =
        Ticks[1] / std::pow(10, std::floor(std::log10(Ticks[1]) + 1e-9));
    EXPECT_TRUE(std::abs(Digit - 1) < 1e-6 || std::abs(Digit - 2) < 1e-6 ||
                std::abs(Digit - 5) < 1e-6)
        << Ticks[1];
  }
}
