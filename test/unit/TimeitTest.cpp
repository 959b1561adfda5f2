#include "jitbench/timeit.h"
#include <gtest/gtest.h>
#include <memory>
#include <sstream>
#include <thread>

using namespace jitbench;

static int plain() { return 1; }

TEST(Timeit, GivesSecondsAndTheExperiment) {
  Timed Nap =
      timeit([] { std::this_thread::sleep_for(std::chrono::milliseconds(2)); },
             {.Name = "nap"});
  EXPECT_GE(Nap, 0.002);
  EXPECT_LT(Nap, 0.5);
  EXPECT_EQ(Nap.Samples.size(), 11U);
  EXPECT_DOUBLE_EQ(Nap.Seconds, Nap.Median);
  std::ostringstream Text;
  Text << Nap;
  EXPECT_TRUE(Text.str().starts_with("nap: "));
}

TEST(Timeit, RunperfTakesNamedOptions) {
  Timed Result = runperf([] { return std::make_unique<int>(); },
                         {.Warmups = 2, .Samples = 5});
  EXPECT_EQ(Result.Details.Activity.size(), 7U);
  EXPECT_DOUBLE_EQ(Result.Seconds, Result.Mean);
  EXPECT_EQ(runperf(plain, {.MaxSamples = 2}).Samples.size(), 2U);
}

TEST(Timeit, ThrowsForBadOptionsAndPassesExceptionsOn) {
  EXPECT_THROW(timeit(plain, {.Confidence = 95}), std::invalid_argument);
  EXPECT_THROW(timeit(plain, {.MinSamples = 9, .MaxSamples = 5}),
               std::invalid_argument);
  EXPECT_THROW(timeit([] { throw std::range_error("own"); }), std::range_error);
}

TEST(Timeit, HoldsACostThatFewerThanHalfItsBatchesWouldMeet) {
  using namespace std::chrono_literals;
  // Each call spins for a microsecond, and one in 3,000 sleeps for 10 ms.
  Timed Result = timeit([Calls = 0]() mutable {
    for (auto End = std::chrono::steady_clock::now() + 1us;
         std::chrono::steady_clock::now() < End;) {
    }
    if (++Calls % 3000 == 0)
      std::this_thread::sleep_for(10ms);
  });
  EXPECT_EQ(Result.Samples.size(), 11U);
  EXPECT_GT(Result, 3e-6);
}
