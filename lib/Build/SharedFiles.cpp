// Finds the files that both sides of a comparison have read.

#include "jitbench/Build/Builder.h"
#include "jitbench/Report/Wording/Messages.h"
#include "jitbench/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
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

/// A project's source is compiled once where all that it reads is the same.
static bool isKnownToBeEqual(const Recipe &R, const std::string &Path) {
  return R.Tree && R.Within &&
         ((R.Tree->map(Path) != Path && !R.Tree->hasOther(Path)) ||
          R.Within->hasEqualCopy(Path));
}

static std::string findEvidence(const BuiltProgram &B, const std::string &Path,
                                bool IsBinary, ArrayRef<std::string> Compiled) {
  const SourceTree &Tree = *B.From->Tree;
  const Project *Within = B.From->Within.get();
  if (Within &&
      sys::path::stem(Within->StaleTemplate) == sys::path::filename(Path))
    return "has another " + Within->StaleTemplate;
  // No other copy has the build folder, nor the headers beside a newer snippet.
  bool BesideNewer =
      !sys::fs::exists(B.Jobs.front().Path) &&
      sys::path::parent_path(Path) == sys::path::parent_path(Compiled.front());
  if (Within && !IsBinary && Tree.map(Path) == Path &&
      (BesideNewer || Within->isGenerated(Path)))
    return "";
  return Tree.findEvidence(Path, IsBinary, Compiled);
}

Error checkSharedFiles(const Programs &All, const std::string &Prefix,
                       bool Gated, RunResults &Results) {
  std::set<std::string> Seen;
  std::vector<std::string> Shared;
  for (const auto &B : All) {
    const BuiltProgram *Other = counterpartOf(*B, All);
    if (!Other)
      continue;
    if (B->From->Within)
      Results.merge({.Notes = B->From->Within->Notes});
    // Variants share their sources on purpose.
    const SourceTree *Tree = B->From->Tree.get();
    FileList Theirs = filesOf(*Other, Prefix, !Tree);
    std::vector<std::string> Compiled;
    for (const CompileJob &Job : Other->Jobs)
      Compiled.push_back(realPath(Job.Path));
    for (const auto &[Path, IsBinary] : filesOf(*B, Prefix, !Tree)) {
      if (!Theirs.contains(Path) || !Seen.insert(Path).second)
        continue;
      if (isKnownToBeEqual(*B->From, Path))
        continue;
      std::string Why = Tree ? findEvidence(*B, Path, IsBinary, Compiled) : "";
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
