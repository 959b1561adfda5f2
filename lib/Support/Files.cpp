#include "jitbench/Support/Files.h"
#include "jitbench/Core/Units.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <filesystem>
#include <fstream>
#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

using namespace llvm;

namespace jitbench {

Expected<std::string> readFile(StringRef Path, uint64_t MaxBytes) {
  int FD = STDIN_FILENO;
  if (std::error_code Problem =
          Path == "-" ? std::error_code() : sys::fs::openFileForRead(Path, FD))
    return createFileError(Path, Problem);
  scope_exit Close([&] {
    if (Path != "-")
      close(FD);
  });
  // A pipe or a device has no size, and may have no end.
  sys::fs::file_status Status;
  bool TooLarge = !sys::fs::status(FD, Status) && Status.getSize() > MaxBytes;
  std::string Text;
  for (char Chunk[1 << 16]; !TooLarge; TooLarge = Text.size() > MaxBytes) {
    Expected<size_t> Size = sys::fs::readNativeFile(FD, Chunk);
    if (!Size)
      return createFileError(Path, Size.takeError());
    if (!*Size)
      return Text;
    Text.append(Chunk, *Size);
  }
  return createStringError("'" + Path + "' is larger than the limit of " +
                           formatSize(MaxBytes));
}

std::string readSystemValue(const Twine &Path, StringRef Key) {
  std::ifstream File(Path.str());
  for (std::string Line; std::getline(File, Line);)
    if (StringRef(Line).starts_with(Key))
      return (Key.empty() ? StringRef(Line) : StringRef(Line).split(':').second)
          .trim()
          .str();
  return "";
}

std::string realPath(StringRef Path) {
  std::error_code Problem;
  std::string Real =
      weakly_canonical(std::filesystem::absolute(Path.str(), Problem), Problem);
  return Real.size() > 1 ? StringRef(Real).rtrim('/').str() : Real;
}

const std::string &ownClangFolder() {
  static const std::string Folder = [] {
    std::string Own =
        realPath(realPath("/proc/self/exe") + "/../../libexec/jitbench/clang");
    return sys::fs::is_directory(Own) ? Own : "";
  }();
  return Folder;
}

bool isSystemFile(StringRef Path) {
  if (!ownClangFolder().empty() && isWithin(Path, ownClangFolder()))
    return true;
  // Clang finds its headers, its libraries and its sysroot from its own place.
  StringRef Tools = JITBENCH_LLVM_TOOLS;
  if (!Path.consume_front(sys::path::parent_path(Tools)) &&
      !Path.consume_front("/usr/local"))
    Path.consume_front("/usr");
  // A cross compiler's libraries lie under the name of its target.
  if (StringRef First = Path.substr(1).split('/').first;
      First.ends_with("-linux-gnu"))
    Path = Path.substr(First.size() + 1);
  return any_of(std::array{"/include/", "/lib/", "/lib64/", "/bin/", "/etc/"},
                [&](StringRef Folder) { return Path.starts_with(Folder); });
}

std::vector<std::string>
filesBelow(const std::string &Folder,
           function_ref<bool(const std::string &)> Skips) {
  std::vector<std::string> Names;
  std::error_code Problem;
  for (sys::fs::recursive_directory_iterator
           It(Folder, Problem, /*follow_symlinks=*/false),
       End;
       It != End && !Problem; It.increment(Problem))
    if (Skips(It->path()))
      It.no_push();
    else if (It->type() != sys::fs::file_type::directory_file)
      Names.push_back(It->path().substr(Folder.size() + 1));
  sort(Names);
  return Names;
}

Error copyFiles(const std::string &From, const std::string &To,
                ArrayRef<std::string> Names) {
  namespace fs = std::filesystem;
  for (const std::string &Name : Names) {
    fs::path Source = fs::path(From) / Name, Copy = fs::path(To) / Name;
    std::error_code Problem;
    if (fs::file_status Kind = symlink_status(Source, Problem);
        !is_regular_file(Kind) && !is_symlink(Kind))
      continue;
    create_directories(Copy.parent_path(), Problem);
    copy(Source, Copy, fs::copy_options::copy_symlinks, Problem);
    if (Problem)
      return createFileError(Source.string(), Problem);
  }
  return Error::success();
}

std::string contentsOf(const Twine &Path) {
  if (!sys::fs::is_regular_file(Path))
    return "";
  auto File = MemoryBuffer::getFile(Path);
  return File ? (*File)->getBuffer().str() : "";
}

std::string replaced(StringRef Text, StringRef Old, StringRef New) {
  return Old.empty() ? Text.str() : join(split(Text, Old), New);
}

/// A device or a pipe has to be written in place.
static bool isSpecial(const std::string &Path) {
  bool Other = false;
  return !sys::fs::is_other(Path, Other) && Other;
}

bool isWithin(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.front() == '/');
}

std::string followLinks(const std::string &Given) {
  std::filesystem::path Path = Given;
  constexpr int MaxLinks = 40;
  std::error_code Problem;
  for (int Left = MaxLinks; Left && is_symlink(Path, Problem); --Left)
    Path = Path.parent_path() / read_symlink(Path, Problem);
  return Path;
}

Error checkWritable(const std::string &Path) {
  if (sys::fs::is_directory(Path))
    return createStringError("it is a folder");
  if (sys::fs::exists(Path) && !sys::fs::can_write(Path))
    return createStringError("it is read-only");
  if (isSpecial(Path))
    return Error::success();
  Expected<sys::fs::TempFile> Trial =
      sys::fs::TempFile::create(followLinks(Path) + ".%%%%%%");
  return Trial ? Trial->discard() : Trial.takeError();
}

Error flushStream(raw_fd_ostream &Out, StringRef Name) {
  Out.flush();
  std::error_code Problem = Out.error();
  Out.clear_error();
  return Problem ? createFileError(Name, Problem) : Error::success();
}

Error writeFile(const std::string &Path,
                function_ref<void(raw_ostream &)> Write) {
  if (isSpecial(Path)) {
    std::error_code Problem;
    raw_fd_ostream Out(Path, Problem);
    if (Problem)
      return createFileError(Path, Problem);
    Write(Out);
    return flushStream(Out, Path);
  }
  Expected<sys::fs::TempFile> Draft =
      sys::fs::TempFile::create(followLinks(Path) + ".%%%%%%");
  if (!Draft)
    return createFileError(Path, Draft.takeError());
  if (ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(Path))
    if (std::error_code Problem = sys::fs::setPermissions(Draft->FD, *Mode))
      return joinErrors(createFileError(Path, Problem), Draft->discard());
  raw_fd_ostream Out(Draft->FD, /*shouldClose=*/false);
  Write(Out);
  if (Error E = flushStream(Out, Path))
    return joinErrors(std::move(E), Draft->discard());
  return Draft->keep(followLinks(Path));
}

ReadWatcher::~ReadWatcher() {
  for (const auto &[Path, FD] : Queues)
    close(FD);
}

void ReadWatcher::watch(const std::string &Path) {
  if (!sys::fs::is_regular_file(Path) || Queues.contains(Path))
    return;
  int FD = Queues[Path] = inotify_init1(IN_CLOEXEC);
  inotify_add_watch(FD, Path.c_str(), IN_OPEN);
}

bool ReadWatcher::wasRead(const std::string &Path) const {
  auto Found = Queues.find(Path);
  pollfd Queue{Found == Queues.end() ? -1 : Found->second, POLLIN, 0};
  return poll(&Queue, 1, 0) > 0;
}

} // namespace jitbench
