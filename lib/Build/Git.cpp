#include "Git.h"
#include "jitbench/Build/SourceTree.h"
#include "jitbench/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace jitbench {

Expected<Flags> git(const std::string &Repository, const Flags &Arguments,
                    const std::string &Index) {
  // A hook gets these for its own folder, and they would override -C.
  for (const char *Name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR",
                           "GIT_INDEX_FILE", "GIT_PREFIX"})
    unsetenv(Name);
  Flags Command{"git",      "-C",
                Repository, "--literal-pathspecs",
                "-c",       "diff.autoRefreshIndex=false"};
  if (!Index.empty()) {
    Command.insert(Command.begin(), {"env", "GIT_INDEX_FILE=" + Index});
    append_range(Command, Flags{"-c", "core.sparseCheckout=false", "-c",
                                "core.splitIndex=false"});
  }
  append_range(Command, Arguments);
  Expected<std::string> Output = runProgram(Command);
  if (!Output)
    return Output.takeError();
  SmallVector<StringRef> Fields;
  StringRef(*Output).rtrim('\n').split(Fields, '\0', -1, /*KeepEmpty=*/false);
  return Flags(Fields.begin(), Fields.end());
}

Expected<std::string> repositoryOf(StringRef Folder) {
  Expected<Flags> Found = git(Folder.str(), {"rev-parse", "--show-toplevel"});
  if (!Found)
    return Found.takeError();
  return Found->empty() ? "" : realPath(Found->front());
}

Flags listOwnFiles(const std::string &Top) {
  auto IsBuild = [&](const std::string &Path) {
    return Path != Top && sys::fs::exists(Path + "/CMakeCache.txt");
  };
  auto IsMade = [&](const std::string &Path) {
    return is_contained({".git", "CMakeFiles", "CMakeCache.txt"},
                        sys::path::filename(Path)) ||
           IsBuild(Path);
  };
  std::optional<Flags> Listed;
  if (sys::fs::exists(Top + "/.git"))
    Listed =
        expectedToOptional(git(Top, {"ls-files", "-z", "--cached", "--others",
                                     "--directory", "--exclude-standard"}));
  if (!Listed)
    return filesBelow(Top, IsMade);
  Flags Names;
  for (StringRef Entry : *Listed) {
    std::string Name = Entry.rtrim('/').str(), Path = Top + "/" + Name;
    if (IsMade(Path))
      continue;
    if (sys::fs::get_file_type(Path, /*Follow=*/false) !=
        sys::fs::file_type::directory_file)
      Names.push_back(Name);
    else
      for (const std::string &Inner : listOwnFiles(Path))
        Names.push_back(Name + "/" + Inner);
  }
  sort(Names);
  Names.erase(unique(Names), Names.end());
  return Names;
}

static bool isShallow(const std::string &Repository) {
  return expectedToOptional(
             git(Repository, {"rev-parse", "--is-shallow-repository"})) ==
         Flags{"true"};
}

/// CI tends to clone one commit of one branch.
std::string adviseOnRevision(const std::string &Repository,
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
  Expected<Flags> Lines =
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

} // namespace jitbench
