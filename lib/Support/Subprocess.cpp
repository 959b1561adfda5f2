#include "jitbench/Support/Subprocess.h"
#include "jitbench/ABI/Descendants.h"
#include "jitbench/Support/Files.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;

namespace jitbench {

MemoryFile::MemoryFile() : FD(memfd_create("jitbench", MFD_CLOEXEC)) {}
MemoryFile::~MemoryFile() { close(FD); }

std::string MemoryFile::path() const {
  return ("/proc/" + Twine(getpid()) + "/fd/" + Twine(FD)).str();
}

std::string MemoryFile::read() const {
  auto File = MemoryBuffer::getOpenFile(FD, "", -1, false);
  return File ? (*File)->getBuffer().str() : "";
}

void MemoryFile::write(StringRef Bytes) const {
  raw_fd_ostream Out(FD, false);
  if (FD >= 0)
    (Out << Bytes).flush();
  // Whoever reads it finds it short.
  Out.clear_error();
}

/// In a new process: has \p Handler called on any signal that would end it, and
/// when \p Parent ends, however that happens.
static void onEndOf(pid_t Parent, void (*Handler)(int)) {
  struct sigaction Action = {};
  Action.sa_handler = Handler;
  sigfillset(&Action.sa_mask);
  for (int Signal : {SIGINT, SIGHUP, SIGQUIT})
    if (std::signal(Signal, SIG_IGN) != SIG_IGN)
      sigaction(Signal, &Action, nullptr);
  sigaction(SIGTERM, &Action, nullptr);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != Parent)
    Handler(SIGTERM);
}

/// A compiler that is asked first removes its temporary files.
static void endProgram(int) {
  constexpr useconds_t StepUs = 5'000, GraceUs = 200'000;
  forEachChild([](pid_t Pid) { kill(Pid, SIGTERM); });
  for (useconds_t Spent = 0; Spent < GraceUs && !waitpid(-1, nullptr, WNOHANG);
       Spent += StepUs)
    usleep(StepUs);
  killAllDescendants();
  _exit(1);
}

/// From a process in between, so that nothing of the program outlives this one.
static bool execute(StringRef Path, ArrayRef<StringRef> Arguments,
                    ArrayRef<std::optional<StringRef>> Streams,
                    const MemoryFile &Problem) {
  pid_t Parent = getpid(), Between = fork();
  if (!Between) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    onEndOf(Parent, endProgram);
    std::string Text;
    int Failed = sys::ExecuteAndWait(Path, Arguments, std::nullopt, Streams, 0,
                                     0, &Text);
    Problem.write(Text);
    _exit(Failed != 0);
  }
  int Status = 1;
  return Between > 0 &&
         sys::RetryAfterSignal(-1, waitpid, Between, &Status, 0) > 0 && !Status;
}

Expected<std::string> runProgram(ArrayRef<std::string> Command,
                                 bool WithErrors) {
  ErrorOr<std::string> Path = sys::findProgramByName(Command.front());
  if (!Path)
    return createStringError("cannot find the program '" + Command.front() +
                             "'");
  MemoryFile Output, Errors, Unstarted;
  if (Unstarted.descriptor() < 0)
    return createStringError("cannot run " + Command.front() + ": " +
                             errnoAsErrorCode().message());
  std::string OutputPath = Output.path();
  std::string ErrorPath = WithErrors ? OutputPath : Errors.path();
  SmallVector<StringRef> Arguments(Command.begin(), Command.end());
  if (execute(*Path, Arguments,
              {StringRef(), StringRef(OutputPath), StringRef(ErrorPath)},
              Unstarted))
    return Output.read();
  std::string Printed = (WithErrors ? Output : Errors).read(),
              Problem = Unstarted.read();
  if (!Problem.empty() || Printed.empty())
    Printed +=
        Command.front() + " failed" + (Problem.empty() ? "" : ": ") + Problem;
  return createStringError(StringRef(Printed).rtrim());
}

Expected<std::shared_ptr<TemporaryFolder>>
TemporaryFolder::make(StringRef Parent, StringRef Name) {
  // Hidden, so that the cache takes neither for an entry.
  SmallString<128> Made(Parent);
  Made += ("/." + Name).str();
  int LockFD = Parent.empty() ? -1
                              : open((Made + ".lock").str().c_str(),
                                     O_RDONLY | O_CREAT | O_CLOEXEC, S_IRUSR);
  if (LockFD < 0 || flock(LockFD, LOCK_EX | LOCK_NB) ||
      sys::fs::remove_directories(Made) ||
      sys::fs::create_directory(Made, /*IgnoreExisting=*/false)) {
    close(std::exchange(LockFD, -1));
    if (std::error_code Problem =
            sys::fs::createUniqueDirectory("jitbench", Made))
      return createFileError(Made, Problem);
  }
  return std::shared_ptr<TemporaryFolder>(
      new TemporaryFolder(realPath(Made), LockFD));
}

TemporaryFolder::TemporaryFolder(std::string Made, int LockFD)
    : Path(std::move(Made)), LockFD(LockFD) {
  pid_t Parent = getpid();
  if ((Remover = fork()))
    return;
  // Whatever kills this process's group, or waits for its output, passes it by.
  setsid();
  if (LockFD > 0)
    dup2(LockFD, 0);
  closefrom(LockFD > 0);
  static volatile std::sig_atomic_t Ended;
  onEndOf(Parent, [](int) { Ended = 1; });
  constexpr useconds_t CheckUs = 500'000, ForWritersUs = 300'000;
  while (!Ended)
    usleep(CheckUs);
  usleep(ForWritersUs);
  _exit(sys::fs::remove_directories(Path).value());
}

TemporaryFolder::~TemporaryFolder() {
  consumeError(errorCodeToError(sys::fs::remove_directories(Path)));
  if (Remover > 0) {
    kill(Remover, SIGKILL);
    waitpid(Remover, nullptr, 0);
  }
  close(LockFD);
}

double processorNs(bool OfChildren) {
  rusage Used = {};
  getrusage(OfChildren ? RUSAGE_CHILDREN : RUSAGE_SELF, &Used);
  return 1e9 * (Used.ru_utime.tv_sec + Used.ru_stime.tv_sec) +
         1e3 * (Used.ru_utime.tv_usec + Used.ru_stime.tv_usec);
}

} // namespace jitbench
