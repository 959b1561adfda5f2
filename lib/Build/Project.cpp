#include "jitbench/Build/Project.h"
#include "Steps.h"
#include "jitbench/Options/Snippet.h"
#include "jitbench/Report/Wording/Messages.h"
#include "jitbench/Support/Files.h"
#include "jitbench/Support/SortBy.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"
#include <set>

using namespace llvm;

namespace jitbench {

Flags redirectFlags(const Flags &Given, const SourceTree &Tree) {
  Flags Own = mapPaths(Given, [&](StringRef Path) { return Tree.map(Path); });
  if (Own != Given)
    append_range(Own, searchFlags(Given));
  return Own;
}

Expected<std::shared_ptr<Project>> Project::open(StringRef BuildFolder) {
  auto Own = std::make_shared<Project>();
  Own->Units = std::make_shared<decltype(Units)::element_type>();
  if (Error E = Database::open(BuildFolder).moveInto(Own->Today))
    return E;
  return Own;
}

std::shared_ptr<Project>
Project::versionIn(std::shared_ptr<const SourceTree> Other,
                   const Cache &Store) const {
  auto Own = std::make_shared<Project>();
  Own->Today = Today;
  Own->Units = Units;
  Own->Tree = Other;
  std::vector<std::string> Changed =
      Other->top() == Other->folder() ? Flags() : changedBuildFiles(*Other);
  if (Changed.empty())
    return Own;

  // CMake may write to the sources, and only a revision's copy is ours.
  std::string Folder = Other->temporary() + "/build";
  Error Problem =
      Other->isRevision()
          ? configure(*Other, Today.Folder, Folder, Store)
          : createStringError("only a git revision is configured anew");
  if (!Problem)
    Problem = Database::open(Folder).moveInto(Own->Configured);
  if (!Problem) {
    Own->Notes.push_back(
        {{msg::ConfiguredAnew, Other->name(), listNames(Changed)}});
    return Own;
  }
  Own->Notes.push_back(
      {.What = {msg::NotConfigured, Other->name(), listNames(Changed),
                toString(std::move(Problem))},
       .Level = Severity::Warning});
  static const Regex Template(
      "\\.(h|hh|hpp|hxx|c|cc|cpp|cxx|inc|def)\\.(in|cmake|cmakein)$");
  for (const std::string &Path : Changed)
    if (Template.match(Path))
      Own->StaleTemplate = Path;
  return Own;
}

static std::string replaced(StringRef Text, StringRef Old, StringRef New) {
  return join(split(Text, Old), New);
}

std::string Project::asToday(std::string Text) const {
  if (Configured)
    Text = replaced(Text, Configured->Folder, Today.Folder);
  return Tree ? replaced(Text, Tree->folder(), Tree->top()) : Text;
}

Expected<DatabaseEntry> Project::flagsFor(StringRef Path) const {
  Expected<DatabaseEntry> Entry = Today.entryFor(asToday(Path.str()));
  if (!Entry || !Tree)
    return Entry;
  if (Configured) {
    // What the build generates is in today's folders only.
    Flags Fallback = searchFlags(Entry->Common);
    if (!(Entry = Configured->entryFor(Path.starts_with(Configured->Folder)
                                           ? Path.str()
                                           : Tree->place(Path))))
      return Entry;
    append_range(Entry->Common, Fallback);
    Entry->Common.push_back("-fmacro-prefix-map=" + Configured->Folder + "=" +
                            Today.Folder);
  } else {
    Entry->Common = redirectFlags(Entry->Common, *Tree);
  }
  // An assertion holds the name of its file.
  Entry->Common.push_back("-fmacro-prefix-map=" + Tree->folder() + "=" +
                          Tree->top());
  return Entry;
}

/// CMake and Meson keep each target's objects in a folder.
static std::string targetOf(StringRef Object) {
  for (StringRef Ending : {".dir/", ".p/"})
    if (size_t At = Object.find(Ending); At != StringRef::npos)
      return Object.take_front(At + Ending.size()).str();
  return "";
}

std::string Project::root() const {
  std::optional<std::string> Root;
  for (const Database::Listed &Each : Today.list()) {
    if (Each.Source.starts_with(Today.Folder + "/") &&
        !sys::fs::exists(Today.Folder + "/.git") &&
        sys::fs::exists(Today.Folder + "/CMakeCache.txt"))
      continue;
    for (Root = Root.value_or(Each.Source);
         !Root->empty() && !Each.Source.starts_with(*Root + "/");)
      Root = sys::path::parent_path(*Root).rtrim('/').str();
  }
  return Root.value_or(Today.Folder);
}

void Project::listSources() {
  static const Regex Aside(
      "(^|[/"
      "_.-])(g?tests?|testing|unittests?|g?mocks?|bench|benchmarks?|examples?|"
      "samples?|demos?|fuzz|fuzzers?|fuzzing)([/_.-]|$)",
      Regex::IgnoreCase);
  constexpr uint64_t MaxSourceBytes = 256 << 20;
  std::vector<Database::Listed> Listed =
      (Configured ? *Configured : Today).list();
  // Folders above all sources say nothing about any.
  std::string Root = root();

  StringSet<> Seen, Programs;
  auto Add = [&](const std::string &Path, const std::string &Target,
                 ProjectSource::Use Rank) {
    std::optional<std::string> Text =
        languageOf(Path) && sys::fs::exists(Path)
            ? expectedToOptional(readFile(Path, MaxSourceBytes))
            : std::nullopt;
    if (!Text)
      return;
    ProjectSource Own{Path, *Text, Target, Rank, guessDefinitions(*Text)};
    StringRef TargetName = sys::path::filename(StringRef(Target).rtrim('/'));
    std::string Whole = asToday(Path);
    StringRef Relative = Whole;
    if (!Relative.consume_front(Root))
      Relative.consume_front(Tree ? Tree->top() : Today.Folder);
    if (Own.Seems.HasMain && !Target.empty())
      Programs.insert(Target);
    // A library may well have a bench.c; a folder or a target of that name is
    // none.
    if (Own.Seems.HasMain || Aside.match(TargetName) ||
        Aside.match(Target.empty() ? Relative
                                   : sys::path::parent_path(Relative)))
      Own.Rank = ProjectSource::Never;
    Sources->push_back(std::move(Own));
    Seen.insert(Path);
  };

  Sources.emplace();
  for (const auto &[Source, Object] : Listed) {
    std::string Path = !Tree || Configured ? Source : Tree->map(Source);
    if (Configured && !sys::fs::exists(Path) &&
        StringRef(Path).starts_with(Configured->Folder))
      Path = asToday(Path);
    // What the other version lacks is new, unless the build has made it.
    if (!Tree || Configured || Path != Source ||
        Tree->place(Source) == Source ||
        (StringRef(Source).starts_with(Today.Folder + "/") &&
         Today.Folder != Tree->top()))
      Add(Path, targetOf(Object), ProjectSource::InLibrary);
  }
  for (ProjectSource &Each : *Sources)
    if (Programs.contains(Each.Target))
      Each.Rank = std::max(Each.Rank, ProjectSource::InProgram);
  if (Tree && Tree->top() != Tree->folder())
    for (const std::string &Path : listFiles(*Tree))
      if (!Seen.contains(Path))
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

std::vector<Flags> Project::outsideLibraries() {
  std::set<std::string> Files{Today.Folder + "/build.ninja"};
  for (const Database::Listed &Each : Today.list())
    Files.insert(targetOf(Each.Object) + "link.txt");
  std::set<std::string> Words;
  for (const std::string &Path : Files)
    if (auto File = MemoryBuffer::getFile(Path))
      for (StringRef Line : split((*File)->getBuffer(), '\n'))
        if (!Path.ends_with(".ninja") || Line.ltrim().starts_with("LINK_"))
          for (const std::string &Word :
               expectedToOptional(splitWords(Line)).value_or(Flags()))
            Words.insert(Word);

  std::vector<Flags> Libraries;
  for (const std::string &Word : Words) {
    if (Word.starts_with("/") && isBinary(Word) &&
        !Word.starts_with(Today.Folder + "/"))
      Libraries.push_back({Word});
    if (!Word.starts_with("-l"))
      continue;
    Libraries.push_back({Word});
    for (const std::string &Folder : Words)
      if (std::string Stem = Folder.substr(std::min<size_t>(2, Folder.size())) +
                             "/lib" + Word.substr(2);
          Folder.starts_with("-L") &&
          (sys::fs::exists(Stem + ".so") || sys::fs::exists(Stem + ".a")))
        Libraries.back() = {Folder, Word};
  }
  return Libraries;
}

bool Project::hasOwnCopy(StringRef Path) const {
  return Configured && Path.consume_front(Today.Folder) &&
         sys::fs::exists(Configured->Folder + Path);
}

uint64_t Project::hashOf(const std::string &Path) {
  auto [Known, IsNew] = Hashes.try_emplace(Path);
  if (IsNew) {
    std::string Own = Tree ? Tree->map(Path) : Path;
    if (hasOwnCopy(Path))
      Own = replaced(Path, Today.Folder, Configured->Folder);
    if (auto File = MemoryBuffer::getFile(Own))
      Known->second = xxh3_64bits((*File)->getBuffer()) | 1;
  }
  return Known->second;
}

std::string Project::keyFor(const CompileJob &Job,
                            const std::string &Variant) const {
  SetVector<std::string, Flags, std::set<std::string>> Words;
  for (const std::string &Flag : Job.Flags)
    if (!Flag.starts_with("-fmacro-prefix-map="))
      Words.insert(StringRef(asToday(Flag)).rtrim('/').str());
  for (const Assignment &Header : Job.Rewritten)
    Words.insert(utohexstr(xxh3_64bits(Header.Value)));
  return join(Words, "\n") + "\n" + Variant + "\n" + asToday(Job.Path) + "\n" +
         utohexstr(xxh3_64bits(Job.Text));
}

const Unit *Project::findCompiled(const CompileJob &Job,
                                  const std::string &Variant) {
  for (const Compiled &Each :
       make_second_range(make_range(Units->equal_range(keyFor(Job, Variant)))))
    if (all_of(Each.Files, [&](const auto &File) {
          return hashOf(File.first) == File.second;
        }))
      return &Each.Result;
  return nullptr;
}

void Project::keepCompiled(const CompileJob &Job, const std::string &Variant,
                           const Unit &Result) {
  Compiled Own{Result};
  for (const std::string &Path :
       concat<const std::string>(Result.Headers, Result.Sought))
    Own.Files.emplace_back(asToday(Path), hashOf(asToday(Path)));
  Units->emplace(keyFor(Job, Variant), std::move(Own));
}

bool Project::isGenerated(StringRef Path) const {
  return Path.starts_with(Today.Folder + "/") &&
         !StringRef(root() + "/").starts_with(Today.Folder + "/");
}

bool Project::hasEqualCopy(const std::string &Path) {
  auto File = MemoryBuffer::getFile(Path);
  return File && hasOwnCopy(Path) &&
         hashOf(Path) == (xxh3_64bits((*File)->getBuffer()) | 1);
}

} // namespace jitbench
