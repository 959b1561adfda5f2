#include "jitbench/Analysis/Diff.h"
#include "jitbench/Analysis/ToolOutput.h"
#include <gtest/gtest.h>

using namespace jitbench;

TEST(Diff, ShowsChangesWithContext) {
  EXPECT_EQ(diffText("a\nb\n", "a\nb\n"), "");
  EXPECT_EQ(diffText("1\n2\n3\n4\n5\nold\n", "1\n2\n3\n4\n5\nnew\n"),
            "…\n 3\n 4\n 5\n-old\n+new\n");
}

TEST(Diff, AlignsListsLongerThanItsWindow) {
  std::vector<std::string> Lines(5000);
  for (size_t I = 0; I < Lines.size(); ++I)
    Lines[I] = std::to_string(I);
  std::vector<llvm::StringRef> Old(Lines.begin(), Lines.end()), New = Old;
  New.erase(New.begin() + 100, New.begin() + 110);
  EXPECT_EQ(alignLines(Old, New).size(), 4990U);
}

TEST(ToolOutput, ReadsTheModelsBottleneck) {
  Prediction P =
      readPrediction("Iterations:        100\nTotal Cycles:      450\n  "
                     "Resource Pressure       [ 80.0% ]\n  - Divider  [ 80.0% "
                     "]\n  Data Dependencies:      [ 1.5% ]\n")
          .value_or(Prediction());
  EXPECT_EQ(P.CyclesPerIteration, 4.5);
  EXPECT_EQ(P.Bottleneck, "execution units (Divider)");
  EXPECT_FALSE(readPrediction("error"));
}

TEST(ToolOutput, KeepsEachOfTheUsersRemarksOnce) {
  std::string Line = "a.cpp:3:1: remark: '_Z1fi' inlined into '_Z1gv' with "
                     "(cost=5) [-Rpass=inline]\n";
  EXPECT_EQ(readRemarks(Line + Line + "b.h:1:1: remark: other\n", "a.cpp"),
            (std::vector<Remark>{{3, "'f' inlined into 'g'"}}));
}
