#include "jitbench/Support/ForkPool.h"
#include "jitbench/Support/Limits.h"
#include "jitbench/Support/Subprocess.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/MemoryBuffer.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace jitbench {

struct ForkedChild {
  size_t Task = 0;
  pid_t Pid = -1;
  /// A pipe that gets a byte once Value is written, or closes without one.
  int Alive = -1;
  MemoryFile Value, Output;
};

static int awaitStatus(pid_t Pid) {
  int Status = -1;
  while (Pid > 0 && waitpid(Pid, &Status, 0) < 0 && errno == EINTR) {
  }
  return Status;
}

namespace {
/// The process that last gave its value.
struct EndingTask {
  ~EndingTask() { replace(0); }
  void replace(pid_t Next) { awaitStatus(std::exchange(Pid, Next)); }

  pid_t Pid = 0;
};
} // namespace

static EndingTask Ending;

void awaitEndingTask() { Ending.replace(0); }

std::string ownOutput() {
  auto File = MemoryBuffer::getOpenFile(STDERR_FILENO, "", -1, false);
  return File ? (*File)->getBuffer().str() : "";
}

std::string takeOwnOutput() {
  std::string Text = ownOutput();
  if (!ftruncate(STDERR_FILENO, 0))
    lseek(STDERR_FILENO, 0, SEEK_SET);
  return Text;
}

void growHeapInHugePages() {
  // The room is only addresses until it is written.
  constexpr size_t Room = 256 << 20;
  constexpr Align HugePage = Align::Constant<2 << 20>();
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  if (void *Start = malloc(Room + HugePage.value())) {
    madvise(reinterpret_cast<void *>(alignAddr(Start, HugePage)), Room,
            MADV_HUGEPAGE);
    free(Start);
  }
}

/// Returns true in the child.
static bool forkInto(ForkedChild &C) {
  int Pipe[2] = {-1, -1};
  // A killed child's own children may keep it open.
  if (C.Output.descriptor() < 0 || pipe2(Pipe, O_NONBLOCK))
    return false;
  C.Pid = fork();
  if (C.Pid) {
    C.Alive = Pipe[0];
    close(Pipe[1]);
    return false;
  }
  C.Alive = Pipe[1];
  Ending.Pid = 0;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  signal(SIGINT, SIG_DFL);
  signal(SIGTERM, SIG_DFL);
  dup2(C.Output.descriptor(), STDOUT_FILENO);
  dup2(C.Output.descriptor(), STDERR_FILENO);
  return true;
}

[[noreturn]] static void endWith(ForkedChild &C, StringRef Value) {
  C.Value.write(Value);
  _exit(write(C.Alive, "", 1) != 1);
}

static void start(ForkedChild &C, const std::function<std::string()> &Task) {
  if (forkInto(C))
    endWith(C, Task());
}

static ForkResult await(ForkedChild &C) {
  char Byte = 0;
  int Status = 0;
  if (read(C.Alive, &Byte, 1) == 1)
    Ending.replace(C.Pid);
  else
    Status = awaitStatus(C.Pid);
  close(C.Alive);
  ForkResult Result{std::nullopt, C.Output.read()};
  if (!Status)
    Result.Value = C.Value.read();
  else if (C.Pid < 0)
    Result.Output += "error: cannot start a process for the compiler; see "
                     "'ulimit -n' and 'ulimit -u'\n";
  else if (WIFSIGNALED(Status))
    Result.Output +=
        std::string("error: the compiler was ended by a signal: ") +
        strsignal(WTERMSIG(Status)) + "\n";
  return Result;
}

std::vector<ForkResult> runForked(ArrayRef<std::function<std::string()>> Tasks,
                                  function_ref<bool()> Interrupted,
                                  function_ref<void()> Meanwhile) {
  constexpr int CheckMs = 100;
  size_t Width = usableProcessors();
  std::vector<ForkResult> Results(Tasks.size());
  std::list<ForkedChild> Running;
  for (size_t Next = 0;
       (Next < Tasks.size() && !Interrupted()) || !Running.empty();) {
    for (; Next < Tasks.size() && Running.size() < Width && !Interrupted();
         ++Next) {
      Running.emplace_back().Task = Next;
      start(Running.back(), Tasks[Next]);
    }
    if (Next == Tasks.size() && Meanwhile)
      std::exchange(Meanwhile, nullptr)();
    std::vector<pollfd> Watched;
    for (const ForkedChild &C : Running)
      Watched.push_back({C.Alive, POLLIN, 0});
    poll(Watched.data(), Watched.size(), CheckMs);

    auto It = Running.begin();
    for (const pollfd &Ended : Watched) {
      if (Interrupted() && It->Pid > 0)
        kill(It->Pid, SIGKILL);
      if (!Ended.revents && It->Pid > 0 && !Interrupted()) {
        ++It;
        continue;
      }
      Results[It->Task] = await(*It);
      It = Running.erase(It);
    }
  }
  return Results;
}

ProcessCopies::ProcessCopies() = default;
ProcessCopies::~ProcessCopies() = default;

unsigned ProcessCopies::start(unsigned Count) {
  Started = true;
  std::string Printed = ownOutput();
  for (unsigned Number = 1; Number < Count; ++Number)
    if (forkInto(Children.emplace_back())) {
      errs() << Printed;
      return Number;
    }
  return 0;
}

std::vector<ForkResult> ProcessCopies::finish(StringRef Value) {
  if (!Children.empty() && !Children.back().Pid)
    endWith(Children.back(), Value);
  std::vector<ForkResult> Results;
  Results.reserve(Children.size());
  for (ForkedChild &C : Children)
    Results.push_back(await(C));
  // Only then does their processor time count as this task's.
  awaitEndingTask();
  return Results;
}

} // namespace jitbench
