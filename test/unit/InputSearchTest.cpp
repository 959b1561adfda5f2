// The search for made-up inputs, against scripted trials.

#include "jitbench/Inputs/Search.h"
#include <gtest/gtest.h>
#include <random>

namespace jitbench {

static std::vector<Shape> bufferAndLength() {
  std::vector<Shape> Parameters{pointerShape(integerShape(4, 32, true)),
                                integerShape(4, 32, true)};
  Parameters[0].Walked = true;
  Parameters[1].Role = Shape::Length;
  for (Shape &P : Parameters)
    P.Form.MadeUp = true;
  return Parameters;
}

TEST(InputSearch, BufferHoldsEveryAccess) {
  std::mt19937 Random(1);
  for (int Round = 0; Round < 200; ++Round) {
    int64_t First = -int64_t(Random() % 300), Last = Random() % 100'000;
    bool Writes = Random() % 2;
    std::vector<Shape> Parameters = bufferAndLength();
    Trial Outcome = searchInputs(
        Parameters, 1, [&](const std::vector<Shape> &Tried, bool) -> Trial {
          const values::Node &Buffer = Tried[0].Form;
          if (Last >= int64_t(Buffer.Count))
            return {"crashed", {0, int64_t(4 * Buffer.Count)}};
          if (-First > int64_t(Buffer.Before))
            return {"crashed", {0, 4 * First}};
          return Writes && !Buffer.Fresh ? Trial{"crashed", {0, 0}} : Trial{};
        });
    ASSERT_EQ(Outcome.Error, "");
    const values::Node &Buffer = Parameters[0].Form;
    EXPECT_GT(Buffer.Count, Last);
    EXPECT_LE(Buffer.Count, std::max<int64_t>(2 * Last + 2, 1000));
    EXPECT_GE(Buffer.Before, -First);
    EXPECT_EQ(Buffer.Fresh, Writes);
    EXPECT_EQ(Parameters[1].Form.High, 1000);
  }
}

TEST(InputSearch, SlowCallGetsShorterInput) {
  std::vector<Shape> Parameters = bufferAndLength();
  Trial Outcome =
      searchInputs(Parameters, 1, [](const std::vector<Shape> &Tried, bool) {
        return Tried[1].Form.High > 50 ? Trial{"timed out"} : Trial{};
      });
  EXPECT_EQ(Outcome.Error, "");
  EXPECT_EQ(Parameters[0].Form.Count, 32U);
}

TEST(InputSearch, EndlessWalkIsGivenUp) {
  std::vector<Shape> Parameters = bufferAndLength();
  unsigned Trials = 0, Patient = 0;
  Trial Outcome = searchInputs(
      Parameters, 1, [&](const std::vector<Shape> &Tried, bool Last) {
        ++Trials;
        Patient += Last;
        EXPECT_LE(4 * Tried[0].Form.Count, 128U << 20);
        return Trial{"crashed", {0, int64_t(4 * Tried[0].Form.Count)}};
      });
  EXPECT_EQ(Outcome.Error, "crashed");
  EXPECT_LT(Trials, 120U);
  EXPECT_GT(Patient, 0U);
}

TEST(InputSearch, GivenLengthStays) {
  std::vector<Shape> Parameters = bufferAndLength();
  ASSERT_TRUE(fixTo(Parameters[1], "1'000'000"));
  searchInputs(Parameters, 3,
               [](const std::vector<Shape> &Tried, bool Patient) {
                 EXPECT_TRUE(Patient);
                 EXPECT_EQ(Tried[0].Form.Count, 1'000'000U);
                 return Trial{"timed out"};
               });
}

} // namespace jitbench
