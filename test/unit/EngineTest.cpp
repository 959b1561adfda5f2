// The engine's stages, on scripted programs and processes.

#include "ScriptedRunner.h"
#include "jitbench/Engine/PassSearch.h"
#include "jitbench/Engine/Selecting.h"
#include "jitbench/Engine/Timing.h"
#include <gtest/gtest.h>

using namespace jitbench;
using namespace llvm;
using Words = std::vector<std::string>;

namespace {
struct Engine : testing::Test {
  /// A program that registers these functions. \p Ns is the cost of each.
  void build(const std::string &Variant,
             const std::map<std::string, double> &Ns,
             const SweepPoint &Point = {}) {
    auto &From = Recipes[Variant];
    if (!From)
      From = std::make_shared<Recipe>(Recipe{{Variant}});
    BuiltProgram &B =
        *Built.emplace_back(new BuiltProgram{From, Point, {{"N"}}});
    B.Imports.insert("_ZN9benchmark8internal25RegisterBenchmarkInternal");
    Costs[&B] = Ns;
  }

  Error run(const std::string &Line) {
    Request Asked =
        cantFail(parseArguments(ArgumentList{cantFail(splitWords(Line))}));
    auto List = [&](const BuiltProgram &B) {
      std::vector<Benchmark> Own;
      for (const std::string &Name : make_first_range(Costs[&B]))
        Own.push_back({.Id = {Name}, .From = &B, .Registered = Registration()});
      return Own;
    };
    if (Error E = selectBenchmarks(Built, Asked.Choosing, List).moveInto(All))
      return E;
    if (Error E = planComparisons(All, Asked.Comparing).moveInto(Planned))
      return E;
    auto Processes = [&](const Benchmark &S) {
      return Machine.startable(
          [&, Ns = Costs[S.From][S.Id.Function]](const ProcessLayout &) {
            // The first process, which only finds the plan, is a little off.
            ScriptedRunner Source(Ns * (Started[Ns]++ < 1 ? 1 + Ns / 1e4 : 1));
            Source.FailAfter = Ns ? SIZE_MAX : 0;
            return Source;
          });
    };
    TimingContext Timing{
        Processes, Machine.monitor(), {Machine.monitor(), 1e9}};
    Timing.SurveyCalls = [&](const Benchmark &S, SurveyLength) {
      return Survey{.Made = true, .Shows = Shortfalls[S.Id.Function]};
    };
    Found = timeAll(All, Planned, Asked.Sampling, "run", Timing);
    for (const GateResult &G : decideGates(Planned, Found))
      Gates.emplace_back(nameOf(G.Outcome));
    return Error::success();
  }

  Words pairs() const {
    Words Titles;
    for (const Pairing &P : Planned.Pairings)
      Titles.push_back(All[P.Own].Id.title() + " : " +
                       All[*P.Baseline].Id.title());
    return Titles;
  }

  ScriptedMachine Machine;
  std::map<std::string, std::shared_ptr<Recipe>> Recipes;
  std::map<const BuiltProgram *, std::map<std::string, double>> Costs;
  std::map<double, int> Started;
  std::map<std::string, Shortfall> Shortfalls;
  Programs Built;
  std::vector<Benchmark> All;
  ComparisonPlan Planned;
  Compared Found;
  Words Gates;
};
} // namespace

TEST_F(Engine, PairsAtEachPointOfASweep) {
  build("", {{"a", 100}, {"b", 200}, {"c", 50}}, {{"N", "1"}});
  build("", {{"a", 100}, {"b", 200}, {"c", 50}}, {{"N", "2"}});
  ASSERT_EQ(toString(run("--baseline=a --filter=b")), "");
  EXPECT_EQ(pairs(), (Words{"b/N=1 : a/N=1", "b/N=2 : a/N=2"}));
}

TEST_F(Engine, PairsVariantsByNameAndNotesTheRest) {
  build("old", {{"f", 100}, {"gone", 10}});
  build("new", {{"f", 103}});
  ASSERT_EQ(toString(run("--variant old= --variant new= --fail-if-slower=2%")),
            "");
  EXPECT_EQ(pairs(), Words{"f [new] : f [old]"});
  EXPECT_EQ(Planned.Notes, Words{"only in old, and so not compared: gone"});
  EXPECT_EQ(Gates, Words{"failed"});
}

TEST_F(Engine, TimesAgreeWithTheirRatio) {
  build("", {{"a", 100}, {"b", 300}});
  ASSERT_EQ(toString(run("--baseline=a")), "");
  EXPECT_NEAR(Found.Ratios[0]->Ratio, 3, 1e-3);
  EXPECT_NEAR(Found.Times[1].Result.TimeNs / Found.Times[0].Result.TimeNs, 3,
              1e-3);
}

TEST_F(Engine, AComparisonsSamplesAreTheOnlyOnes) {
  build("", {{"a", 100}, {"b", 300}});
  ASSERT_EQ(toString(run("--baseline=a")), "");
  // One process for the plan, and four replicates.
  EXPECT_EQ(Started[300], 1 + 4 * Offsets);
  for (const TimedBenchmark &T : Found.Times) {
    auto [Least, Most] = std::ranges::minmax(T.Result.samples());
    EXPECT_GE(T.Result.TimeNs, Least * (1 - 1e-9));
    EXPECT_LE(T.Result.TimeNs, Most * (1 + 1e-9));
    EXPECT_LT(Most, 1.001 * Least);
  }
}

TEST_F(Engine, TimesInFullWhatLostItsPartner) {
  build("", {{"a", 100}, {"broken", 0}});
  ASSERT_EQ(toString(run("--baseline=broken")), "");
  EXPECT_FALSE(Found.Times[0].Preliminary);
  EXPECT_NEAR(Found.Times[0].Result.TimeNs, 100, 0.1);
}

TEST_F(Engine, NothingRestsOnATimeThatFallsShort) {
  build("", {{"a", 100}, {"b", 300}, {"c", 50}});
  Shortfalls["c"] = Shortfall::Learned;
  ASSERT_EQ(toString(run("--baseline=a --expect 'c < 1s' --expect 'c < 9 * a' "
                         "--expect 'a < 9 * c' --expect 'b < 9 * a'")),
            "");
  EXPECT_EQ(Gates, (Words{"undecided", "undecided", "undecided", "held"}));
  EXPECT_EQ(Found.Ratios[0]->Outcome, Verdict::Slower);
  EXPECT_EQ(Found.Ratios[1]->Outcome, Verdict::Inconclusive);
}

TEST_F(Engine, ASavedTimeNeedsTheSameTreatment) {
  BenchmarkResult Released, Plain{.CodeCopies = 0}, Copied{.CodeCopies = 16},
      Restored{.CodeCopies = 0, .Restored = true};
  EXPECT_EQ(whyIncomparable(Plain, Released), "");
  EXPECT_EQ(whyIncomparable(Copied, Restored), "");
  EXPECT_NE(whyIncomparable(Copied, Released), "");
  EXPECT_NE(whyIncomparable(Released, Restored), "");
}

TEST_F(Engine, NoGateHoldsWithoutEvidence) {
  build("", {{"broken", 0}, {"f", 100}});
  ASSERT_EQ(
      toString(
          run("--expect 'f < 200ns' --expect 'f < 50ns' --expect 'broken < 1s' "
              "--expect 'f < 9 * broken' --expect 'f == 0 allocations'")),
      "");
  EXPECT_EQ(Gates, (Words{"held", "failed", "failed", "failed", "undecided"}));
}

TEST_F(Engine, FitsEachSweptParameterByItself) {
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
