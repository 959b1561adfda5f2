#include "jitbench/JIT/ExecutorProcess.h"
#include "jitbench/JIT/Cpu.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

using namespace llvm;
using namespace jitbench::protocol;

namespace jitbench {

constexpr size_t MailboxBytes = sizeof(Mailbox) * MailboxCount;

static Error systemError(const Twine &What) {
  return createStringError(What + ": " + errnoAsErrorCode().message());
}

/// Libraries are loaded before the executor's main, as they are for a native
/// program: their thread-locals are static, and their malloc is the only one.
static std::vector<std::string>
environmentFor(const Program &P, std::vector<std::string> Preload) {
  std::vector<std::string> Folders = P.LibraryFolders;
  for (StringRef Library : P.SharedLibraries) {
    // A library's own dependencies are often beside it.
    StringRef Folder = sys::path::parent_path(Library);
    if (!Folder.empty() && !Folder.starts_with("/usr/lib") &&
        !Folder.starts_with("/lib") && !is_contained(Folders, Folder))
      Folders.push_back(Folder.str());
    // LD_PRELOAD splits at spaces, and LD_LIBRARY_PATH does not.
    Preload.emplace_back(Library.contains(' ') ? sys::path::filename(Library)
                                               : Library);
  }

  std::vector<std::string> Variables;
  for (char **Entry = environ; *Entry; ++Entry) {
    auto [Name, Value] = StringRef(*Entry).split('=');
    bool IsPreload = Name == "LD_PRELOAD";
    if (!IsPreload && Name != "LD_LIBRARY_PATH") {
      Variables.emplace_back(*Entry);
      continue;
    }
    Variables.push_back(std::string(SavedPrefix) + *Entry);
    std::vector<std::string> &List = IsPreload ? Preload : Folders;
    if (!Value.empty())
      List.insert(IsPreload ? List.begin() : List.end(), Value.str());
  }
  Variables.push_back("LD_PRELOAD=" + join(Preload, ":"));
  Variables.push_back("LD_LIBRARY_PATH=" + join(Folders, ":"));
  return Variables;
}

static int spawn(pid_t &Pid, const ExecutorOptions &Options, int Socket,
                 int Mailboxes, std::vector<std::string> Variables) {
  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  // Either descriptor may have the other's final number.
  int Aside = std::max({Socket, Mailboxes, MailboxFD}) + 1;
  posix_spawn_file_actions_adddup2(&Files, Mailboxes, Aside);
  posix_spawn_file_actions_adddup2(&Files, Socket, SocketFD);
  posix_spawn_file_actions_adddup2(&Files, Aside, MailboxFD);
  posix_spawn_file_actions_addclosefrom_np(&Files, MailboxFD + 1);
  if (Options.Output != Streams::Inherited)
    posix_spawn_file_actions_addopen(&Files, STDIN_FILENO, "/dev/null",
                                     O_RDONLY, 0);
  if (Options.Output == Streams::Silent)
    posix_spawn_file_actions_addopen(&Files, STDOUT_FILENO, "/dev/null",
                                     O_WRONLY, 0);
  if (Options.Output == Streams::Shown)
    posix_spawn_file_actions_adddup2(&Files, STDERR_FILENO, STDOUT_FILENO);

  // In a session of its own, it outlives whatever kills jitbench's process
  // group for long enough to clean up.
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  sigset_t All;
  sigfillset(&All);
  posix_spawnattr_setsigdefault(&Attributes, &All);
  posix_spawnattr_setflags(&Attributes,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);

  std::string Path = Options.Path;
  char *Arguments[] = {Path.data(), nullptr};
  std::vector<char *> Environment;
  Environment.reserve(Variables.size() + 1);
  for (std::string &Variable : Variables)
    Environment.push_back(Variable.data());
  Environment.push_back(nullptr);

  OnAllCpus Unpinned;
  int Problem = posix_spawn(&Pid, Path.c_str(), &Files, &Attributes, Arguments,
                            Environment.data());
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Files);
  return Problem;
}

Expected<std::unique_ptr<ExecutorProcess>>
ExecutorProcess::start(const Program &P, const ExecutorOptions &Options,
                       StringRef ExtraLibrary) {
  auto Self = std::make_unique<ExecutorProcess>();
  int Ends[2] = {-1, -1};
  int Shared = memfd_create("jitbench-mailboxes", MFD_CLOEXEC);
  scope_exit CloseShared([&] { close(Shared); });
  if (Shared < 0 || ftruncate(Shared, MailboxBytes))
    return systemError("cannot create shared memory");
  void *Mapped = mmap(nullptr, MailboxBytes, PROT_READ | PROT_WRITE, MAP_SHARED,
                      Shared, 0);
  if (Mapped == MAP_FAILED)
    return systemError("cannot map shared memory");
  Self->Mailboxes = static_cast<Mailbox *>(Mapped);

  std::vector<std::string> Preload;
  if (!ExtraLibrary.empty()) {
    int FD = Self->LibraryFD = memfd_create("jitbench-tls", MFD_CLOEXEC);
    if (!transfer(
            ExtraLibrary.data(), ExtraLibrary.size(),
            [&](const char *At, size_t Left) { return write(FD, At, Left); }))
      return systemError("cannot create thread-local storage");
    Preload.push_back(("/proc/" + Twine(getpid()) + "/fd/" + Twine(FD)).str());
  }

  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends))
    return systemError("cannot create a socket");
  Self->Socket = Ends[0];
  int Problem = spawn(Self->Pid, Options, Ends[1], Shared,
                      environmentFor(P, std::move(Preload)));
  close(Ends[1]);
  if (Problem)
    return createStringError("cannot start " + Options.Path + ": " +
                             std::strerror(Problem));

  constexpr int StartLimitMs = 20'000;
  pollfd Ready{Self->Socket, POLLIN, 0};
  if (poll(&Ready, 1, StartLimitMs) != 1 ||
      !receiveAll(Self->Socket, &Self->Greeting, sizeof(Hello))) {
    kill(-Self->Pid, SIGKILL);
    return createStringError(
        "the program's shared libraries failed to load or to initialize" +
        (P.Exports.empty() ? ""
                           : "; their constructors cannot use what the program "
                             "defines, such as '" +
                                 demangle(P.Exports.front()) + "'"));
  }
  return Self;
}

void ExecutorProcess::beginExit() {
  // A forked compiler may hold a copy of the descriptor.
  shutdown(Socket, SHUT_RDWR);
}

ExecutorProcess::~ExecutorProcess() {
  beginExit();
  close(Socket);
  if (Pid > 0)
    waitpid(Pid, nullptr, 0);
  close(LibraryFD);
  if (Mailboxes)
    munmap(Mailboxes, MailboxBytes);
}

void ExecutorProcess::exchange(const Request &R, StringRef Payload,
                               MutableArrayRef<uint64_t> Answer) {
  Failed = Failed || !sendAll(Socket, &R, sizeof(R)) ||
           !sendAll(Socket, Payload.data(), Payload.size()) ||
           !receiveAll(Socket, Answer.data(), Answer.size() * sizeof(uint64_t));
}

uint64_t ExecutorProcess::request(Operation Op,
                                  std::array<uint64_t, 3> Arguments,
                                  StringRef Payload) {
  uint64_t Answer = 0;
  exchange({Op, {Arguments[0], Arguments[1], Arguments[2]}, Payload.size()},
           Payload, Answer);
  Failed |= !Answer;
  return Answer;
}

std::vector<uint64_t> ExecutorProcess::lookup(ArrayRef<StringRef> Names) {
  std::string Payload;
  for (StringRef Name : Names)
    Payload.append(Name).push_back('\0');
  std::vector<uint64_t> Addresses(Names.size());
  if (!Names.empty())
    exchange({Operation::Lookup, {}, Payload.size()}, Payload, Addresses);
  return Addresses;
}

Error ExecutorProcess::check() const {
  if (Failed)
    return createStringError("the executor ran out of memory or was killed");
  return Error::success();
}

bool ExecutorProcess::alive() const {
  pollfd Closed{Socket, POLLIN, 0};
  return poll(&Closed, 1, 0) != 1;
}

} // namespace jitbench
