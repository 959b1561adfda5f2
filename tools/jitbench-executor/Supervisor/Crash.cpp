// Leaves a backtrace in the mailbox when a worker dies of a signal.

#include "Inputs/Inputs.h"
#include "Loader/Loader.h"
#include "Supervisor/Supervisor.h"
#include "Timing/Timing.h"
#include <algorithm>
#include <csignal>
#include <cstring>
#include <dlfcn.h>
#include <execinfo.h>

namespace jitbench::executor {

static pid_t WorkerPid;

template <size_t Size>
static void copyText(char (&To)[Size], const char *From) {
  if (From)
    std::strncpy(To, From, Size - 1);
}

static void addFrame(uint64_t Address) {
  Frame &F = Box->Frames[Box->FrameCount++];
  F.Address = originalOf(Address);
  Dl_info Info;
  if (dladdr(pointerTo<void>(Address), &Info)) {
    copyText(F.Library, basename(Info.dli_fname));
    copyText(F.Symbol, Info.dli_sname);
  }
}

static void recordCrash(int Signal, siginfo_t *Info, void *Context) {
  static std::atomic_flag Recording;
  if (getpid() != WorkerPid) {
    raise(Signal);
    return;
  }
  if (!Recording.test_and_set()) {
    constexpr uint64_t NearStack = 1 << 16;
    if (Signal == SIGSEGV || Signal == SIGBUS)
      Box->FaultAddress = addressOf(Info->si_addr);
    if (Signal == SIGSYS)
      Box->SystemCall = Info->si_syscall;
    blameBuffer(Box->FaultAddress);
    Box->StackOverflow =
        Signal == SIGSEGV &&
        Range{stackPointer(Context) - NearStack, 2 * NearStack}.contains(
            Box->FaultAddress);

    // The faulting instruction goes first, since unwinding may itself crash.
    uint64_t Faulting = instructionPointer(Context);
    addFrame(Faulting);
    if (Signal == SIGILL)
      std::memcpy(Box->Illegal, pointerTo<void>(Faulting),
                  sizeof(Box->Illegal));
    // This loads the unwinder only for a program that imports nothing, and so
    // cannot be within malloc or the loader.
    void *Stack[MaxFrames];
    void **End = Stack + backtrace(Stack, std::size(Stack));
    void **At = std::find(Stack, End, pointerTo<void>(Faulting));
    // One byte before a return address is within the call.
    if (At != End)
      for (++At; At != End; ++At)
        addFrame(addressOf(*At) - 1);
  }
  raise(Signal);
}

void recordCrashes() {
  constexpr size_t StackSize = 1 << 17;

  WorkerPid = getpid();
  stack_t Stack{mapPages(StackSize), 0, StackSize};
  sigaltstack(&Stack, nullptr);

  struct sigaction Action = {};
  Action.sa_sigaction = recordCrash;
  Action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND | SA_NODEFER;
  // jitbench sends SIGXCPU to learn where a call hangs.
  for (int Signal :
       {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS, SIGXCPU})
    sigaction(Signal, &Action, nullptr);
}

} // namespace jitbench::executor
