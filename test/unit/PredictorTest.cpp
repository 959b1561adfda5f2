// The model of a predictor, and keeping a real one from learning.

#include "jitbench/Analysis/Predictor.h"
#include "ScriptedRunner.h"
#include "jitbench/Analysis/DataFlow.h"
#include <gtest/gtest.h>

using namespace jitbench;

/// A loop with one jump in it, to one of so many places.
static std::vector<Decision> loopOf(size_t Passes,
                                    const std::function<uint32_t(size_t)> &To) {
  std::vector<Decision> Path;
  for (size_t I = 0; I < Passes; ++I)
    Path.insert(Path.end(), {{0, 10 + To(I)}, {1, 0}});
  return Path;
}

TEST(Predictor, MissesWhatChanceDecides) {
  std::mt19937 Random(1);
  for (uint32_t Ways : {2, 4, 8})
    EXPECT_NEAR(findMispredictions(
                    loopOf(2000, [&](size_t) { return Random() % Ways; }))
                    .size(),
                2000 - 2000.0 / Ways, 120);
}

TEST(Predictor, LearnsBiasPatternsAndLoops) {
  auto Misses = [](const std::function<uint32_t(size_t)> &To) {
    return findMispredictions(loopOf(5000, To)).size();
  };
  EXPECT_LT(Misses([](size_t I) { return I > 2500; }), 16U);
  EXPECT_LT(Misses([](size_t I) { return I % 3 == 0 || I % 5 == 0; }), 16U);
  EXPECT_LT(Misses([](size_t I) { return I % 90 == 0; }), 16U);
}

TEST(Predictor, FindsARoundOfInputs) {
  std::mt19937 Random(1);
  std::vector<uint32_t> Inputs(300);
  std::ranges::generate(Inputs, [&] { return Random() % 2; });
  EXPECT_EQ(findCycle(loopOf(1000, [&](size_t I) { return Inputs[I % 300]; })),
            600U);
  EXPECT_EQ(findCycle(loopOf(1000, [&](size_t) { return Random() % 2; })), 0U);
}

/// Whether the last of some passes through \p Body ends on data.
static bool endsOnData(const std::vector<Operation> &Body) {
  DataFlow Flow;
  std::vector<uint64_t> Addresses(Body.size());
  bool Found = false;
  for (int Pass = 0; Pass < 6; ++Pass)
    Found = Flow.run(Body, Addresses);
  return Found;
}

TEST(DataFlow, TellsElementsAndHashesFromCountersAndBounds) {
  enum : unsigned { Index = 1, Object, Value };
  Operation Step{.Read = {Index}, .Written = {Index}},
      Jump{.Read = {Index, Value}},
      Element{.Kind = Operation::Moves,
              .Written = {Value},
              .Address = {Object, Index},
              .Loads = true},
      Bound{.Kind = Operation::Moves,
            .Written = {Value},
            .Address = {Object},
            .Loads = true},
      Next{.Kind = Operation::Moves,
           .Written = {Value},
           .Address = {Value},
           .Loads = true},
      Hash{.Read = {Value}, .Written = {Value}, .Mixing = 1},
      Spill{.Kind = Operation::Moves,
            .Read = {Value},
            .OnStack = true,
            .Stores = true},
      Clear{.Kind = Operation::MakesConstant, .Written = {Value}},
      Reload{.Kind = Operation::Moves,
             .Written = {Value},
             .OnStack = true,
             .Loads = true};
  EXPECT_FALSE(endsOnData({Step, Jump}));
  EXPECT_FALSE(endsOnData({Step, Bound, Jump}));
  EXPECT_FALSE(endsOnData({Step, Element, Clear, Jump}));
  EXPECT_TRUE(endsOnData({Step, Element, Jump}));
  EXPECT_TRUE(endsOnData({Next, Jump}));
  EXPECT_TRUE(endsOnData({Hash, Jump}));
  EXPECT_TRUE(endsOnData({Step, Element, Spill, Clear, Reload, Jump}));
}

TEST(Unlearning, TakesAsManyCopiesAsThePredictorNeeds) {
  constexpr uint64_t Branches = 1000;
  struct Learner : ScriptedRunner {
    explicit Learner(double Capacity) : ScriptedRunner(0), Capacity(Capacity) {}
    std::optional<std::vector<Timing>>
    run(std::span<const Batch> Batches) override {
      // A miss costs 20 cycles, and each copy a little.
      double Copies = Batches.front().CodeCopies;
      CallNs = [=, this] {
        return 1000 + Copies +
               (Copies * Branches > Capacity ? 20 * Branches * CycleNs : 0);
      };
      return ScriptedRunner::run(Batches);
    }
    double Capacity;
  };
  for (auto [Capacity, Copies] : {std::pair(8e3, 64U), {100e3, 192U}}) {
    Task Work{.Benchmark = {[Capacity](const ProcessLayout &) {
                return std::make_unique<Learner>(Capacity);
              }},
              .Learned = Branches};
    ContentionMonitor Core({}, 0);
    Sampled Done = sample(Work, Core, {}).value_or(Sampled());
    EXPECT_EQ(Done.Used.CodeCopies, Copies);
    EXPECT_NEAR(Done.Result.TimeNs, 6000 + Copies, 1);
    EXPECT_NEAR(Done.TrainedCycles * ScriptedRunner::CycleNs, 1000, 1);
  }
}
