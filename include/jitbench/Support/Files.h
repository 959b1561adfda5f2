// Reading and writing whole files.

#ifndef JITBENCH_SUPPORT_FILES_H
#define JITBENCH_SUPPORT_FILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <map>

namespace jitbench {

/// "-" is standard input.
llvm::Expected<std::string> readFile(llvm::StringRef Path, uint64_t MaxBytes);

/// The first line of a file under /proc or /sys that starts with \p Key, from
/// after its colon; with no key, the first line. Empty if there is none.
std::string readSystemValue(const llvm::Twine &Path, llvm::StringRef Key = "");

/// With links followed, as far as it exists; absolute in any case.
std::string realPath(llvm::StringRef Path);
/// Both are spelled alike.
bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);
/// The file that writing to \p Path would make or replace.
std::string followLinks(const std::string &Path);
/// The prefix of Clang's headers within this installation; empty if it has
/// none.
const std::string &ownClangFolder();
/// Whether it belongs to the compiler or to an installed library, and so is not
/// expected to change.
bool isSystemFile(llvm::StringRef Path);

/// The files and links below \p Folder, from there and in order, but for what
/// \p Skips. That is given whole paths.
std::vector<std::string>
filesBelow(const std::string &Folder,
           llvm::function_ref<bool(const std::string &)> Skips);
/// With their modes, and links as links. One that is missing is passed over.
llvm::Error copyFiles(const std::string &From, const std::string &To,
                      llvm::ArrayRef<std::string> Names);
/// Empty if it cannot be read.
std::string contentsOf(const llvm::Twine &Path);
std::string replaced(llvm::StringRef Text, llvm::StringRef Old,
                     llvm::StringRef New);

/// Whether writeFile() is likely to work. It changes nothing.
llvm::Error checkWritable(const std::string &Path);
/// The file appears whole or not at all, and keeps its mode.
llvm::Error writeFile(const std::string &Path,
                      llvm::function_ref<void(llvm::raw_ostream &)> Write);
/// Gives what went wrong with \p Out, which LLVM would otherwise abort on.
llvm::Error flushStream(llvm::raw_fd_ostream &Out, llvm::StringRef Name);

/// Notices when any process reads certain files, as far as the system lets it.
class ReadWatcher {
public:
  ReadWatcher() = default;
  ~ReadWatcher();
  ReadWatcher(const ReadWatcher &) = delete;
  ReadWatcher &operator=(const ReadWatcher &) = delete;

  void watch(const std::string &Path);
  bool wasRead(const std::string &Path) const;

private:
  /// Each file has a queue of its own.
  std::map<std::string, int> Queues;
};

} // namespace jitbench

#endif
