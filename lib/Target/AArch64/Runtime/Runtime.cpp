#include "jitbench/Target/Runtime.h"
#include <algorithm>
#include <cmath>
#include <linux/audit.h>
#include <ucontext.h>

namespace jitbench::target {

/// An addition of registers takes one cycle on every core, where a
/// multiplication takes two on some and three on others.
uint64_t spendCycles(uint64_t Iterations) {
  uint32_t Value = 3;
  for (uint64_t I = 0; I < Iterations; ++I)
    asm volatile(".rept 300\n add %w0, %w0, %w0\n .endr" : "+r"(Value));
  return Iterations * 300;
}

static void multiply(uint64_t Iterations) {
  uint32_t Value = 3;
  for (uint64_t I = 0; I < Iterations; ++I)
    asm volatile(".rept 300\n mul %w0, %w0, %w0\n .endr" : "+r"(Value));
}

/// Whatever a multiplication takes, that is a whole number of cycles.
bool checkCycles(double (*NowNs)()) {
  constexpr uint64_t Iterations = 150;
  constexpr double Tolerance = 0.03, Fewest = 2, Most = 5;
  double AddNs = HUGE_VAL, MultiplyNs = HUGE_VAL;
  for (int Try = 0; Try < 3; ++Try) {
    double StartNs = NowNs();
    spendCycles(Iterations);
    double MiddleNs = NowNs();
    multiply(Iterations);
    MultiplyNs = std::min(MultiplyNs, NowNs() - MiddleNs);
    AddNs = std::min(AddNs, MiddleNs - StartNs);
  }
  double Ratio = MultiplyNs / AddNs,
         Whole = std::clamp(__builtin_round(Ratio), Fewest, Most);
  return std::abs(Ratio - Whole) < Tolerance * Whole;
}

/// The clock may step only every 40 ns, so this is longer than it need be.
void fillPipeline() {
  uint64_t Left = 2400;
  asm volatile(".p2align 6\n 1: .rept 118\n nop\n .endr\n"
               "subs %0, %0, #1\n b.ne 1b"
               : "+r"(Left)
               :
               : "cc");
}

void drainPipeline() { asm volatile("isb" : : : "memory"); }

void flushFromCaches(uint64_t Start, uint64_t Size) {
  // Some cores trap to the kernel for this.
  static uint64_t Line;
  if (!Line) {
    asm("mrs %0, ctr_el0" : "=r"(Line));
    Line = 4 << (Line >> 16 & 15);
  }
  for (uint64_t At = Start & -Line; At < Start + Size; At += Line)
    asm volatile("dc civac, %0" : : "r"(At) : "memory");
  asm volatile("dsb sy" : : : "memory");
}

static uint64_t floatingStatus() {
  uint64_t Status = 0;
  asm volatile("mrs %0, fpsr" : "=r"(Status));
  return Status;
}

void resetFloatingPoint() { asm volatile("msr fpsr, xzr"); }

bool sawDenormal() {
  constexpr unsigned Underflow = 0x8, Flushed = 0x80;
  return floatingStatus() & (Underflow | Flushed);
}

/// No flag tells that an operand was denormal, unless it was taken for zero.
bool takeDenormalFlag() { return false; }

bool sawNonFinite() {
  constexpr unsigned Invalid = 0x1, ByZero = 0x2, Overflow = 0x4;
  return floatingStatus() & (Invalid | ByZero | Overflow);
}

uint32_t auditArchitecture() { return AUDIT_ARCH_AARCH64; }

bool takesAddend(uint32_t) { return true; }

uint64_t instructionPointer(void *Context) {
  return static_cast<ucontext_t *>(Context)->uc_mcontext.pc;
}
uint64_t stackPointer(void *Context) {
  return static_cast<ucontext_t *>(Context)->uc_mcontext.sp;
}

} // namespace jitbench::target
