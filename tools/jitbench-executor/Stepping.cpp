// Counts instructions, by a trap after each.

#include "Executor.h"
#include <csignal>
#include <cstring>

namespace jitbench::executor {

uint64_t StepCounts[StepCountsSize];
static uint64_t StepsLeft, StepLimit;

/// A trap is fatal while signals are blocked, and would spread to a new thread.
static bool endsStepping(long Call) {
  return Call == SYS_rt_sigprocmask || Call == SYS_clone ||
         Call == SYS_clone3 || Call == SYS_vfork;
}

static struct {
  uint64_t From, Count;
} Jumps[4093];

/// Jumps that share a slot wear each other down, which leaves the commonest.
static void countJump(uint64_t From, uint64_t To) {
  auto &Slot = Jumps[From % std::size(Jumps)];
  if (Slot.From != From && Slot.Count) {
    --Slot.Count;
    return;
  }
  Slot.From = From;
  if (++Slot.Count > StepCounts[HotJumps]) {
    StepCounts[HotFrom] = From;
    StepCounts[HotTo] = To;
    StepCounts[HotJumps] = Slot.Count;
  }
}

static void countStep(int, siginfo_t *, void *Context) {
  static uint64_t Previous;
  uint64_t Next = instructionPointer(Context);
  if (!StepsLeft-- || endsStepping(nextSystemCall(Context))) {
    endStepping(Context);
    StepCounts[StepsCutShort] = 1;
    return;
  }
  // A string instruction traps at each repetition, and counts once.
  if (Next == Previous)
    return;
  if (Next < Previous && Program.Code.contains(Previous) &&
      Program.Code.contains(Next) && isDirectJump(Previous))
    countJump(Previous, Next);
  Previous = Next;
  ++StepCounts[AllSteps];
  if (Program.Code.contains(Next)) {
    constexpr uint64_t Prime = 0x100000001b3;
    ++StepCounts[OwnSteps];
    StepCounts[OwnPath] = (StepCounts[OwnPath] ^ Next) * Prime;
  }
}

void prepareStepping(uint64_t MaxSteps) {
  StepLimit = MaxSteps;
  struct sigaction Action = {};
  Action.sa_sigaction = countStep;
  Action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGTRAP, &Action, nullptr);
}

void startStepping() {
  StepsLeft = StepLimit;
  std::memset(Jumps, 0, sizeof(Jumps));
  setStepping(true);
}

} // namespace jitbench::executor
