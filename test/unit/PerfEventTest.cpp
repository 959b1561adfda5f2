#include "jitbench/ABI/PerfEvent.h"
#include <gtest/gtest.h>

using namespace jitbench;

TEST(PerfEvent, ScalesEachStretchByItsOwnShareOfTheCounter) {
  PerfReading Alone{1000, 100, 100}, Shared{1250, 200, 125};
  EXPECT_EQ(countBetween({}, Alone), 1000);
  EXPECT_EQ(countBetween(Alone, Shared), 1000);
}

TEST(PerfEvent, ACounterThatNeverRanGivesNoCount) {
  EXPECT_FALSE(countBetween({}, {0, 100, 0}));
  EXPECT_EQ(countBetween({}, {0, 100, 100}), 0);
}

TEST(PerfEvent, NamesTheSmallCoresUnitOnASmallCore) {
  auto Hybrid = [](const std::string &Path) -> std::string {
    return Path.ends_with("cpus") ? "8-11,14\n" : "10\n";
  };
  for (int Cpu : {8, 11, 14})
    EXPECT_EQ(configFor(1, Cpu, Hybrid), 0xa00000001U);
  for (int Cpu : {-1, 0, 12})
    EXPECT_EQ(configFor(1, Cpu, Hybrid), 1U);
  EXPECT_EQ(configFor(1, 8, [](const char *) { return std::string(); }), 1U);
}

TEST(PerfEvent, TellsTheKindsOfCoreByTheKernelsLists) {
  auto Hybrid = [](const std::string &Path) -> std::string {
    return Path.find("cpu_core") != std::string::npos ? "0-7\n" : "8-11\n";
  };
  EXPECT_STREQ(kindOfCore(7, Hybrid), "performance");
  EXPECT_STREQ(kindOfCore(8, Hybrid), "efficiency");
  EXPECT_STREQ(kindOfCore(8, [](const char *) { return std::string(); }), "");
}
