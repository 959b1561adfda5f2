// The code by which the state of an x86-64 core is read.

#ifndef JITBENCH_MEASURE_CLOCKX86_64_H
#define JITBENCH_MEASURE_CLOCKX86_64_H

#include <cstdint>

namespace jitbench {

/// Returns the cycles that it spent. A 32-bit multiplication takes three on
/// every current core, and leaves the loop's own work room to hide.
inline uint64_t spendCycles(uint64_t Iterations) {
  uint32_t Value = 3;
  for (uint64_t I = 0; I < Iterations; ++I)
    asm volatile(".rept 100\n imull %0, %0\n .endr" : "+r"(Value) : : "cc");
  return Iterations * 300;
}

/// The throughput probe: as wide as the core is, so that it slows down as soon
/// as a sibling thread takes a share of it. It lasts a few microseconds.
inline void fillPipeline() {
  uint64_t Left = 600;
  asm volatile(".p2align 6\n 1: .rept 118\n nop\n .endr\n dec %0\n jnz 1b"
               : "+r"(Left)
               :
               : "cc");
}

/// Later instructions wait until earlier ones are done.
inline void drainPipeline() { asm volatile("lfence" : : : "memory"); }

} // namespace jitbench

#endif
