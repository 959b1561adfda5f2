#include "jitbench/Frontend/Cache.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <cstring>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace jitbench {

namespace {
/// Follows the payload and the manifest, which leaves the payload aligned.
struct Trailer {
  uint64_t PayloadSize, PayloadHash, ManifestHash;

  static Trailer of(StringRef Payload, StringRef Manifest) {
    return {Payload.size(), xxh3_64bits(Payload), xxh3_64bits(Manifest)};
  }
  bool operator==(const Trailer &) const = default;
};
} // namespace

constexpr StringLiteral EntryPrefix = "entry-";

Cache::Cache(std::string Given, uint64_t MaxBytes) : MaxBytes(MaxBytes) {
  sys::fs::file_status Status;
  if (!sys::fs::create_directories(Given, true, sys::fs::owner_all) &&
      !sys::fs::status(Given, Status) && sys::fs::is_directory(Status) &&
      Status.getUser() == geteuid() &&
      !(Status.permissions() & (sys::fs::group_write | sys::fs::others_write)))
    Folder = std::move(Given);
}

std::string Cache::defaultFolder() {
  SmallString<128> Path;
  // The XDG specification says to ignore an empty or relative value.
  if (!sys::path::cache_directory(Path) || !sys::path::is_absolute(Path)) {
    if (!sys::path::home_directory(Path))
      return "";
    sys::path::append(Path, ".cache");
  }
  sys::path::append(Path, "jitbench");
  return std::string(Path);
}

std::string Cache::pathFor(StringRef Key) const {
  return (Folder + "/" + EntryPrefix +
          toHex(BLAKE3::hash<16>(arrayRefFromStringRef(Key)), true))
      .str();
}

std::optional<Cache::Entry> Cache::load(StringRef Key) const {
  if (!enabled())
    return std::nullopt;
  std::string Path = pathFor(Key);
  auto File = MemoryBuffer::getFile(Path, false, false);
  Trailer Saved;
  if (!File || (*File)->getBufferSize() < sizeof(Saved))
    return std::nullopt;
  StringRef Body = (*File)->getBuffer().drop_back(sizeof(Saved));
  std::memcpy(&Saved, Body.end(), sizeof(Saved));
  Entry Found{std::move(*File), Body.take_front(Saved.PayloadSize),
              Body.substr(Saved.PayloadSize)};
  if (Trailer::of(Found.Payload, Found.Manifest) != Saved)
    return std::nullopt;
  // The modification time records the last use.
  utimensat(AT_FDCWD, Path.c_str(), nullptr, 0);
  return Found;
}

void Cache::store(StringRef Key, StringRef Payload, StringRef Manifest) const {
  uint64_t Size = Payload.size() + Manifest.size() + sizeof(Trailer);
  if (!enabled() || Size > MaxBytes)
    return;
  std::string Path = pathFor(Key);
  SmallString<128> Temporary;
  int FD = -1;
  if (sys::fs::createUniqueFile(Path + "-%%%%%%%%", FD, Temporary,
                                sys::fs::OF_None,
                                sys::fs::owner_read | sys::fs::owner_write))
    return;
  Trailer Check = Trailer::of(Payload, Manifest);
  raw_fd_ostream Out(FD, true);
  (Out << Payload << Manifest)
      .write(reinterpret_cast<char *>(&Check), sizeof(Check));
  Out.close();
  if (Out.has_error() || sys::fs::rename(Temporary, Path))
    unlink(Temporary.c_str());
  Out.clear_error();
  consumeError(shrinkTo(MaxBytes).takeError());
}

Expected<uint64_t> Cache::shrinkTo(uint64_t Bytes) const {
  std::vector<std::tuple<sys::TimePoint<>, uint64_t, std::string>> Entries;
  uint64_t Total = 0, Freed = 0;
  std::error_code Problem;
  for (sys::fs::directory_iterator It(Folder, Problem), End;
       It != End && !Problem; It.increment(Problem))
    if (auto Status = It->status();
        Status && sys::path::filename(It->path()).starts_with(EntryPrefix)) {
      Entries.emplace_back(Status->getLastModificationTime(), Status->getSize(),
                           It->path());
      Total += Status->getSize();
    }
  sort(Entries);
  for (const auto &[Used, Size, Path] : Entries) {
    if (Bytes && Total - Freed <= Bytes)
      break;
    if (std::error_code Refused = sys::fs::remove(Path))
      return createFileError(Path, Refused);
    Freed += Size;
  }
  return Freed;
}

Expected<uint64_t> Cache::clear() const { return enabled() ? shrinkTo(0) : 0; }

} // namespace jitbench
