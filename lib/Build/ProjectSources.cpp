// Lists a project's sources, and ranks them as places to look for a symbol.

#include "jitbench/Build/Project.h"
#include "jitbench/Options/Snippet.h"
#include "jitbench/Support/Files.h"
#include "jitbench/Support/SortBy.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace jitbench {

bool isNamedForTests(StringRef Name) {
  static const Regex Aside(
      "(^|[/_.-])(g?tests?|testing|unittests?|g?mocks?|bench|benchmarks?|"
      "examples?|samples?|demos?|fuzz|fuzzers?|fuzzing)([/_.-]|$)",
      Regex::IgnoreCase);
  return Aside.match(Name);
}

std::string targetOf(StringRef Object) {
  for (StringRef Ending : {".dir/", ".p/"})
    if (size_t At = Object.find(Ending); At != StringRef::npos)
      return Object.take_front(At + Ending.size()).str();
  return "";
}

void Project::listSources() {
  constexpr uint64_t MaxSourceBytes = 256 << 20;
  // Folders above all sources say nothing about any.
  std::string Root = root();
  StringSet<> Seen, Programs;
  auto Add = [&](const std::string &Path, const std::string &Target,
                 ProjectSource::Use Rank) {
    std::optional<std::string> Text =
        sys::fs::exists(Path)
            ? expectedToOptional(readFile(Path, MaxSourceBytes))
            : std::nullopt;
    if (!Text)
      return;
    ProjectSource Own{Path, *Text, Target, Rank, guessDefinitions(*Text)};
    StringRef TargetName = sys::path::filename(StringRef(Target).rtrim('/'));
    std::string Whole = asToday(Path);
    StringRef Relative = Whole;
    if (!Relative.consume_front(BuildFolder) && !Relative.consume_front(Root) &&
        Tree)
      Relative.consume_front(Tree->top());
    if (Own.Seems.HasMain && !Target.empty())
      Programs.insert(Target);
    // A library may well have a bench.c; a folder or a target of that name is
    // none, unless the project itself has it.
    StringRef OwnName = TargetName.split('.').first;
    if (Own.Seems.HasMain ||
        (isNamedForTests(TargetName) && !OwnName.equals_insensitive(name())) ||
        (!isInBuildFolder(Whole) &&
         isNamedForTests(Target.empty() ? Relative
                                        : sys::path::parent_path(Relative))))
      Own.Rank = ProjectSource::Never;
    Sources->push_back(std::move(Own));
    Seen.insert(Path);
  };

  Sources.emplace();
  bool Borrows = Tree && (!isConfigured() || !Tree->isWhole());
  for (const auto &[Source, Object] : Entries.list()) {
    std::string Path = Borrows ? Tree->map(Source) : Source;
    if (!Borrows && !sys::fs::exists(Path))
      Path = asToday(Path);
    if (!languageOf(Path) &&
        (StringRef(Path).contains("cmake_pch.h") ||
         !expectedToOptional(flagsFor(Path)).value_or(DatabaseEntry()).IsCxx))
      continue;
    // What the other version lacks is new, unless the build has made it.
    if (!Borrows || Path != Source || Tree->place(Source) == Source ||
        isInBuildFolder(realPath(Source)))
      Add(Path, targetOf(Object), ProjectSource::InLibrary);
  }
  for (ProjectSource &Each : *Sources)
    if (Programs.contains(Each.Target))
      Each.Rank = std::max(Each.Rank, ProjectSource::InProgram);
  for (const std::string &Name : Borrows ? Tree->changed() : Flags())
    if (std::string Path = Tree->folder() + "/" + Name;
        languageOf(Name) && !Seen.contains(Path) &&
        !sys::fs::exists(asToday(Path)))
      Add(Path, "", ProjectSource::Unlisted);

  // A source of several targets counts as the best of them.
  sortBy(*Sources, &ProjectSource::Rank);
  Seen.clear();
  erase_if(*Sources, [&](const ProjectSource &Each) {
    return !Seen.insert(Each.Path).second;
  });
}

const std::vector<ProjectSource> &Project::sources() {
  if (!Sources)
    listSources();
  return *Sources;
}

} // namespace jitbench
