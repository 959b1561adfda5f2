// What a counting worker reports: a BlockReport, the accesses that missed,
// all its blocks, the bytes of those that ran, and their indices as they ran,
// from the last to the first.

#ifndef JITBENCH_ABI_BLOCKS_H
#define JITBENCH_ABI_BLOCKS_H

#include <cstdint>

namespace jitbench {

/// Straight code, or with no Size the taking of a backward jump.
struct Block {
  uint64_t Address;
  /// The jump at its end, if that leads backwards, and where to.
  uint64_t JumpFrom, JumpTo;
  uint64_t Count;
  uint32_t Size, Instructions;
  /// Whether it ends in a conditional or indirect jump, other than a return.
  bool Decides;
  bool CallsSystem;
  /// A block in a copy of the code is reported at its original's addresses.
  bool InProgram, InCopy;
};

/// An instruction's use of memory.
struct Access {
  uint64_t Address;
  /// In the first level of the CacheModel, and in the last.
  uint64_t Misses[2];
  /// Those of them that were next to the line that it had missed before.
  uint64_t InOrder[2];
  uint64_t LastMissed;
  /// A Length gives the bytes of the Ranges that follow. An Unknown one has
  /// addresses that cannot be followed, and counts each run as a miss.
  enum Kind : uint32_t { Plain, Prefetch, Length, Range, Unknown } Is;
};

struct BlockReport {
  uint64_t BlockCount, ByteCount, TraceLength, AccessCount;
};

/// A trace ends after so many blocks.
constexpr uint32_t MaxTraceLength = 1 << 19;

} // namespace jitbench

#endif
