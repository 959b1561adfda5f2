#include "Properties.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include <gtest/gtest.h>
#include <random>

using namespace jitbench;
using namespace llvm;

static std::vector<std::string> seedsFor(StringRef Name) {
  std::vector<std::string> Paths, Seeds;
  if (Name == "object")
    Paths = {SAMPLE_OBJECT};
  if (Name == "results")
    Paths = {TEST_FOLDER "/lit/Inputs/version-1.json"};
  std::error_code Problem;
  for (sys::fs::directory_iterator
           It(TEST_FOLDER "/fuzz/seeds/" + Name, Problem),
       End;
       It != End; It.increment(Problem))
    Paths.push_back(It->path());
  llvm::sort(Paths);
  for (const std::string &Path : Paths)
    if (auto File = MemoryBuffer::getFile(Path))
      Seeds.emplace_back((*File)->getBuffer());
  return Seeds;
}

static void mutate(std::string &Text, std::mt19937 &Random) {
  size_t At = Random() % (Text.size() + 1), From = Random() % (Text.size() + 1);
  switch (Random() % 4) {
  case 0:
    Text.replace(At, 1, 1, static_cast<char>(Random()));
    break;
  case 1:
    Text.replace(At, 1, 1, "0159.-e%*<,\" "[Random() % 13]);
    break;
  case 2:
    Text.erase(At, Random() % 4);
    break;
  default:
    Text.insert(At, Text.substr(From, Random() % 12));
  }
}

TEST(ParserProperties, HoldForMutatedSeeds) {
  for (const Property &P : parserProperties()) {
    std::mt19937 Random(1);
    std::vector<std::string> Seeds = seedsFor(P.Name);
    ASSERT_FALSE(Seeds.empty()) << P.Name.str();
    for (size_t Run = 0; Run < 2000; ++Run) {
      std::string Input = Seeds[Run % Seeds.size()];
      for (size_t Changes = Run < Seeds.size() ? 0 : 1 + Random() % 3; Changes;
           --Changes)
        mutate(Input, Random);
      ASSERT_TRUE(P.Holds(Input)) << P.Name.str() << ": " << Input;
    }
  }
}
