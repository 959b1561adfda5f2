#include "jitbench/Core/Units.h"
#include "jitbench/Options/Request.h"
#include <gtest/gtest.h>

using namespace jitbench;
using namespace llvm;
using Words = std::vector<std::string>;

static Request parse(StringRef Line, StringRef File = "") {
  std::vector<ArgumentList> Lists = cantFail(readDirectives(File, "dir/a.cpp"));
  Lists.push_back({cantFail(splitWords(Line))});
  Expected<Request> Parsed = parseArguments(Lists);
  EXPECT_EQ(toString(Parsed.takeError()), "");
  return Parsed ? *Parsed : Request();
}

TEST(Units, ParsesWhatPeopleType) {
  EXPECT_EQ(parseDuration("200us"), 200e3);
  EXPECT_EQ(parseDuration("200 µs"), 200e3);
  EXPECT_EQ(parseDuration("1.5s"), 1.5e9);
  EXPECT_EQ(parseFraction("5%"), parseFraction("0.05"));
  EXPECT_EQ(parseSize("2GiB"), 0x1p31);
  for (const char *Bad : {"", "5", "-1s", "nans", "infs", "1e999s", "1s1"})
    EXPECT_FALSE(parseDuration(Bad)) << Bad;
}

TEST(Units, ShowsThreeFigures) {
  EXPECT_EQ(formatDuration(9412), "9.41 µs");
  EXPECT_EQ(formatDuration(999.9), "1.00 µs");
  EXPECT_EQ(formatNumber(29123), "29,100");
}

TEST(Options, SortsFlagsFromOptions) {
  Request O = parse("a.cpp -O3 -I inc -e x -pthread -p build --samples 5 "
                    "-mllvm -foo b.c -- --filter");
  EXPECT_EQ(O.Inputs, (Words{"a.cpp", "b.c"}));
  EXPECT_EQ(O.Building.CompilerFlags, (Words{"-O3", "-I", "inc", "-pthread",
                                             "-mllvm", "-foo", "--filter"}));
  EXPECT_EQ(O.Building.BuildFolder, "build");
  EXPECT_EQ(O.Sampling.Experiment.MaxSamples, 5U);
}

TEST(Options, OverrideAPresetInAnyOrder) {
  Settings S = parse("--warmups=2 --experiment=perftest --margin=10%")
                   .Sampling.Experiment;
  EXPECT_EQ(S.Warmups, 2U);
  EXPECT_EQ(S.Margin, 0.1);
  EXPECT_EQ(S.Reported, Statistic::Mean);
}

TEST(Options, TheCommandLineWinsOverTheFile) {
  Request O = parse(
      "--set N=3 --variant=-O1 --max-samples=4 -O3",
      "\xEF\xBB\xBF// JITBENCH: --set N=1 --set M=2 -Iinc --variant=-O0 "
      "--min-samples=9\r\nint f(U u = \"x://y\"); // EXPECT: f < 1ns\r\n");
  ASSERT_EQ(O.Choosing.Sweeps.size(), 2U);
  EXPECT_EQ(O.Choosing.Sweeps[1].Values, Words{"3"});
  EXPECT_EQ(O.Building.CompilerFlags, (Words{"-Idir/inc", "-O3"}));
  EXPECT_EQ(O.Building.Variants.size(), 1U);
  EXPECT_EQ(O.Sampling.Experiment.MinSamples, 4U);
  EXPECT_EQ(O.Comparing.Gates.size(), 1U);
}

TEST(Options, VariantsHaveLabelsAndCompilers) {
  std::vector<Variant> All =
      parse("--variant=-DA=1 --variant 'gcc=g++ -O2' --variant 'g++ -DB=2' "
            "--variant=p=--passes=gvn")
          .Building.Variants;
  ASSERT_EQ(All.size(), 4U);
  EXPECT_EQ(All[0].Label, "-DA=1");
  EXPECT_EQ(All[1].Compiler, "g++");
  EXPECT_EQ(All[2].Own, Words{"-DB=2"});
  EXPECT_EQ(All[3].Passes, "gvn");
}

TEST(Options, AnErrorNamesItsOption) {
  for (std::string Word :
       {"--confidence=1.5", "--margin=5", "--margin=0", "--samples=0",
        "--timeout=5", "--statistic=mode", "--filter=(", "--set=N",
        "--expect=f<3", "--counters=bogus", "--frobnicate", "--samples",
        "--fail-if-slower=-1%"})
    EXPECT_NE(
        toString(parseArguments(ArgumentList{{Word}}).takeError()).find(Word),
        std::string::npos)
        << Word;
}

TEST(Sweep, ExpandsRangesAndKeepsBracketsWhole) {
  auto Values = [](StringRef Text) {
    return cantFail(parseSweep(Text)).Values;
  };
  EXPECT_EQ(Values("N=1..3, 8..32*2, 0..10+5"),
            (Words{"1", "2", "3", "8", "16", "32", "0", "5", "10"}));
  EXPECT_EQ(Values("T=map<int, int>,1<<4,1'000,\"a,b\""),
            (Words{"map<int, int>", "1<<4", "1'000", "\"a,b\""}));
  for (const char *Bad : {"N=", "N=1,,2", "N=5..1", "N=0..8*2", "N=1..1e15",
                          "N=1,1", "N=1..256,0,300..1e15"})
    EXPECT_TRUE(errorToBool(parseSweep(Bad).takeError())) << Bad;
}

TEST(Sweep, SeveralMultiplyUpToALimit) {
  Sweep Sixteen = cantFail(parseSweep("N=1..16"));
  EXPECT_EQ(cantFail(expandSweeps({Sixteen, Sixteen})).size(), 256U);
  EXPECT_TRUE(
      errorToBool(expandSweeps({Sixteen, Sixteen, Sixteen}).takeError()));
}

TEST(Gate, EquivalentSpellingsAgree) {
  for (const char *Text : {"a < 0.5 * b", "a<b*0.5", "2 * a < b", "a / b < 0.5",
                           "a < b / 2", "a < 50% * b"}) {
    Gate G = cantFail(parseGate(Text));
    EXPECT_EQ(std::tie(G.Name, G.How, G.Limit, G.Other),
              std::tuple("a", Relation::Less, 0.5, "b"))
        << Text;
  }
  Gate Mirrored = cantFail(parseGate("12 cycles >= fill<int>/N=8"));
  EXPECT_EQ(std::tie(Mirrored.Name, Mirrored.How, Mirrored.What),
            std::tuple("fill<int>/N=8", Relation::AtMost, Quantity::Cycles));
  EXPECT_EQ(cantFail(parseGate("allocations(f) == 0")).What,
            Quantity::Allocations);
  for (const char *Bad : {"", "a", "a <", "a < b < c", "1 < 2", "a == 3ns",
                          "0 * a < b", "bytes(a) < 3 cycles"})
    EXPECT_TRUE(errorToBool(parseGate(Bad).takeError())) << Bad;
}

TEST(Gate, IsDecidedOnTheWholeInterval) {
  EXPECT_EQ(decide({1, 2}, Relation::Less, 3), GateOutcome::Held);
  EXPECT_EQ(decide({1, 4}, Relation::Less, 3), GateOutcome::Undecided);
  EXPECT_EQ(decide({3, 3}, Relation::Less, 3), GateOutcome::Failed);
  EXPECT_EQ(decide({3, 3}, Relation::Equal, 3), GateOutcome::Held);
}
