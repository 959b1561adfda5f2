// What a counting worker reports.

#ifndef JITBENCH_ABI_BLOCKS_H
#define JITBENCH_ABI_BLOCKS_H

#include <cstdint>

namespace jitbench {

/// Straight code, or with no Size the taking of a backward jump. In a report,
/// its bytes follow it.
struct Block {
  uint64_t Address;
  /// The jump at its end, if that leads backwards, and where to.
  uint64_t JumpFrom, JumpTo;
  uint64_t Count;
  uint32_t Size, Instructions;
  bool InProgram;
};

} // namespace jitbench

#endif
