// A git revision's files, in a temporary folder that goes when this does.

#ifndef JITBENCH_LIB_DRIVER_REVISION_H
#define JITBENCH_LIB_DRIVER_REVISION_H

#include "Build.h"

namespace jitbench {

class Revision {
public:
  Revision() = default;
  ~Revision();
  Revision(const Revision &) = delete;
  Revision &operator=(const Revision &) = delete;

  /// From the repository that holds \p Source. Neither its work tree nor its
  /// index is touched.
  llvm::Error checkOut(llvm::StringRef Name, llvm::StringRef Source);
  /// These make \p R read the revision's sources, and its headers.
  llvm::Error redirectSources(Recipe &R) const;
  void redirectFlags(Recipe &R) const;
  /// Refuses a build of the revision that reached a changed header of the work
  /// tree all the same, as through a link or CPATH.
  llvm::Error checkHeaders(const Builds &All) const;
  /// \p Path as "REV:path/in/repository", if it is in the temporary folder.
  std::string describe(llvm::StringRef Path) const;

private:
  std::optional<std::string> counterpart(llvm::StringRef Path) const;

  std::string Name, Top, Folder;
};

} // namespace jitbench

#endif
