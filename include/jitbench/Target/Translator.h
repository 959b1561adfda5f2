// Runs a process from a copy of its machine code that counts basic blocks.
// Stacks hold the original addresses, so unwinding works. Signal handlers run
// uncounted.

#ifndef JITBENCH_TARGET_TRANSLATOR_H
#define JITBENCH_TARGET_TRANSLATOR_H

#include "jitbench/ABI/Blocks.h"

namespace jitbench::target {

/// Returns into the copy, in which this thread and all that it starts then
/// stay. Code in [\p QuietStart, \p QuietEnd) is not counted.
void startTranslating(uint64_t QuietStart, uint64_t QuietEnd);

constexpr uint32_t MaxBlocks = 1 << 19, MaxThreads = 1 << 13;

struct Translation {
  /// Their counts are the caller's to fill in.
  Block *Blocks;
  uint32_t BlockCount;
  /// For each thread, how often it has entered each block.
  const uint64_t *Counts[MaxThreads];
  uint32_t ThreadCount;
};
extern Translation Translated;

} // namespace jitbench::target

#endif
