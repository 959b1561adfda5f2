// Runs other programs, with no shell in between.

#ifndef JITBENCH_SUPPORT_SUBPROCESS_H
#define JITBENCH_SUPPORT_SUBPROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace jitbench {

/// Gives the standard output, and \p WithErrors standard error in it too. If
/// the program fails, the error holds what it printed.
llvm::Expected<std::string> runProgram(llvm::ArrayRef<std::string> Command,
                                       bool WithErrors = false);

/// What this process, or those that it has waited for, have used so far.
double processorNs(bool OfChildren);

/// Removes a folder when it goes, or when this process ends in any other way.
class TemporaryFolder {
public:
  /// It is \p Name within \p Parent, so that paths and with them the keys of
  /// the cache are the same in each run. Where that is taken, it is elsewhere.
  static llvm::Expected<std::shared_ptr<TemporaryFolder>>
  make(llvm::StringRef Parent, llvm::StringRef Name);
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;

  const std::string Path;

private:
  /// It keeps \p LockFD, if that is one, until the folder is gone.
  TemporaryFolder(std::string Made, int LockFD);

  int LockFD, Remover = 0;
};

/// A file that has no name on disk, so that nothing is ever left behind.
class MemoryFile {
public:
  MemoryFile();
  ~MemoryFile();
  MemoryFile(const MemoryFile &) = delete;
  MemoryFile &operator=(const MemoryFile &) = delete;

  int descriptor() const { return FD; }
  /// By which other processes can open it.
  std::string path() const;
  std::string read() const;
  void write(llvm::StringRef Bytes) const;

private:
  int FD;
};

} // namespace jitbench

#endif
