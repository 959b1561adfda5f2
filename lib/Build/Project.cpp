// Makes the versions of a project, and gives the flags of their sources.

#include "jitbench/Build/Project.h"
#include "CMake/CMake.h"
#include "jitbench/Build/Recipe.h"
#include "jitbench/Report/Wording/Messages.h"
#include "jitbench/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace jitbench {

Flags redirectFlags(const Flags &Given, const SourceTree &Tree) {
  Flags Own = mapPaths(Given, [&](StringRef Path) { return Tree.map(Path); });
  if (Own != Given)
    append_range(Own, searchFlags(Given));
  return Own;
}

Expected<std::shared_ptr<Project>>
Project::open(StringRef Place, const Cache &Store, bool MayConfigure) {
  auto Own = std::make_shared<Project>();
  Own->Units = std::make_shared<decltype(Units)::element_type>();
  Own->BuildFolder = realPath(Place);
  if (!sys::fs::is_directory(Place))
    Own->BuildFolder = sys::path::parent_path(Own->BuildFolder).str();
  Own->CMake = CMakeProject::open(Own->BuildFolder);
  if (!Own->CMake || !MayConfigure ||
      sys::fs::exists(Own->BuildFolder + "/compile_commands.json")) {
    if (Error E = Database::open(Place).moveInto(Own->Entries))
      return E;
    return Own;
  }
  Own->CMake->NeedsProbe = true;
  if (Error E = Own->configure(Own->CMake->Home, Store))
    return createStringError("-p: " + Place +
                             " has no compile_commands.json, and CMake "
                             "cannot make one:\n" +
                             toString(std::move(E)));
  return Own;
}

static Error writeNew(const std::string &Path, StringRef Text) {
  if (std::error_code Problem =
          sys::fs::create_directories(sys::path::parent_path(Path)))
    return createFileError(Path, Problem);
  return writeFile(Path, [&](raw_ostream &Out) { Out << Text; });
}

/// A path by which a file is found leads to this version's. One that ends up in
/// the code is the user's, as it is in their own build.
Error Project::configure(const std::string &Top, const Cache &Store) {
  std::string Source = Tree ? Tree->folder() : Top;
  Expected<Configuration> Made = CMake->configure(Top, Source, Store);
  if (!Made)
    return Made.takeError();
  std::string Folder =
      CMake->Workspace->Path + "/build-" + utohexstr(xxh3_64bits(Source));
  auto Respell = [&](StringRef Text, bool IsOwn) {
    return replaced(
        replaced(Text, Made->Root + "/build", IsOwn ? Folder : BuildFolder),
        Made->Root + "/source", IsOwn ? Source : Top);
  };
  auto RespellCode = [&](StringRef Text) {
    Flags Lines;
    for (StringRef Line : split(Text, '\n'))
      Lines.push_back(Respell(Line, Line.ltrim("# \t").starts_with("include") ||
                                        includesInAssembly(Line)));
    return join(Lines, "\n");
  };

  std::string Commands;
  for (const auto &[Name, Text] : Made->Built)
    if (Name == "compile_commands.json")
      Commands = Text;
    else if (Error E =
                 writeNew(Folder + "/" + Name,
                          Name.ends_with(".ninja") || Name.ends_with("link.txt")
                              ? Respell(Text, true)
                              : RespellCode(Text)))
      return E;
  for (const auto &[Name, Text] : Made->Written) {
    std::string Path = Source + "/" + Name, Own = RespellCode(Text);
    if (Tree && Tree->isRevision()) {
      if (Error E = writeNew(Path, Own))
        return E;
    } else if (!describesBuild(Name) && contentsOf(Path) != Own) {
      return createStringError("its build writes " + Path +
                               ", which is missing or out of date there");
    }
  }
  if (Error E = Database::respelled(Commands, Folder, [&](StringRef Word) {
                  return Respell(Word, !Word.starts_with("-D"));
                }).moveInto(Entries))
    return E;
  Generated = Folder;
  Ungenerated = Made->Ungenerated;
  return Error::success();
}

Error Project::prepareToCompare(const std::string &Top, const Cache &Store) {
  if (!CMake)
    return Error::success();
  Error Problem = configure(Top, Store);
  if (Problem && CMake->NeedsProbe)
    return Problem;
  Unconfigured = toString(std::move(Problem));
  return Error::success();
}

std::shared_ptr<Project>
Project::versionIn(std::shared_ptr<const SourceTree> Other,
                   const Cache &Store) const {
  auto Own = std::make_shared<Project>();
  Own->Entries = Entries;
  Own->BuildFolder = BuildFolder;
  Own->Generated = Generated;
  Own->CMake = CMake;
  Own->Units = Units;
  Own->Tree = Other;
  if (!Other->isWhole())
    return Own;
  Flags Changed;
  copy_if(Other->changed(), std::back_inserter(Changed), describesBuild);
  std::string Reason =
      CMake ? Unconfigured : "only CMake's builds can be configured anew";
  if (isConfigured() &&
      (Reason = toString(Own->configure(Other->top(), Store))).empty()) {
    if (std::string Choices = CMake->describeChoices(); !Changed.empty())
      Own->Notes.push_back(
          {{msg::ConfiguredAnew, Other->name(), listNames(Changed),
            Choices.empty() ? Message(msg::ItsDefaults) : Choices}});
    return Own;
  }
  if (!Changed.empty())
    Own->Unfollowed = {msg::NotConfigured, Other->name(), listNames(Changed),
                       Reason};
  else if (isConfigured())
    Own->Unfollowed = {msg::NeverConfigured, Other->name(), Reason};
  // Today's flags and generated files stand in.
  Own->BuildFolder = isConfigured() ? Generated : BuildFolder;
  Own->Generated.clear();
  return Own;
}

std::string Project::asToday(StringRef Text) const {
  std::string Own = replaced(Text, Generated, BuildFolder);
  return Tree ? replaced(Own, Tree->folder(), Tree->top()) : Own;
}

Expected<DatabaseEntry> Project::flagsFor(StringRef Path) const {
  bool HasOwnEntries = isConfigured() && (!Tree || Tree->isWhole());
  Expected<DatabaseEntry> Entry = Entries.entryFor(
      !HasOwnEntries                       ? asToday(Path)
      : Tree && !isWithin(Path, Generated) ? Tree->place(realPath(Path))
                                           : realPath(Path));
  if (!Entry)
    return Entry;
  Flags &Own = Entry->Common;
  if (HasOwnEntries) {
    // What git ignores, and what the build has downloaded, is in today's
    // folders.
    for (const std::string &Flag : searchFlags(Own))
      Own.push_back(asToday(Flag));
    Own.push_back("-fmacro-prefix-map=" + Generated + "=" + BuildFolder);
  } else if (Tree) {
    Own = redirectFlags(Own, *Tree);
  }
  // An assertion holds the name of its file.
  if (Tree)
    Own.push_back("-fmacro-prefix-map=" + Tree->folder() + "=" + Tree->top());
  return Entry;
}

std::string Project::root() const {
  if (CMake)
    return CMake->Home;
  std::optional<std::string> Root;
  for (const Database::Listed &Each : Entries.list())
    for (Root = Root.value_or(Each.Source);
         !Root->empty() && !Each.Source.starts_with(*Root + "/");)
      Root = sys::path::parent_path(*Root).rtrim('/').str();
  return Root.value_or(BuildFolder);
}

std::string Project::name() const { return CMake ? CMake->name() : ""; }

bool Project::isInBuildFolder(StringRef Path) const {
  return isWithin(Path, BuildFolder) && !isWithin(root(), BuildFolder);
}

} // namespace jitbench
