// A folder of compiled objects and precompiled headers.

#ifndef JITBENCH_FRONTEND_CACHE_H
#define JITBENCH_FRONTEND_CACHE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace jitbench {

/// Any number of processes may share one. A cache that cannot be read or
/// written behaves as an empty one.
class Cache {
public:
  struct Entry {
    std::unique_ptr<llvm::MemoryBuffer> File;
    llvm::StringRef Payload;
    llvm::StringRef Manifest;
  };

  /// Holds nothing, and keeps nothing.
  Cache() = default;
  /// Creates \p Folder, for its owner alone. A folder that others can write to
  /// is not used, since its entries become code that runs.
  Cache(std::string Folder, uint64_t MaxBytes);
  /// jitbench under XDG_CACHE_HOME.
  static std::string defaultFolder();

  const std::string &folder() const { return Folder; }
  bool enabled() const { return !Folder.empty(); }
  /// Nothing if the entry is missing or damaged.
  std::optional<Entry> load(llvm::StringRef Key) const;
  /// Evicts the least recently used entries to make room.
  void store(llvm::StringRef Key, llvm::StringRef Payload,
             llvm::StringRef Manifest) const;
  /// Gives the bytes that it freed.
  llvm::Expected<uint64_t> clear() const;

private:
  std::string pathFor(llvm::StringRef Key) const;
  llvm::Expected<uint64_t> shrinkTo(uint64_t Bytes) const;

  std::string Folder;
  uint64_t MaxBytes = 0;
};

} // namespace jitbench

#endif
