// Another copy of the files that a snippet lies among.

#ifndef JITBENCH_BUILD_SOURCETREE_H
#define JITBENCH_BUILD_SOURCETREE_H

#include "jitbench/Support/Subprocess.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace jitbench {

struct Commit {
  std::string Hash, ShortHash, Subject;
  std::vector<std::string> Parents;
};

class SourceTree {
public:
  /// A git revision's files, in a temporary folder that goes when the result
  /// does. Neither the work tree at \p Top nor its index is touched. Within \p
  /// Scratch, if that is given, a revision has the same path each time, so that
  /// its objects can come from the cache.
  static llvm::Expected<std::shared_ptr<SourceTree>>
  checkOut(llvm::StringRef Revision, const std::string &Top,
           llvm::StringRef Scratch);
  /// \p Other is a copy of \p Source, or of a folder above it. If it lacks
  /// \p Source, that is the first one which holds \p ProjectFolder too.
  static llvm::Expected<std::shared_ptr<SourceTree>>
  around(llvm::StringRef Other, llvm::StringRef Source,
         llvm::StringRef ProjectFolder = "");

  bool isRevision() const { return IsRevision; }
  /// Whether it stands for all of top(), and not for one file.
  bool isWhole() const { return IsRevision || IsWhole; }
  const std::string &name() const { return Name; }
  /// Today's folder, and this tree's counterpart of it.
  const std::string &top() const { return Top; }
  const std::string &folder() const { return Folder; }
  /// The files that differ from today's, from the top.
  const std::vector<std::string> &changed() const { return Changed; }
  /// Where it would have today's \p Path, whether it does or not.
  std::string place(llvm::StringRef Path) const;
  /// Its own copy of a file or a folder or, if it has none, \p Path itself.
  std::string map(llvm::StringRef Path) const;
  /// \p Path as "REV:path/in/repository", if it is in the temporary folder.
  std::string describe(llvm::StringRef Path) const;

  /// Whether it has a copy of today's file \p Path with other contents.
  bool hasOther(llvm::StringRef Path) const;
  /// Why today's \p Path cannot stand for its own; empty if nothing says so.
  /// \p Compiled are the sources that both sides build for themselves.
  std::string findEvidence(llvm::StringRef Path, bool IsBinary,
                           llvm::ArrayRef<std::string> Compiled) const;

  /// The same for one that lies outside a revision's repository.
  std::string findOutsideChange(const std::string &Path) const;

private:
  /// From Top, if it lies there.
  std::optional<std::string> relative(llvm::StringRef Path) const;
  llvm::Error listChanges(const std::string &Tree,
                          const std::vector<std::string> &Suspects);
  void compareFolders();
  std::string findChangedInput(llvm::StringRef Binary,
                               llvm::ArrayRef<std::string> Compiled) const;

  /// Folder is the counterpart of today's Top.
  std::string Name, Top, Folder;
  /// Whether it is said to be a copy of all of Top, and not of one file.
  bool IsWhole = false;
  bool IsRevision = false;
  std::shared_ptr<TemporaryFolder> Temporary;
  /// Paths count from Top.
  std::vector<std::string> Changed, Tracked;
  /// From today's paths to former ones.
  llvm::StringMap<std::string> Renamed;
};

/// Whether its name is that of a source, a header or a file of a build system.
bool isCode(llvm::StringRef Path);
bool isHeader(llvm::StringRef Path);
bool describesBuild(llvm::StringRef Path);

/// Those after \p From up to \p To along first parents, the oldest first.
llvm::Expected<std::vector<Commit>> listCommits(const std::string &Repository,
                                                const std::string &From,
                                                const std::string &To);

} // namespace jitbench

#endif
