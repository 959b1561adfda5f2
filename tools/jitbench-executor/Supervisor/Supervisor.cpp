// Starts workers, reports how they end, and leaves no process behind.

#include "Supervisor/Supervisor.h"
#include "Timing/Timing.h"
#include "jitbench/ABI/Descendants.h"
#include <algorithm>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

namespace jitbench::executor {

namespace {
struct Child {
  pid_t Pid = 0;
  /// The read end of its standard error.
  int Errors = -1;
};
} // namespace

static Mailbox *Mailboxes;
static Child Children[MailboxCount];
static int SignalFD;
static pid_t SupervisorPid;
/// The write end of the next worker's standard error.
static int PendingErrors;

bool startSupervising() {
  SupervisorPid = getpid();
  void *Shared = mmap(nullptr, sizeof(Mailbox) * MailboxCount,
                      PROT_READ | PROT_WRITE, MAP_SHARED, MailboxFD, 0);
  Mailboxes = static_cast<Mailbox *>(Shared);
  // Orphans come to this process, however they tried to detach themselves.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  sigset_t Signals;
  sigemptyset(&Signals);
  for (int Signal : {SIGCHLD, SIGTERM, SIGINT, SIGHUP})
    sigaddset(&Signals, Signal);
  sigprocmask(SIG_BLOCK, &Signals, nullptr);
  SignalFD = signalfd(-1, &Signals, 0);
  return Shared != MAP_FAILED && SignalFD >= 0;
}

static Mailbox &becomeWorker(uint64_t Index, int Errors) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != SupervisorPid)
    _exit(1);
  if (Errors >= 0) {
    dup2(Errors, STDERR_FILENO);
    close(Errors);
  }
  mprotect(Mailboxes, sizeof(Mailbox) * MailboxCount, PROT_NONE);
  // A page may be larger than a mailbox's alignment.
  uint64_t Start = addressOf(Mailboxes + Index) & -uint64_t(getpagesize());
  mprotect(pointerTo<void>(Start), addressOf(Mailboxes + Index + 1) - Start,
           PROT_READ | PROT_WRITE);
  return Mailboxes[Index];
}

uint64_t expectWorker(uint64_t Index) {
  int Pipe[2] = {-1, -1};
  if (Mailboxes[Index].CaptureErrors && pipe(Pipe))
    return 0;
  fcntl(Pipe[0], F_SETFL, O_NONBLOCK);
  Children[Index].Errors = Pipe[0];
  PendingErrors = Pipe[1];
  return std::max(PendingErrors, 0) + 1;
}

void adoptWorker(uint64_t Index, pid_t Pid) {
  close(PendingErrors);
  Children[Index].Pid = Pid;
}

uint64_t spawnWorker(uint64_t Index) {
  if (!expectWorker(Index))
    return 0;
  pid_t Pid = fork();
  if (!Pid) {
    sigset_t None;
    sigemptyset(&None);
    sigprocmask(SIG_SETMASK, &None, nullptr);
    // Descriptors that the program's libraries opened stay.
    for (int FD : {SocketFD, MailboxFD, SignalFD})
      close(FD);
    for (const Child &Other : Children)
      close(Other.Errors);
    runWorker(becomeWorker(Index, PendingErrors));
  }
  if (Pid > 0)
    setpgid(Pid, Pid);
  adoptWorker(Index, std::max(Pid, 0));
  return Children[Index].Pid;
}

/// Forking twice orphans the worker, which makes it the supervisor's child.
Mailbox *forkSibling(Mailbox &Template) {
  uint64_t Index = Template.ForkInto;
  // Not snprintf, whose branch history belongs to the snippet.
  char Path[64] = {};
  char *Limit = std::end(Path);
  char *End = std::to_chars(stpcpy(Path, "/proc/"), Limit, SupervisorPid).ptr;
  std::to_chars(stpcpy(End, "/fd/"), Limit, Template.ForkErrors);
  int Errors = Template.ForkErrors ? open(Path, O_WRONLY) : -1;
  std::fflush(nullptr);
  if (pid_t Between = fork()) {
    close(Errors);
    waitpid(Between, nullptr, 0);
    return nullptr;
  }
  pid_t Between = getpid();
  if (pid_t Pid = fork()) {
    setpgid(Pid, Pid);
    Template.Forked = std::max(Pid, 0);
    _exit(0);
  }
  while (getppid() == Between)
    usleep(1);
  return &becomeWorker(Index, Errors);
}

static void closeErrors(Child &C) {
  close(C.Errors);
  C.Errors = -1;
}

/// Empties the pipe once, and keeps the end of the text.
static void drainErrors(unsigned Index) {
  static char Text[1 << 17];
  Mailbox &Box = Mailboxes[Index];
  size_t Kept = std::min<size_t>(Box.ErrorSize, sizeof(Box.Errors));
  std::memcpy(Text, Box.Errors, Kept);
  ssize_t Read = read(Children[Index].Errors, Text + Kept, sizeof(Text) - Kept);
  if (!Read)
    closeErrors(Children[Index]);
  if (Read <= 0)
    return;
  size_t Size = std::min(Kept + Read, sizeof(Box.Errors));
  std::memcpy(Box.Errors, Text + Kept + Read - Size, Size);
  Box.ErrorSize = Size;
  Box.ErrorTotal += Read;
}

static void reap() {
  int Status = 0;
  for (pid_t Pid = 0; (Pid = waitpid(-1, &Status, WNOHANG)) > 0;)
    for (unsigned I = 0; I < MailboxCount; ++I) {
      if (Children[I].Pid != Pid)
        continue;
      kill(-Pid, SIGKILL);
      drainErrors(I);
      closeErrors(Children[I]);
      Children[I].Pid = 0;
      Mailboxes[I].WaitStatus = Status;
      Mailboxes[I].Next = Turn::Ended;
      wake(Mailboxes[I]);
    }
}

[[noreturn]] static void giveUp() {
  killAllDescendants();
  _exit(1);
}

void superviseUntilRequest() {
  enum { SocketAt, SignalAt, FirstChild };
  for (pollfd Watched[FirstChild + MailboxCount] = {};
       !Watched[SocketAt].revents;) {
    Watched[SocketAt] = {SocketFD, POLLIN, 0};
    Watched[SignalAt] = {SignalFD, POLLIN, 0};
    // poll refuses more entries than the process may have descriptors.
    unsigned Owners[MailboxCount], Count = 0;
    for (unsigned I = 0; I < MailboxCount; ++I)
      if (Children[I].Errors >= 0) {
        Watched[FirstChild + Count] = {Children[I].Errors, POLLIN, 0};
        Owners[Count++] = I;
      }
    if (poll(Watched, FirstChild + Count, -1) < 0 && errno != EINTR)
      giveUp();

    for (unsigned I = 0; I < Count; ++I)
      if (Watched[FirstChild + I].revents)
        drainErrors(Owners[I]);
    signalfd_siginfo Signal;
    if (!Watched[SignalAt].revents ||
        read(SignalFD, &Signal, sizeof(Signal)) < 0)
      continue;
    if (Signal.ssi_signo != SIGCHLD)
      giveUp();
    reap();
  }
}

} // namespace jitbench::executor
