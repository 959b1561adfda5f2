#include "jitbench/Analysis/Diff.h"
#include "jitbench/Analysis/Remarks.h"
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

TEST(Remarks, KeepsEachOfTheUsersOnce) {
  auto Inlined = [](const std::string &File, const std::string &Callee) {
    return "--- !Passed\nPass: inline\nName: Inlined\nDebugLoc: { File: " +
           File +
           ", Line: 3, Column: 1 }\nFunction: _Z1gv\nArgs:\n  - Callee: " +
           Callee + "\n  - String: ' inlined into _Z1gv with (cost=5)'\n...\n";
  };
  std::string Own = Inlined("a.cpp", "_Z1fi");
  EXPECT_EQ(readRemarks(Own + Own + Inlined("b.h", "_Z1hi") +
                            Inlined("a.cpp", "_ZSt3absi"),
                        "dir/a.cpp"),
            (std::vector<Remark>{{3, "f inlined into g"}}));
}
