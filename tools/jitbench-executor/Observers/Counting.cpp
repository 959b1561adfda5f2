// Counts the basic blocks that all threads execute within timed sections, and
// traces those of the first thread.

#include "Memory/Memory.h"
#include "Observers/Observers.h"
#include "Timing/Timing.h"
#include <cstring>
#include <malloc.h>
#include <sys/auxv.h>
#include <utility>

namespace jitbench::executor {

/// Within the sections of this batch.
static Steps Timed;
/// Between sections, the translator's own figure is zero.
static uint64_t TraceRoom = MaxTraceLength;
static uint64_t VariablesBefore;

static std::span<Block> blocks() {
  return {Translated.Blocks, Translated.BlockCount};
}

static uint64_t countOf(const Block &Each) {
  uint64_t Count = 0;
  for (uint32_t Thread = 0; Thread < Translated.ThreadCount; ++Thread)
    Count += *static_cast<const volatile uint64_t *>(
        Translated.Counts[Thread] + (&Each - Translated.Blocks));
  return Count;
}

/// A section's counts are those at its end less those at its beginning.
static void addCounts(uint64_t Sign) {
  for (Block &Each : blocks()) {
    uint64_t Count = Sign * countOf(Each);
    Each.Count += Count;
    Timed.Instructions += Count * Each.Instructions;
    if (Program.Code.contains(originalOf(Each.Address)))
      Timed.OwnInstructions += Count * Each.Instructions;
    Timed.Blocks += Each.Size ? Count : 0;
    Timed.SystemCalls += Each.CallsSystem ? Count : 0;
    Timed.Allocations += Each.Address == addressOf(&std::malloc) ? Count : 0;
  }
}

void countBlocks(bool Begin) {
  bool InCopy = natively([Begin] {
    addCounts(Begin ? -1 : 1);
    std::swap(TraceRoom, *Translated.TraceRoom);
    countMisses(Begin);
  });
  // A jump out of a signal handler leads into the original code.
  Timed.LostTrack |= !InCopy;
}

void watchDefaults(bool Begin) {
  natively([Begin] {
    uint64_t Now = hashVariables();
    Timed.DefaultWrote = std::exchange(VariablesBefore, Now) != Now && !Begin;
  });
}

Steps takeSteps() {
  static uint64_t Instructions, SystemCalls, Allocations, HeapBytes;
  const Range Vdso{getauxval(AT_SYSINFO_EHDR), 2UL * getpagesize()};
  Steps Taken = std::exchange(Timed, {});
  for (const Block &Each : blocks()) {
    Taken.AllInstructions += countOf(Each) * Each.Instructions;
    Taken.AllSystemCalls += Each.CallsSystem ? countOf(Each) : 0;
    Taken.AllAllocations +=
        Each.Address == addressOf(&std::malloc) ? countOf(Each) : 0;
    Taken.ReadsClock |= Vdso.contains(Each.Address);
  }
  Taken.AllInstructions -= std::exchange(Instructions, Taken.AllInstructions);
  Taken.AllSystemCalls -= std::exchange(SystemCalls, Taken.AllSystemCalls);
  Taken.AllAllocations -= std::exchange(Allocations, Taken.AllAllocations);
  if (Taken.SystemCalls || !HeapBytes) {
    struct mallinfo2 Heap = mallinfo2();
    uint64_t Now = Heap.arena + Heap.hblkhd + 1,
             Before = std::exchange(HeapBytes, Now);
    Taken.NewHeapBytes = Before && Now > Before ? Now - Before : 0;
  }
  return Taken;
}

void reportBlocks(int FD) {
  constexpr size_t MaxBytes = 1 << 28;
  static char *Buffer;
  if (!Buffer)
    Buffer = static_cast<char *>(mapPages(MaxBytes));
  BlockReport Sizes{Translated.BlockCount, 0, MaxTraceLength - TraceRoom};
  auto *Listed = reinterpret_cast<Block *>(Buffer);
  char *Bytes = Buffer + Sizes.BlockCount * sizeof(Block);
  for (Block &Each : blocks().first(Sizes.BlockCount)) {
    Block &Own = *Listed++ = Each;
    for (uint64_t *Address : {&Own.Address, &Own.JumpFrom, &Own.JumpTo})
      *Address = originalOf(*Address);
    Own.InCopy = Own.Address != Each.Address;
    Own.InProgram = Program.Code.contains(Own.Address);
    if (!std::exchange(Each.Count, 0))
      continue;
    std::memcpy(Bytes + Sizes.ByteCount, pointerTo<void>(Each.Address),
                Each.Size);
    Sizes.ByteCount += Each.Size;
  }
  auto *Missed = reinterpret_cast<Access *>(Buffer + MaxBytes);
  for (Access &Each : std::span(Translated.Accesses, Translated.AccessCount))
    if (Each.Misses[0]) {
      (*--Missed = Each).Address = originalOf(Each.Address);
      Each = {.Address = Each.Address,
              .LastMissed = Each.LastMissed,
              .Is = Each.Is};
      ++Sizes.AccessCount;
    }
  writeAll(FD, &Sizes, sizeof(Sizes));
  writeAll(FD, Missed, Sizes.AccessCount * sizeof(Access));
  writeAll(FD, Buffer, Bytes + Sizes.ByteCount - Buffer);
  writeAll(FD, Translated.Trace + TraceRoom,
           Sizes.TraceLength * sizeof(uint32_t));
  TraceRoom = MaxTraceLength;
}

} // namespace jitbench::executor
