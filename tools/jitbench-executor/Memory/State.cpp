// Tells whether calls leave anything behind in the program's memory.

#include "Memory/Memory.h"

#include <bit>
#include <cstring>
#include <dlfcn.h>
#include <malloc.h>

namespace jitbench::executor {

Range SharedInputs;

/// More would take a noticeable time, and push the data out of the caches.
constexpr uint64_t MaxBytes = 1 << 20;

uint64_t hashOf(Range Memory, uint64_t Hash) {
  constexpr uint64_t Odd = 0x9e3779b97f4a7c15;
  uint64_t At = 0, Word = 0;
  for (; At + sizeof(Word) < Memory.Size; At += sizeof(Word)) {
    std::memcpy(&Word, pointerTo<void>(Memory.Start + At), sizeof(Word));
    Hash = std::rotl(Hash ^ Word, 23) * Odd;
  }
  if (Memory.Size)
    std::memcpy(&Word, pointerTo<void>(Memory.Start + At), Memory.Size - At);
  return std::rotl(Hash ^ Word, 23) * Odd;
}

Range threadLocals() {
  static uint64_t Start;
  if (Program.ThreadLocalSize && !Start)
    Start = addressOf(dlsym(RTLD_DEFAULT, ThreadLocalAnchor));
  return {Start, Program.ThreadLocalSize};
}

uint64_t hashState() {
  struct mallinfo2 Heap = mallinfo2();
  if (Heap.hblkhd || Heap.arena + Program.Variables.Size -
                             Program.Spare[0].Size - Program.Spare[1].Size +
                             SharedInputs.Size + Program.ThreadLocalSize >
                         MaxBytes)
    return 0;
  uint64_t Hash = 1, From = Program.Variables.Start;
  for (Range Gap : Program.Spare) {
    Hash = hashOf({From, Gap.Start - From}, Hash);
    From = Gap.end();
  }
  for (Range Memory :
       {Range{From, Program.Variables.end() - From}, SharedInputs,
        Range{addressOf(sbrk(0)) - Heap.arena, Heap.arena}, threadLocals()})
    Hash = hashOf(Memory, Hash);
  return Hash | 1;
}

} // namespace jitbench::executor
