// Reads from the files of Ninja or of Make how CMake links each target.

#include "jitbench/Build/Project.h"
#include "jitbench/Options/Snippet.h"
#include "jitbench/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace jitbench {

static Flags wordsIn(StringRef Line) {
  return expectedToOptional(splitWords(Line)).value_or(Flags());
}

/// A statement is "build OUTPUT: RULE INPUTS", and its variables follow it.
static void readNinja(const std::string &Folder, StringRef Text,
                      std::vector<LinkStep> &Steps) {
  bool InLink = false;
  for (StringRef Line : split(Text, '\n')) {
    auto [Output, Rest] = Line.split(": ");
    if (Output.consume_front("build ")) {
      Flags Words = wordsIn(Rest);
      InLink = Words.size() > 1 && StringRef(Words[0]).contains("_LINKER");
      if (InLink)
        Steps.push_back({targetOf(rebasePath(Words[1], Folder)),
                         sys::path::filename(Output.split(' ').first).str(),
                         Words});
    } else if (InLink && Line.ltrim().starts_with("LINK_")) {
      append_range(Steps.back().Words, wordsIn(Line));
    }
  }
}

const std::vector<LinkStep> &Project::linkSteps() {
  if (Links)
    return *Links;
  for (const char *Name : {"/build.ninja", "/CMakeFiles/impl-Release.ninja"})
    readNinja(Entries.Folder, contentsOf(Entries.Folder + Name),
              Links ? *Links : Links.emplace());
  std::set<std::string> Targets;
  for (const Database::Listed &Each : Entries.list())
    Targets.insert(targetOf(Each.Object));
  for (const std::string &Target : Targets) {
    Flags Words =
        wordsIn(Target.empty() ? "" : contentsOf(Target + "link.txt"));
    auto Before = find_if(
        Words, [](StringRef Word) { return Word == "-o" || Word == "qc"; });
    if (Words.end() - Before > 1)
      Links->push_back({Target, sys::path::filename(Before[1]).str(), Words});
  }
  return *Links;
}

std::vector<Flags> Project::outsideLibraries(ArrayRef<LinkStep> Steps) const {
  std::vector<Flags> Libraries;
  auto Add = [&](const Flags &Library) {
    if (!is_contained(Libraries, Library))
      Libraries.push_back(Library);
  };
  for (const LinkStep &Step : Steps)
    for (const std::string &Word : Step.Words) {
      // Ninja also lists the file that an -l stands for.
      if (Word.starts_with("/") && isBinary(Word) &&
          !is_contained(Step.Words,
                        "-l" + sys::path::stem(Word).substr(3).str()) &&
          !isWithin(Word, Entries.Folder))
        Add({Word});
      if (!Word.starts_with("-l"))
        continue;
      auto Folder = find_if(Step.Words, [&](StringRef Flag) {
        std::string Stem = (Flag.substr(2) + "/lib" + Word.substr(2)).str();
        return Flag.starts_with("-L") &&
               (sys::fs::exists(Stem + ".so") || sys::fs::exists(Stem + ".a"));
      });
      Add(Folder == Step.Words.end() ? Flags{Word} : Flags{*Folder, Word});
    }
  return Libraries;
}

} // namespace jitbench
