// A chain of known length, by which time is turned into cycles on x86-64.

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

} // namespace jitbench

#endif
