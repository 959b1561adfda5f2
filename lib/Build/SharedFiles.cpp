// Finds the files that both sides of a comparison have read.

#include "jitbench/Build/Builder.h"
#include "jitbench/Report/Wording/Messages.h"
#include "jitbench/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include <set>

using namespace llvm;

namespace jitbench {

/// Real paths, and whether each is a binary.
using FileList = std::map<std::string, bool>;

/// No compiler tells of these, so any string that names a file may be one.
static std::vector<std::string> assemblerFiles(const CompileJob &Job,
                                               const Unit &U) {
  std::string Text = Job.Text + "\n" + join(Job.Flags, "\n");
  for (const std::string &Header : U.Headers)
    if (auto File = MemoryBuffer::getFile(Header))
      Text += "\n" + (*File)->getBuffer().str();
  if (!includesInAssembly(Text))
    return {};
  std::vector<std::string> Folders{""}, Found;
  mapPaths(Job.Flags,
           [&](StringRef Path) { return Folders.emplace_back(Path); });
  for (StringRef Name : quotedNames(Text))
    for (const std::string &Folder : Folders)
      if (std::string Path = rebasePath(Name, Folder);
          sys::fs::is_regular_file(Path)) {
        Found.push_back(Path);
        break;
      }
  return Found;
}

static FileList filesOf(const BuiltProgram &B, const std::string &Prefix,
                        bool BinariesOnly) {
  FileList Files;
  auto Add = [&](ArrayRef<std::string> Paths, bool IsBinary) {
    for (StringRef Path : Paths)
      if (!Path.starts_with(Prefix + "/share/jitbench/") &&
          !Path.starts_with(Prefix + "/libexec/jitbench/") &&
          sys::fs::is_regular_file(Path))
        Files[realPath(Path)] = IsBinary;
  };
  for (auto [Job, U] : zip(B.Jobs, ArrayRef(B.Units).take_front(
                                       BinariesOnly ? 0 : B.Units.size()))) {
    Add(Job.Path, false);
    Add(U.Headers, false);
    Add(assemblerFiles(Job, U), false);
  }
  Add(B.Linked.UserFiles, true);
  return Files;
}

static std::string shorten(StringRef Path) {
  Path.consume_front(realPath(".") + "/");
  return Path.str();
}

/// What \p B is compared with, if that is another version or variant.
static const BuiltProgram *counterpartOf(const BuiltProgram &B,
                                         const Programs &All) {
  auto Found = find_if(All, [&](const auto &Other) {
    return !Other->From->VersionOf && Other->Point == B.Point &&
           B.From->VersionOf.value_or(Other->From->How.Label) ==
               Other->From->How.Label;
  });
  return Found == All.end() || Found->get() == &B ? nullptr : Found->get();
}

/// The lines that say which version of another project is fetched.
static std::string fetchedVersions(StringRef Script) {
  static const Regex Names("GIT_|URL|CPMAdd|_(TAG|VERSION|COMMIT|HASH) ");
  std::string Lines;
  for (StringRef Line : split(Script, '\n'))
    if (Names.match(Line) && !Line.contains("cmake_"))
      Lines += Line.trim();
  return Lines;
}

/// A changed file from which the user's build may have made \p Path. \p Read
/// are those that today's side compiles for itself.
static std::string findMaker(const Recipe &R, const std::string &Path,
                             const FileList &Read) {
  static const Regex Prose(
      "(^|/)(\\.[^/]*|docs?|LICENSE.*|README.*|NEWS|AUTHORS)(/|$)|"
      "\\.(md|rst|adoc|png|jpg|svg)$");
  for (const std::string &Name : R.Tree->changed()) {
    std::string Today = R.Tree->top() + "/" + Name,
                Text = describesBuild(Name) || languageOf(Name)
                           ? contentsOf(Today)
                           : "";
    if (StringRef(Path).contains("/_deps/")
            ? describesBuild(Name) &&
                  fetchedVersions(Text) !=
                      fetchedVersions(contentsOf(R.Tree->folder() + "/" + Name))
        : Read.contains(Today) || Prose.match(Name) || isNamedForTests(Name) ||
                isHeader(Name)
            ? false
        : languageOf(Name) ? guessDefinitions(Text).HasMain
                           : !describesBuild(Name) || !R.Within->isConfigured())
      return "has another " + Name + ", from which the build may have made it";
  }
  return "";
}

/// Why the other version \p B cannot be built with today's \p Path, if anything
/// says so.
static std::string findEvidence(const BuiltProgram &B, const std::string &Path,
                                bool IsBinary, ArrayRef<std::string> Compiled,
                                const FileList &Read) {
  const Recipe &R = *B.From;
  const SourceTree &Tree = *R.Tree;
  if (Path == Compiled.front() && Tree.map(Path) == Path)
    return "";
  if (R.Within && !IsBinary && R.Within->isInBuildFolder(Path))
    return findMaker(R, Path, Read);
  if (!isWithin(Path, Tree.top()) && Tree.isRevision() && !IsBinary)
    return Tree.findOutsideChange(Path);
  // A newer snippet may bring headers of its own.
  if ((R.HasTodaysSnippet || !sys::fs::exists(B.Jobs.front().Path)) &&
      !IsBinary && Tree.map(Path) == Path &&
      sys::path::parent_path(Path) == sys::path::parent_path(Compiled.front()))
    return "";
  return Tree.findEvidence(Path, IsBinary, Compiled);
}

static Error addProjectNotes(const Project &Own, bool Gated,
                             RunResults &Results) {
  Results.merge({.Notes = Own.Notes});
  if (Own.Unfollowed && Gated)
    return createStringError("--against: " + word(Own.Unfollowed));
  if (Own.Unfollowed)
    Results.merge({.Notes = {{Own.Unfollowed, "", Severity::Warning}}});
  return Error::success();
}

Error checkSharedFiles(const Programs &All, const std::string &Prefix,
                       bool Gated, RunResults &Results) {
  std::set<std::string> Seen;
  std::vector<std::string> Shared;
  for (const auto &B : All) {
    Results.merge({.Notes = B->From->Notes});
    const BuiltProgram *Other = counterpartOf(*B, All);
    if (!Other)
      continue;
    // Variants share their sources on purpose.
    const SourceTree *Tree = B->From->Tree.get();
    if (Error E = Tree && B->From->Within
                      ? addProjectNotes(*B->From->Within, Gated, Results)
                      : Error::success())
      return E;
    FileList Theirs = filesOf(*Other, Prefix, !Tree);
    std::vector<std::string> Compiled;
    for (const CompileJob &Job : Other->Jobs)
      Compiled.push_back(realPath(Job.Path));
    for (const auto &[Path, IsBinary] : filesOf(*B, Prefix, !Tree)) {
      if (!Theirs.contains(Path) || !Seen.insert(Path).second)
        continue;
      std::string Why =
          Tree ? findEvidence(*B, Path, IsBinary, Compiled, Theirs) : "";
      if (Why.empty()) {
        Shared.push_back(shorten(Path));
        continue;
      }
      Message Mixed(IsBinary ? msg::SharesBinary : msg::SharesSource,
                    B->From->How.Label, shorten(Path), Why);
      if (Gated || (Tree->isRevision() && Tree->hasOther(Path)))
        return createStringError("--against: " + word(Mixed));
      Results.warn(Mixed);
    }
  }
  if (!Shared.empty())
    Results.note({Shared.size() > 1 ? msg::SameFiles : msg::SameFile,
                  listNames(Shared)});
  return Error::success();
}

} // namespace jitbench
