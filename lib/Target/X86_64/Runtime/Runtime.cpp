#include "jitbench/Target/Runtime.h"
#include <cpuid.h>
#include <elf.h>
#include <linux/audit.h>
#include <ucontext.h>

namespace jitbench::target {

/// A 32-bit multiplication takes three cycles on every current core, and leaves
/// the loop's own work room to hide.
uint64_t spendCycles(uint64_t Iterations) {
  uint32_t Value = 3;
  for (uint64_t I = 0; I < Iterations; ++I)
    asm volatile(".rept 100\n imull %0, %0\n .endr" : "+r"(Value) : : "cc");
  return Iterations * 300;
}

bool checkCycles(double (*)()) { return true; }

void fillPipeline() {
  uint64_t Left = 600;
  asm volatile(".p2align 6\n 1: .rept 118\n nop\n .endr\n dec %0\n jnz 1b"
               : "+r"(Left)
               :
               : "cc");
}

void drainPipeline() { asm volatile("lfence" : : : "memory"); }

static bool canOverlapFlushes() {
  unsigned Unused = 0, Features = 0;
  return __get_cpuid_count(7, 0, &Unused, &Features, &Unused, &Unused) &&
         Features & bit_CLFLUSHOPT;
}

void flushFromCaches(uint64_t Start, uint64_t Size) {
  constexpr uint64_t Line = 64;
  // A hypervisor is slow to answer cpuid.
  static int Overlaps = -1;
  if (Overlaps < 0)
    Overlaps = canOverlapFlushes();
  for (uint64_t At = Start & -Line; At < Start + Size; At += Line)
    if (Overlaps) // NOLINT(bugprone-branch-clone): it ignores an asm's text.
      asm volatile("clflushopt (%0)" : : "r"(At) : "memory");
    else
      asm volatile("clflush (%0)" : : "r"(At) : "memory");
  asm volatile("mfence" : : : "memory");
}

void resetFloatingPoint() {
  constexpr unsigned ExceptionFlags = 0x3f;
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() & ~ExceptionFlags);
}

bool sawDenormal() {
  constexpr unsigned Denormal = 0x2, Underflow = 0x10;
  return __builtin_ia32_stmxcsr() & (Denormal | Underflow);
}

bool takeDenormalFlag() {
  constexpr unsigned Denormal = 0x2;
  unsigned Status = __builtin_ia32_stmxcsr();
  if (Status & Denormal)
    __builtin_ia32_ldmxcsr(Status & ~Denormal);
  return Status & Denormal;
}

bool sawNonFinite() {
  constexpr unsigned Invalid = 0x1, ByZero = 0x4, Overflow = 0x8;
  return __builtin_ia32_stmxcsr() & (Invalid | ByZero | Overflow);
}

uint32_t auditArchitecture() { return AUDIT_ARCH_X86_64; }

/// With ld -z mark-plt, a jump slot's addend says where its stub lies.
bool takesAddend(uint32_t Type) {
  return Type != R_X86_64_JUMP_SLOT && Type != R_X86_64_GLOB_DAT;
}

static greg_t *registers(void *SignalContext) {
  return static_cast<ucontext_t *>(SignalContext)->uc_mcontext.gregs;
}

uint64_t instructionPointer(void *Context) {
  return registers(Context)[REG_RIP];
}
uint64_t stackPointer(void *Context) { return registers(Context)[REG_RSP]; }

} // namespace jitbench::target
