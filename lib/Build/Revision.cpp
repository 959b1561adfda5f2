// Makes a SourceTree from a git revision.

#include "jitbench/Build/SourceTree.h"
#include "jitbench/Support/Files.h"
#include "jitbench/Support/Subprocess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

using namespace llvm;

namespace jitbench {

using Words = std::vector<std::string>;

/// Gives the fields that it prints, which end in NULs.
static Expected<Words> git(const std::string &Repository,
                           const Words &Arguments,
                           const std::string &Index = "") {
  Words Command{"git", "-C", Repository, "-c", "diff.autoRefreshIndex=false"};
  if (!Index.empty())
    Command.insert(Command.begin(), {"env", "GIT_INDEX_FILE=" + Index});
  append_range(Command, Arguments);
  Expected<std::string> Output = runProgram(Command);
  if (!Output)
    return Output.takeError();
  SmallVector<StringRef> Fields;
  StringRef(*Output).rtrim('\n').split(Fields, '\0', -1, /*KeepEmpty=*/false);
  return Words(Fields.begin(), Fields.end());
}

/// With those submodules whose commits are at hand.
static Error writeTree(const std::string &Repository, const std::string &Tree,
                       const std::string &Folder, const std::string &Index) {
  for (const Words &Step :
       {Words{"read-tree", Tree},
        Words{"checkout-index", "--all", "--prefix=" + Folder + "/"}})
    if (Error E = git(Repository, Step, Index).takeError())
      return E;
  Expected<Words> Entries = git(Repository, {"ls-tree", "-r", "-z", Tree});
  if (!Entries)
    return Entries.takeError();
  for (StringRef Entry : *Entries) {
    if (!Entry.consume_front("160000 commit "))
      continue;
    auto [Commit, Path] = Entry.split('\t');
    if (std::string Module = Repository + "/" + Path.str();
        sys::fs::exists(Module + "/.git"))
      consumeError(
          writeTree(Module, Commit.str(), Folder + "/" + Path.str(), Index));
  }
  return Error::success();
}

Error SourceTree::makeFolder(StringRef Scratch) {
  // A second run at the same time finds this taken, and makes do without it.
  int LockFD = open(Scratch.str().c_str(), O_RDONLY | O_CLOEXEC);
  SmallString<128> Made(Scratch);
  Made += "/revision";
  if (LockFD < 0 || flock(LockFD, LOCK_EX | LOCK_NB) ||
      sys::fs::remove_directories(Made) ||
      sys::fs::create_directory(Made, /*IgnoreExisting=*/false))
    if (std::error_code Problem =
            sys::fs::createUniqueDirectory("jitbench", Made))
      return createFileError(Made, Problem);
  Temporary = realPath(Made);
  Lease.emplace(Temporary, LockFD);
  return Error::success();
}

Error SourceTree::listChanges(const std::string &Tree) {
  Words Fields;
  if (Error E = joinErrors(
          git(Top, {"ls-files", "-z"}).moveInto(Tracked),
          git(Top, {"diff", "-M", "--name-status",
                    "--ignore-submodules=untracked", "-z", Tree, "--"})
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
  StringMap<std::array<Words, 2>> DeletedAndAdded;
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

static bool isShallow(const std::string &Repository) {
  return expectedToOptional(
             git(Repository, {"rev-parse", "--is-shallow-repository"})) ==
         Words{"true"};
}

/// CI tends to clone one commit of one branch.
static std::string adviseOnRevision(const std::string &Repository,
                                    StringRef Revision) {
  auto Has = [&](const Twine &Name) {
    return !errorToBool(git(Repository, {"rev-parse", "--verify", "--quiet",
                                         "--end-of-options", Name.str()})
                            .takeError());
  };
  StringRef Start =
      Revision.take_until([](char C) { return C == '~' || C == '^'; });
  if (Has("origin/" + Revision))
    return "; write git:origin/" + Revision.str();
  if (!isShallow(Repository))
    return "";
  std::string Lead = "; this clone is shallow, so first run: git fetch ";
  if (Start != Revision && Has(Start))
    return Lead + "--unshallow";
  Lead += Start == Revision ? "--depth=1 origin " : "--unshallow origin ";
  if (Start.size() >= 7 && all_of(Start, isHexDigit))
    return Start.size() >= 40
               ? Lead + Start.str()
               : "; this clone is shallow, so first run: git fetch --unshallow";
  bool IsRemote = Start.consume_front("origin/");
  std::string Names = (Start + ":" + (IsRemote ? "refs/remotes/origin/" : "") +
                       Start)
                          .str(),
              Quoted;
  raw_string_ostream Out(Quoted);
  sys::printArg(Out, Names, /*Quote=*/false);
  return Lead + Quoted;
}

Expected<std::vector<Commit>> listCommits(const std::string &Repository,
                                          const std::string &From,
                                          const std::string &To) {
  if (errorToBool(git(Repository, {"merge-base", "--end-of-options", From, To})
                      .takeError()))
    return createStringError(
        From + " and " + To + " have no history in common" +
        (isShallow(Repository)
             ? "; this clone is shallow, so first run: git fetch --unshallow"
             : ""));
  Expected<Words> Lines =
      git(Repository, {"log", "--first-parent", "--reverse",
                       "--no-show-signature", "-z", "--format=%H%n%h%n%P%n%s",
                       "--end-of-options", From + ".." + To, "--"});
  if (!Lines)
    return Lines.takeError();
  std::vector<Commit> All;
  for (StringRef Entry : *Lines) {
    SmallVector<StringRef> Fields, Parents;
    Entry.split(Fields, '\n');
    Fields.resize(4);
    SplitString(Fields[2], Parents);
    All.push_back({Fields[0].str(),
                   Fields[1].str(),
                   Fields[3].str(),
                   {Parents.begin(), Parents.end()}});
  }
  return All;
}

Expected<std::shared_ptr<SourceTree>>
SourceTree::checkOut(StringRef Revision, StringRef Source, StringRef Scratch) {
  auto Copy = std::make_shared<SourceTree>();
  Copy->Name = Revision;
  Expected<Words> Found = git(sys::path::parent_path(Source).str(),
                              {"rev-parse", "--show-toplevel"});
  if (!Found)
    return createStringError("--against=git:" + Revision + ": " +
                             toString(Found.takeError()));
  const std::string &Top = Copy->Top = Found->front();
  Expected<Words> Tree = git(Top, {"rev-parse", "--verify", "--quiet",
                                   "--end-of-options", Copy->Name + "^{tree}"});
  if (errorToBool(Tree.takeError()))
    return createStringError("--against: " + Top + " has no revision '" +
                             Revision + "'" + adviseOnRevision(Top, Revision));
  if (Error E = Copy->makeFolder(Scratch))
    return E;
  Copy->Folder = Copy->Temporary + "/" + Tree->front();
  if (Error E = writeTree(Top, Tree->front(), Copy->Folder,
                          Copy->Temporary + "/index"))
    return E;
  if (Error E = Copy->listChanges(Tree->front()))
    return E;
  return Copy;
}

} // namespace jitbench
