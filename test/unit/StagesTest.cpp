// The table of stages, with a scripted builder and host.

#include "jitbench/Engine/Stages.h"
#include "ScriptedHost.h"
#include "jitbench/Report/Wording/Messages.h"
#include "jitbench/Support/Errors.h"
#include <gtest/gtest.h>

using namespace llvm;
using namespace jitbench;
using Words = std::vector<std::string>;

namespace {

Request parse(const std::string &Line) {
  return cantFail(parseArguments(ArgumentList{cantFail(splitWords(Line))}));
}

struct Stages : testing::Test {
  using Functions = std::map<std::string, ScriptedEntry>;

  BuiltProgram &build(const std::string &Variant, const Functions &Has,
                      const SweepPoint &Point = {}) {
    auto &From = Recipes[Variant];
    if (!From)
      From = std::make_shared<Recipe>(Recipe{{Variant}});
    BuiltProgram &B = *Built.emplace_back(
        new BuiltProgram{From, Point, {{"N"}}, {{"scripted.cpp"}}, {{}}});
    Contents[&B] = Has;
    return B;
  }

  Error start(const std::string &Line) {
    Asked = parse(Line);
    // A scripted process has no answer to record.
    Asked.Choosing.Answers = false;
    Where = new ScriptedHost(Asked,
                             {.EnterPhase =
                                  [&](StringRef Name) {
                                    if (Phases.empty() || Phases.back() != Name)
                                      Phases.emplace_back(Name);
                                  },
                              .Interrupted = [&] { return Interrupted(); }});
    Run.reset(new RunState{.Asked = Asked,
                           .Build = [&] { return Built; },
                           .Saved = Saved,
                           .Results = {.Contexts = {{.RunId = "run"}}},
                           .Where = std::unique_ptr<Host>(Where)});
    Run->List = [&](const BuiltProgram &B, const Selection &, Host &) {
      std::vector<Benchmark> All;
      for (const auto &[Name, Own] : Contents[&B])
        All.push_back({.Id = {Name},
                       .From = &B,
                       .Entered = std::make_shared<ScriptedEntry>(Own)});
      return All;
    };
    return runStages(*Run);
  }

  const RunResults &run(const std::string &Line) {
    EXPECT_EQ(toString(start(Line)), "");
    return Run->Results;
  }

  template <typename Range, typename Function>
  static Words map(const Range &All, Function Name) {
    auto Names = map_range(All, Name);
    return {Names.begin(), Names.end()};
  }
  Words pairs() const {
    return map(Run->Results.Comparisons, [](const Comparison &C) {
      return displayName(C.Name, C.Variant) + " : " +
             displayName(C.BaselineName, C.BaselineVariant);
    });
  }
  Words gates() const {
    return map(Run->Results.Gates, [](const GateResult &G) {
      return std::string(nameOf(G.Outcome));
    });
  }
  Words timed() const {
    return map(Run->Results.Benchmarks,
               [](const BenchmarkResult &B) { return B.Id.title(); });
  }

  std::map<std::string, std::shared_ptr<Recipe>> Recipes;
  std::map<const BuiltProgram *, Functions> Contents;
  Programs Built;
  std::optional<RunResults> Saved;
  std::function<bool()> Interrupted = [] { return false; };
  Request Asked;
  ScriptedHost *Where = nullptr;
  std::unique_ptr<RunState> Run;
  Words Phases;
};

/// With a folder among the inputs, identical code need not be timed.
constexpr char Suite[] = "/ --variant old= --variant new= ";

TEST_F(Stages, APlainRunTakesOnlyTheUsualOnes) {
  build("", {{"f", 100}});
  const RunResults &Results = run("");
  EXPECT_EQ(Phases,
            (Words{"compiling", "linking", "making inputs up",
                   "waiting for a CPU", "measuring", "surveying", "measuring",
                   "comparing", "measuring", "counting", "reporting"}));
  ASSERT_EQ(timed(), Words{"f"});
  const BenchmarkResult &F = Results.Benchmarks[0];
  EXPECT_NEAR(F.TimeNs, 100, 1);
  EXPECT_EQ(F.RunId, "run");
  EXPECT_EQ(F.CodeBytes, 10U);
  EXPECT_TRUE(F.Counts.empty() && F.Warnings.empty() && Results.Notes.empty());
  EXPECT_FALSE(Where->TimedWithoutCpu || Where->HasCpu);
}

TEST_F(Stages, AnErrorEndsThem) {
  build("", {{"f", 100}}).Units.front().Failed = true;
  Error Problem = start("");
  EXPECT_TRUE(Problem.isA<NotBuilt>());
  consumeError(std::move(Problem));
  EXPECT_EQ(Phases.back(), "linking");
  EXPECT_TRUE(Where->Timed.empty());
}

TEST_F(Stages, AnInterruptionKeepsWhatWasFinished) {
  build("", {{"a", 100}, {"b", 200}, {"c", 300}});
  Interrupted = [&] { return Where->Timed.contains("b"); };
  const RunResults &Results = run("--expect 'c < 1s'");
  EXPECT_EQ(timed().front(), "a");
  EXPECT_EQ(Results.NotReached.back(), "c");
  EXPECT_EQ(gates(), Words{"undecided"});
}

TEST_F(Stages, IdenticalCodeIsNotTimed) {
  build("old", {{"changed", 100}, {"same", 10}});
  build("new", {{"changed", 200}, {"same", 10}});
  const RunResults &Results = run(Suite);
  EXPECT_EQ(timed(), (Words{"changed [old]", "changed [new]"}));
  ASSERT_EQ(pairs(), (Words{"same [new] : same [old]",
                            "changed [new] : changed [old]"}));
  EXPECT_EQ(Results.Comparisons[0].Outcome, Verdict::Identical);
  EXPECT_FALSE(Results.Comparisons[0].Timed);
  EXPECT_EQ(Results.Comparisons[1].Outcome, Verdict::Slower);
}

TEST_F(Stages, EndWhenAllIsIdentical) {
  build("old", {{"same", 10}});
  build("new", {{"same", 10}});
  EXPECT_EQ(run(Suite).Comparisons.size(), 1U);
  EXPECT_EQ(Phases.back(), "linking");
}

TEST_F(Stages, OneThatNeedsTimesHasIdenticalCodeTimed) {
  for (const char *Option : {"", "--fail-if-slower=1%", "--bisect",
                             "-o page.html", "--check-results=require"})
    EXPECT_TRUE(maySkipIdentical(parse(std::string(Suite) + Option))) << Option;
  for (const char *Option : {"--time-identical",
                             "--list",
                             "--baseline=f",
                             "--against=saved.json",
                             "--expect 'f < 1s'",
                             "--explain",
                             "--profile",
                             "--asm",
                             "--ir",
                             "--build-costs",
                             "--counters=cycles",
                             "--cold",
                             "--percentiles",
                             "--threads=2",
                             "--bytes=1",
                             "--items=1",
                             "--activity",
                             "--histogram",
                             "--format=lnt",
                             "--format=gbench"})
    EXPECT_FALSE(maySkipIdentical(parse(std::string(Suite) + Option)))
        << Option;
  EXPECT_FALSE(maySkipIdentical(parse("/")));
}

TEST_F(Stages, PairAtEachPointOfASweep) {
  build("", {{"a", 100}, {"b", 200}, {"c", 50}}, {{"N", "1"}});
  build("", {{"a", 100}, {"b", 200}, {"c", 50}}, {{"N", "2"}});
  run("--baseline=a --filter=b");
  EXPECT_EQ(pairs(), (Words{"b/N=1 : a/N=1", "b/N=2 : a/N=2"}));
}

TEST_F(Stages, PairVariantsByNameAndNoteTheRest) {
  build("old", {{"f", 100}, {"gone", 10}});
  build("new", {{"f", 103}});
  const RunResults &Results =
      run("--variant old= --variant new= --fail-if-slower=2%");
  EXPECT_EQ(pairs(), Words{"f [new] : f [old]"});
  EXPECT_EQ(Results.Notes, (std::vector<Note>{{{msg::OnlyIn, "old", "gone"}}}));
  EXPECT_EQ(gates(), Words{"failed"});
}

TEST_F(Stages, AComparisonsSamplesAreTheOnlyOnes) {
  build("", {{"a", 100}, {"b", 300}});
  const RunResults &Results = run("--baseline=a");
  EXPECT_NEAR(Results.Comparisons.at(0).Ratio, 3, 1e-3);
  EXPECT_NEAR(Results.Benchmarks[1].TimeNs / Results.Benchmarks[0].TimeNs, 3,
              1e-3);
  // One process for the plan, and four replicates.
  EXPECT_EQ(Where->Timed["b"], 1 + 4 * Offsets);
  for (const BenchmarkResult &B : Results.Benchmarks) {
    auto [Least, Most] = std::ranges::minmax(B.samples());
    EXPECT_GE(B.TimeNs, Least * (1 - 1e-9));
    EXPECT_LE(B.TimeNs, Most * (1 + 1e-9));
    EXPECT_LT(Most, 1.001 * Least);
  }
}

TEST_F(Stages, TimeInFullWhatLostItsPartner) {
  build("", {{"a", 100}, {"broken", 0}});
  const RunResults &Results = run("--baseline=broken");
  EXPECT_NEAR(Results.Benchmarks.at(0).TimeNs, 100, 0.1);
  EXPECT_EQ(Results.Benchmarks.at(1).Error, "scripted failure");
}

TEST_F(Stages, CompareWithSavedResultsUnpaired) {
  build("", {{"f", 100}});
  Saved = run("");
  Saved->Contexts.front().Host = "other";
  Contents.begin()->second = {{"f", 200}};
  const RunResults &Results = run("--against=saved.json --fail-if-slower=20%");
  EXPECT_EQ(pairs(), Words{"f : f [saved.json]"});
  EXPECT_FALSE(Results.Comparisons.at(0).Paired);
  EXPECT_EQ(gates(), Words{"failed"});
  EXPECT_EQ(Results.Notes.back(),
            (Note{{msg::SavedRunDiffers, Message(msg::HostWas, "other")},
                  "",
                  Severity::Warning}));
}

TEST_F(Stages, NothingRestsOnATimeThatFallsShort) {
  ScriptedEntry Unseen(50);
  Unseen.CanBeFollowed = false;
  build("", {{"a", 100}, {"b", 300}, {"c", Unseen}});
  const RunResults &Results =
      run("--baseline=a --expect 'c < 1s' --expect 'c < 9 * a' "
          "--expect 'a < 9 * c' --expect 'b < 9 * a'");
  EXPECT_EQ(gates(), (Words{"undecided", "undecided", "undecided", "held"}));
  EXPECT_EQ(Results.Comparisons.at(0).Outcome, Verdict::Slower);
  EXPECT_EQ(Results.Comparisons.at(1).Outcome, Verdict::Inconclusive);
  EXPECT_EQ(Results.Notes.at(0),
            (Note{{msg::NoVerdict, Message(msg::TimedUnchecked, "c")}, "c"}));
}

TEST_F(Stages, GatesGetTheCountsThatTheyNeed) {
  build("", {{"broken", 0}, {"f", 100}, {"g", 100}});
  const RunResults &Results =
      run("--expect 'f < 200ns' --expect 'f < 50ns' --expect 'broken < 1s' "
          "--expect 'f < 9 * broken' --expect 'f == 2 allocations' --expect 'f "
          "== 0 allocations'");
  EXPECT_EQ(gates(),
            (Words{"held", "failed", "failed", "failed", "held", "failed"}));
  EXPECT_TRUE(Results.Benchmarks.at(2).Counts.empty());
}

TEST_F(Stages, AColdTimeGetsAHotOneBesideIt) {
  build("", {{"f", 100}});
  const BenchmarkResult &F = run("--cold").Benchmarks.at(0);
  EXPECT_NEAR(F.TimeNs, 500, 5);
  EXPECT_NEAR(F.HotNs.value_or(0), 100, 1);
}

TEST_F(Stages, ThreadsAreSetAgainstTheHostsCores) {
  build("", {{"f", 100}});
  const RunResults &Results = run("--threads=2,4");
  ASSERT_EQ(timed(), (Words{"f/threads=2", "f/threads=4"}));
  EXPECT_FALSE(Results.Benchmarks[0].warned(WarningKind::Oversubscribed));
  EXPECT_TRUE(Results.Benchmarks[1].warned(WarningKind::Oversubscribed));
  EXPECT_NEAR(
      (Results.Benchmarks[1].Counts.at({CounterOrigin::Rate, "scaling"})), 2,
      0.02);
}

} // namespace
