#include "Manifest.h"
#include "jitbench/Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace jitbench {

/// With a file's size, which __has_embed goes by.
static uint64_t typeOf(const ErrorOr<vfs::Status> &Status) {
  return Status ? static_cast<uint64_t>(Status->getType()) +
                      (Status->isRegularFile() ? Status->getSize() << 8 : 0)
                : 0;
}

static uint64_t typeAt(const Twine &Path) {
  return typeOf(vfs::getRealFileSystem()->status(Path));
}

static uint64_t hashListing(const Twine &Folder) {
  uint64_t Sum = 0;
  std::error_code Problem;
  for (sys::fs::directory_iterator It(Folder, Problem), End;
       It != End && !Problem; It.increment(Problem))
    Sum += xxh3_64bits(It->path());
  return Sum;
}

/// Contents are compared, since neither size nor time stamp proves anything.
static bool stillHolds(const Fact &F) {
  if (F.Asked == Fact::Type)
    return typeAt(F.Path) == F.Answer;
  if (F.Asked == Fact::Listing)
    return hashListing(F.Path) == F.Answer;
  // Reading a header is quicker than mapping it.
  auto File = MemoryBuffer::getFile(F.Path, false, true, /*IsVolatile=*/true);
  return File && xxh3_64bits((*File)->getBuffer()) == F.Answer;
}

bool stillHolds(const Manifest &Facts) {
  return all_of(Facts, [](const Fact &F) { return stillHolds(F); });
}

bool defeatsCaching(StringRef Text) {
  return Text.contains("__DATE__") || Text.contains("__TIME") ||
         Text.contains(".incbin") || Text.contains(".include ");
}

namespace {
/// The compiler gets the very bytes that were hashed.
class ReadFile : public vfs::File {
public:
  ReadFile(vfs::Status Status, std::unique_ptr<MemoryBuffer> Bytes)
      : Status(std::move(Status)), Bytes(std::move(Bytes)) {}

  ErrorOr<vfs::Status> status() override { return Status; }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name, int64_t,
                                                   bool, bool) override {
    return std::move(Bytes);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status Status;
  std::unique_ptr<MemoryBuffer> Bytes;
};
} // namespace

RecordingFileSystem::RecordingFileSystem()
    : ProxyFileSystem(vfs::getRealFileSystem()) {}

void RecordingFileSystem::record(const Fact &New) {
  unsigned &Questions = Recorded[New.Path];
  if (!(Questions & 1U << New.Asked))
    Facts.push_back(New);
  Questions |= 1U << New.Asked;
}

ErrorOr<vfs::Status> RecordingFileSystem::status(const Twine &Path) {
  ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
  record({Path.str(), Fact::Type, typeOf(Status)});
  return Status;
}

bool RecordingFileSystem::exists(const Twine &Path) {
  return static_cast<bool>(status(Path));
}

ErrorOr<std::unique_ptr<vfs::File>>
RecordingFileSystem::openFileForRead(const Twine &Path) {
  auto File = ProxyFileSystem::openFileForRead(Path);
  ErrorOr<vfs::Status> Status = File ? (*File)->status() : File.getError();
  if (!Status || !Status->isRegularFile()) {
    record({Path.str(), Fact::Type, typeAt(Path)});
    Cacheable &= !Status || Status->isDirectory();
    return File;
  }
  auto Bytes = (*File)->getBuffer(Path, Status->getSize());
  if (!Bytes)
    return Bytes.getError();
  StringRef Text = (*Bytes)->getBuffer();
  record({Path.str(), Fact::Contents, xxh3_64bits(Text)});
  Cacheable &= isSystemFile(Path.str()) || !defeatsCaching(Text);
  return std::make_unique<ReadFile>(*Status, std::move(*Bytes));
}

vfs::directory_iterator
RecordingFileSystem::dir_begin(const Twine &Folder, std::error_code &Problem) {
  record({Folder.str(), Fact::Listing, hashListing(Folder)});
  return ProxyFileSystem::dir_begin(Folder, Problem);
}

std::vector<std::string>
RecordingFileSystem::userFiles(Fact::Question Asked) const {
  std::vector<std::string> Paths;
  for (const Fact &F : Facts)
    if (F.Asked == Asked && !isSystemFile(F.Path) &&
        !sys::fs::is_directory(F.Path))
      Paths.push_back(F.Path);
  return Paths;
}

} // namespace jitbench
