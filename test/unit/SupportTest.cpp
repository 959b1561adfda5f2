#include "jitbench/Support/Files.h"
#include "jitbench/Support/ForkPool.h"
#include "jitbench/Support/Serialize.h"
#include <csignal>
#include <gtest/gtest.h>

using namespace jitbench;

namespace {
struct Record {
  enum Color : int { Red, Green } Shade = Red;
  std::vector<std::string> Names;
  bool operator==(const Record &) const = default;
};
auto fields(Record &R) { return std::tie(R.Shade, R.Names); }
} // namespace

TEST(Files, AProjectMayLieUnderUsr) {
  for (const char *Path :
       {"/usr/src/app/a.h", "/usr/local/src/a.h", "/usr/libs/a.h", "lib/a.h"})
    EXPECT_FALSE(isSystemFile(Path)) << Path;
  for (const char *Path :
       {"/usr/include/stdio.h", "/usr/bin/../lib/gcc/a.h", "/lib64/ld.so"})
    EXPECT_TRUE(isSystemFile(Path)) << Path;
}

TEST(ForkPool, CopiesGoOnFromOnePointAndReportApart) {
  std::function<std::string()> Task = [] {
    llvm::errs() << "all ";
    ProcessCopies Copies;
    unsigned Number = Copies.start(4);
    if (Number == 2)
      raise(SIGKILL);
    llvm::errs() << Number;
    std::string Seen;
    for (const ForkResult &Copy : Copies.finish("v" + std::to_string(Number)))
      Seen += Copy.Value ? *Copy.Value + ":" + Copy.Output + "," : "lost,";
    return Seen;
  };
  ForkResult Whole = runForked(Task, [] { return false; }).front();
  EXPECT_EQ(Whole.Value, "v1:all 1,lost,v3:all 3,");
  EXPECT_EQ(Whole.Output, "all 0");
}

TEST(Serialize, ReadsBackAWholeRecordAndNoPartOfOne) {
  Record Sent{Record::Green, {"one", "", std::string("t\0o", 3)}};
  std::string Bytes = pack(Sent);
  EXPECT_EQ(unpack<Record>(Bytes), Sent);
  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_FALSE(unpack<Record>(Bytes.substr(0, Size))) << Size;
}
