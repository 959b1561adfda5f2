// What a surveying worker reports, and what later workers do about it.

#ifndef JITBENCH_ABI_SURVEY_H
#define JITBENCH_ABI_SURVEY_H

#include <cstdint>

namespace jitbench {

/// What a worker does between calls, untimed.
struct Procedure {
  /// Unless zero, the program's memory is put back after so many calls.
  uint64_t RestoreEvery = 0;
  /// The first time, only overwritten data is put back, and what the first call
  /// has set up becomes part of what later ones start from.
  bool KeepsSetUp = false;
  /// Mappings and file positions have to be put back too.
  bool CallsSystem = false;
  /// The same calls always write the same memory.
  bool Repeats = false;
  /// Defaults that are made for each call are made right before it.
  bool OneAtATime = false;
  /// So are those that are otherwise made once.
  bool Reevaluates = false;
  /// Calls that one copy of the code makes before the next has its turn.
  uint64_t CallsPerCopy = 1;
  /// Several threads make the calls, so no table can follow a copy's turn.
  bool Concurrent = false;

  bool interrupts() const { return RestoreEvery || OneAtATime || Reevaluates; }
  bool operator==(const Procedure &) const = default;
};

/// What a batch has executed.
struct Steps {
  /// Within timed sections: in all, and outside shared libraries.
  uint64_t Instructions, OwnInstructions;
  uint64_t Blocks, SystemCalls, Allocations;
  /// With the making of inputs.
  uint64_t AllInstructions, AllSystemCalls, AllAllocations;
  /// Whether any call so far has asked the time, which needs no system call.
  uint64_t ReadsClock;
  /// What the allocator has taken from the system meanwhile.
  uint64_t NewHeapBytes;
  /// Whether the last default argument to be evaluated wrote to a variable.
  uint64_t DefaultWrote;
  /// Whether a thread has left the translated code, and runs uncounted.
  uint64_t LostTrack;
};

/// Words of the program's variables and heap that are not as they were before
/// the first call.
struct Writes {
  /// They were blank: zero, minus one, or a flag.
  uint64_t Filled = 0;
  /// They held something other than a pointer or a flag. Bulk are such words,
  /// and flags, that lie together as an array's elements do.
  uint64_t Overwritten = 0, Bulk = 0;
  /// Pointers that have moved within one mapping.
  uint64_t VariablesBack = 0, HeapBack = 0, Forward = 0;
  /// Counts that have fallen to zero, and by one.
  uint64_t CountedOut = 0, CountedDown = 0;
  /// Counts that have risen from zero, if no more words than these are Filled.
  uint32_t Positions[4] = {};
};

/// What Loop::Changes finds.
struct Changes {
  /// False if the program has too much memory to follow.
  bool Known = false;
  /// Whether anything there has changed since the last look.
  bool InVariables = false, InHeap = false, InLibraries = false;
  /// Resting are those that have not.
  Writes All, Resting;
  /// Of the blocks in use, since the first call began.
  int64_t HeapGrowth = 0;
  /// Where a pointer moves back towards the one before it, as the end of a
  /// vector does, the least share of that distance which is left.
  double ShareLeft = 1;
  /// Read, but never written, so that all of it is one page of zeros.
  uint64_t UnwrittenBytes = 0;

  bool any() const { return InVariables || InHeap || InLibraries; }
};

} // namespace jitbench

#endif
