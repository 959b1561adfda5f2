// Registers, and counting instructions with the trap flag, on x86-64.

#include "Executor.h"
#include <csignal>
#include <cstring>
#include <ucontext.h>

namespace jitbench::executor {

static greg_t *registers(void *SignalContext) {
  return static_cast<ucontext_t *>(SignalContext)->uc_mcontext.gregs;
}

uint64_t threadPointer() { return addressOf(__builtin_thread_pointer()); }
void resetFloatingPoint() {
  constexpr unsigned ExceptionFlags = 0x3f;
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() & ~ExceptionFlags);
}
uint64_t instructionPointer(void *Context) {
  return registers(Context)[REG_RIP];
}
uint64_t stackPointer(void *Context) { return registers(Context)[REG_RSP]; }

constexpr greg_t TrapFlag = 0x100;
uint64_t StepCounts[StepCountsSize];
static uint64_t StepsLeft, StepLimit;

/// A trap is fatal while signals are blocked, and would spread to a new thread.
static bool endsStepping(const greg_t *Registers) {
  const auto *Code = pointerTo<const unsigned char>(Registers[REG_RIP]);
  greg_t Call = Registers[REG_RAX];
  return Code[0] == 0x0f && Code[1] == 0x05 &&
         (Call == SYS_rt_sigprocmask || Call == SYS_clone ||
          Call == SYS_clone3 || Call == SYS_vfork);
}

static bool isDirectJump(uint64_t Address) {
  const auto *Code = pointerTo<const unsigned char>(Address);
  return (Code[0] & 0xf0) == 0x70 || Code[0] == 0xeb || Code[0] == 0xe9 ||
         (Code[0] == 0x0f && (Code[1] & 0xf0) == 0x80);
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
  if (!StepsLeft-- || endsStepping(registers(Context))) {
    registers(Context)[REG_EFL] &= ~TrapFlag;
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
  __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | TrapFlag);
}

void stopStepping() {
  __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() & ~TrapFlag);
}

} // namespace jitbench::executor
