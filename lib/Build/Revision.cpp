// Makes a SourceTree from a git revision. What is the same today is copied from
// the work tree, so git has to fetch and to filter only what differs.

#include "Git.h"
#include "jitbench/Build/SourceTree.h"
#include "jitbench/Options/Snippet.h"
#include "jitbench/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitbench {

/// As many paths as one command line takes for certain.
constexpr size_t PathsAtOnce = 2000;

static Expected<Flags> gitOnPaths(const std::string &Repository, Flags Start,
                                  ArrayRef<std::string> Paths,
                                  const std::string &Index = "") {
  Flags All;
  Start.emplace_back("--");
  for (size_t First = 0; First < Paths.size(); First += PathsAtOnce) {
    Flags Command = Start;
    append_range(Command, Paths.drop_front(First).take_front(PathsAtOnce));
    Expected<Flags> Some = git(Repository, Command, Index);
    if (!Some)
      return Some;
    append_range(All, *Some);
  }
  return All;
}

/// The paths at which the work tree may differ from \p Tree, but for those that
/// a sparse checkout leaves out.
static Expected<Flags> listSuspects(const std::string &Repository,
                                    const std::string &Tree) {
  Flags Differing, Marked, Suspects;
  if (Error E = joinErrors(
          git(Repository, {"diff", "--no-renames", "--name-only",
                           "--ignore-submodules=untracked", "-z", Tree, "--"})
              .moveInto(Differing),
          git(Repository, {"ls-files", "-v", "-z"}).moveInto(Marked)))
    return E;
  StringSet<> LeftOut;
  // Git does not look at a file that has any other mark.
  for (StringRef Entry : Marked)
    if (std::string Path = Entry.substr(2).str(); Entry.front() == 'H')
      continue;
    else if (sys::fs::exists(Repository + "/" + Path))
      Suspects.push_back(Path);
    else if (toUpper(Entry.front()) == 'S')
      LeftOut.insert(Path);
  for (const std::string &Path : Differing)
    if (!LeftOut.contains(Path) &&
        (LeftOut.empty() || isCode(Path) ||
         sys::fs::exists(sys::path::parent_path(Repository + "/" + Path))))
      Suspects.push_back(Path);
  sort(Suspects);
  Suspects.erase(unique(Suspects), Suspects.end());
  return Suspects;
}

/// A filter may download a file, as that of Git LFS does. So it runs on code
/// only.
static Error dropFiltered(const std::string &Repository, Flags &Paths) {
  Expected<Flags> Fields =
      gitOnPaths(Repository, {"check-attr", "-z", "filter"}, Paths);
  if (!Fields)
    return Fields.takeError();
  StringSet<> Filtered;
  for (ArrayRef<std::string> Rest = *Fields; Rest.size() > 2;
       Rest = Rest.drop_front(3))
    if (Rest[2] != "unspecified" && Rest[2] != "unset" && !isCode(Rest[0]))
      Filtered.insert(Rest[0]);
  erase_if(Paths, [&](StringRef Path) { return Filtered.contains(Path); });
  return Error::success();
}

/// With those submodules whose commits are at hand. Gives the paths that it has
/// had git write, or that only the work tree has.
static Expected<Flags> writeTree(const std::string &Repository,
                                 const std::string &Tree,
                                 const std::string &Folder,
                                 const std::string &Index) {
  Flags Entries, Suspects;
  if (Error E =
          git(Repository, {"ls-tree", "-r", "-z", Tree}).moveInto(Entries))
    return E;
  if (Error E = listSuspects(Repository, Tree).moveInto(Suspects))
    return E;
  if (Error E = dropFiltered(Repository, Suspects))
    return E;
  Flags Same, Others;
  for (StringRef Entry : Entries) {
    auto [Object, Name] = Entry.split('\t');
    std::string Path = Name.str(), Own = Repository + "/" + Path;
    if (!Object.consume_front("160000 commit "))
      (binary_search(Suspects, Path) ? Others : Same).push_back(Path);
    else if (sys::fs::exists(Own + "/.git"))
      consumeError(
          writeTree(Own, Object.str(), Folder + "/" + Path, Index).takeError());
  }
  if (Error E = copyFiles(Repository, Folder, Same))
    return E;
  if (Others.empty())
    return Suspects;
  // In a partial clone, this fetches them together.
  consumeError(gitOnPaths(Repository,
                          {"diff", "--no-renames", "--shortstat", Tree}, Others)
                   .takeError());
  if (Error E = git(Repository, {"read-tree", Tree}, Index).takeError())
    return E;
  if (Error E =
          gitOnPaths(Repository, {"checkout-index", "--prefix=" + Folder + "/"},
                     Others, Index)
              .takeError())
    return E;
  return Suspects;
}

Error SourceTree::listChanges(const std::string &Tree, const Flags &Suspects) {
  Flags Fields;
  if (Error E =
          joinErrors(git(Top, {"ls-files", "-z"}).moveInto(Tracked),
                     gitOnPaths(Top,
                                {"diff", "-M", "--name-status",
                                 "--ignore-submodules=untracked", "-z", Tree},
                                Suspects)
                         .moveInto(Fields)))
    return E;
  // A folder has moved along with its files.
  auto Rename = [&](StringRef Old, StringRef New) {
    for (bool SameEnding = true; SameEnding && !Old.empty() && !New.empty();
         Old = sys::path::parent_path(Old), New = sys::path::parent_path(New)) {
      Renamed.try_emplace(New, Old);
      SameEnding = sys::path::filename(Old) == sys::path::filename(New);
    }
  };
  // Git sees no rename where little of a file is left.
  StringMap<std::array<Flags, 2>> DeletedAndAdded;
  for (ArrayRef<std::string> Rest = Fields; Rest.size() > 1;) {
    char Status = Rest.consume_front().front();
    const std::string &Path = Rest.consume_front();
    if (Status == 'R' && !Rest.empty())
      Rename(Path, Changed.emplace_back(Rest.consume_front()));
    else if (Status == 'D' || Status == 'A')
      DeletedAndAdded[sys::path::filename(Path)][Status == 'A'].push_back(Path);
    // With the index left alone, a file that was only touched is listed too.
    if (std::string Own = Top + "/" + Path;
        Status != 'M' || sys::fs::is_directory(Own) || hasOther(Own))
      Changed.push_back(Path);
  }
  for (const auto &Namesakes : DeletedAndAdded)
    if (const auto &[Deleted, Added] = Namesakes.second;
        Deleted.size() == 1 && Added.size() == 1)
      Rename(Deleted.front(), Added.front());
  return Error::success();
}

Expected<std::shared_ptr<SourceTree>>
SourceTree::checkOut(StringRef Revision, const std::string &Top,
                     StringRef Scratch) {
  auto Copy = std::make_shared<SourceTree>();
  Copy->Name = Revision;
  Copy->Top = Top;
  Copy->IsRevision = true;
  Expected<Flags> Tree = git(Top, {"rev-parse", "--verify", "--quiet",
                                   "--end-of-options", Copy->Name + "^{tree}"});
  if (errorToBool(Tree.takeError()))
    return createStringError("--against: " + Top + " has no revision '" +
                             Revision + "'" + adviseOnRevision(Top, Revision));
  if (Error E =
          TemporaryFolder::make(Scratch, "revision").moveInto(Copy->Temporary))
    return E;
  Copy->Folder = Copy->Temporary->Path + "/" + Tree->front();
  if (std::error_code Problem = sys::fs::create_directory(Copy->Folder))
    return createFileError(Copy->Folder, Problem);
  Expected<Flags> Suspects = writeTree(Top, Tree->front(), Copy->Folder,
                                       Copy->Temporary->Path + "/index");
  if (!Suspects)
    return Suspects.takeError();
  if (Error E = Copy->listChanges(Tree->front(), *Suspects))
    return E;
  return Copy;
}

/// Seconds since the epoch, or zero.
static int64_t timeOfLast(const std::string &Repository, Flags Log) {
  int64_t Seconds = 0;
  Log.insert(Log.begin(), {"log", "-1", "--no-show-signature", "--format=%ct"});
  if (std::optional<Flags> Found = expectedToOptional(git(Repository, Log));
      Found && !Found->empty())
    to_integer(Found->front(), Seconds);
  return Seconds;
}

/// A package's headers are as new as its installation, so only a source is
/// judged by its age.
std::string SourceTree::findOutsideChange(const std::string &Path) const {
  std::optional<std::string> Other =
      expectedToOptional(repositoryOf(sys::path::parent_path(Path)));
  int64_t Last = Other ? timeOfLast(*Other, {"--", Path}) : 0;
  if (Last && !expectedToOptional(git(*Other, {"--no-optional-locks", "status",
                                               "--porcelain", "--", Path}))
                   .value_or(Flags())
                   .empty())
    return "that lies outside " + Top +
           ", and has changes that are not committed";
  if (sys::fs::file_status Status; !Last && !sys::fs::status(Path, Status))
    Last = sys::toTimeT(Status.getLastModificationTime());
  return languageOf(Path) &&
                 Last >= timeOfLast(Top, {"--end-of-options", Name, "--"})
             ? "that lies outside " + Top + ", and is newer than the revision"
             : "";
}

} // namespace jitbench
