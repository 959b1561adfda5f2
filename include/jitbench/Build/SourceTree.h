// Another copy of the files that a snippet lies among.

#ifndef JITBENCH_BUILD_SOURCETREE_H
#define JITBENCH_BUILD_SOURCETREE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace jitbench {

class SourceTree {
public:
  /// A git revision's files, in a temporary folder that goes when the result
  /// does. Neither the work tree nor the index of the repository that holds
  /// \p Source is touched.
  static llvm::Expected<std::shared_ptr<SourceTree>>
  checkOut(llvm::StringRef Revision, llvm::StringRef Source);
  ~SourceTree();

  /// Its own copy of a file or a folder or, if it has none, \p Path itself.
  std::string map(llvm::StringRef Path) const;
  /// Refuses a build that reached a changed header of today's all the same, as
  /// through a link or CPATH.
  llvm::Error checkHeaders(llvm::ArrayRef<std::string> Headers) const;
  /// \p Path as "REV:path/in/repository", if it is in the temporary folder.
  std::string describe(llvm::StringRef Path) const;

private:
  std::optional<std::string> counterpart(llvm::StringRef Path) const;

  std::string Name, Top, Folder;
};

} // namespace jitbench

#endif
