// Turns ld's arguments into the files that they stand for.

#ifndef JITBENCH_LIB_LINK_LINKLINE_H
#define JITBENCH_LIB_LINK_LINKLINE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace jitbench {

struct LinkInput {
  enum { Object, Archive, WholeArchive, Shared, SharedIfNeeded } Kind;
  std::shared_ptr<llvm::MemoryBuffer> File;
};

struct LinkInputs {
  /// Linker scripts are expanded, and each file is listed once.
  std::vector<LinkInput> Files;
  std::vector<std::string> RunPaths;
  /// Its shared libraries only stand for those of the machine.
  std::string Sysroot;
  /// Symbols that count as used.
  std::vector<std::string> Undefined;
};

llvm::Expected<LinkInputs> readLinkLine(llvm::ArrayRef<std::string> Arguments);

} // namespace jitbench

#endif
