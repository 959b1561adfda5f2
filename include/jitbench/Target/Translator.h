// Runs a process from a copy of its machine code that counts basic blocks.
// Stacks hold the original addresses, so unwinding works. Signal handlers run
// uncounted.

#ifndef JITBENCH_TARGET_TRANSLATOR_H
#define JITBENCH_TARGET_TRANSLATOR_H

#include "jitbench/ABI/Blocks.h"

namespace jitbench::target {

/// Returns into the copy, in which this thread and all that it starts then
/// stay. All the translator's memory is executable, which tells it from the
/// program's data.
void startTranslating(bool ModelsCaches = false);

/// Gives the model of the caches this thread's accesses so far. From then on,
/// their misses are counted only if \p Counts. It is called natively.
void countMisses(bool Counts);

/// Calls \p Function as it is, uncounted and at full speed. Gives whether the
/// caller runs in the copy.
bool callNatively(void (*Function)(void *), void *Argument);

/// Where it keeps a word for this thread among the program's memory, if it
/// does.
const void *threadLocalWord();

constexpr uint32_t MaxBlocks = 1 << 19, MaxThreads = 1 << 13;

struct Translation {
  /// Their counts are the caller's to fill in.
  Block *Blocks;
  uint32_t BlockCount;
  /// For each thread, how often it has entered each block.
  const uint64_t *Counts[MaxThreads];
  uint32_t ThreadCount;
  /// While *TraceRoom is above zero, the first thread counts it down with each
  /// block that it enters, and leaves that block's index at Trace[*TraceRoom].
  uint64_t *TraceRoom;
  const uint32_t *Trace;
  Access *Accesses;
  uint32_t AccessCount;
};
extern Translation Translated;

} // namespace jitbench::target

#endif
