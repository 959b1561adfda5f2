#include "jitbench/Support/Files.h"
#include "jitbench/Support/Serialize.h"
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

TEST(Serialize, ReadsBackAWholeRecordAndNoPartOfOne) {
  Record Sent{Record::Green, {"one", "", std::string("t\0o", 3)}};
  std::string Bytes = pack(Sent);
  EXPECT_EQ(unpack<Record>(Bytes), Sent);
  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_FALSE(unpack<Record>(Bytes.substr(0, Size))) << Size;
}
