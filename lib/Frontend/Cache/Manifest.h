// What decides whether a cached object, or a precompiled start of a source, can
// be used again.

#ifndef JITBENCH_LIB_FRONTEND_CACHE_MANIFEST_H
#define JITBENCH_LIB_FRONTEND_CACHE_MANIFEST_H

#include "jitbench/Harness/Unit.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace jitbench {

/// One answer from the file system. Missing files count too: that is how a new
/// header that shadows another is noticed.
struct Fact {
  enum Question : int { Type, Contents, Listing };
  std::string Path;
  Question Asked = Type;
  uint64_t Answer = 0;
};
inline auto fields(Fact &F) { return std::tie(F.Path, F.Asked, F.Answer); }

using Manifest = std::vector<Fact>;

bool stillHolds(const Manifest &Facts);

/// Whether compiling \p Text could depend on the time, or on files that the
/// assembler opens for itself.
bool defeatsCaching(llvm::StringRef Text);

/// The real file system, with a record of what was asked of it.
class RecordingFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  RecordingFileSystem();

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &Folder,
                                          std::error_code &Problem) override;

  void record(const Fact &New);
  const Manifest &manifest() const { return Facts; }
  bool cacheable() const { return Cacheable; }
  /// Those of which this was asked, but for the system's.
  std::vector<std::string> userFiles(Fact::Question Asked) const;

private:
  Manifest Facts;
  /// For each path, a bit for each question.
  llvm::StringMap<unsigned> Recorded;
  bool Cacheable = true;
};

constexpr char PreambleFileName[] = "<jitbench includes>";

struct Preamble {
  /// The directives alone, so that edits to the rest leave it as it is.
  CompileJob Header;
  /// The job with blanks in their place, so that lines and offsets hold.
  CompileJob Rest;
};

std::optional<Preamble> splitPreamble(const CompileJob &Job);

} // namespace jitbench

#endif
