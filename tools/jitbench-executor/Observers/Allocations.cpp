// Versions of the malloc family that count. Timed programs never link them.

#include "Observers/Observers.h"
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <malloc.h>
#include <utility>

namespace jitbench::executor {

namespace {

/// Lies at the end of each block, to be found again when that is freed.
struct Trailer {
  /// Tells a block of this call from an older one, or from another allocator's.
  uint64_t Mark;
  uint64_t Bytes;
};

} // namespace

uint64_t AllocationCounts[3];
static bool Counting;
static uint64_t Call;
static std::atomic<uint64_t> Held;

void countAllocations(bool On) {
  Counting = On;
  ++Call;
  Held = 0;
}

static uint64_t markOf(void *Block) {
  return addressOf(Block) ^ Call * 0x9e3779b97f4a7c15;
}

static Trailer &trailerOf(void *Block) {
  return pointerTo<Trailer>(addressOf(Block) + malloc_usable_size(Block))[-1];
}

/// What overflows is refused as it would have been.
static size_t padded(size_t Bytes) {
  return std::max(Bytes + sizeof(Trailer), Bytes);
}

static void *counted(void *Block, size_t Bytes) {
  if (!Counting)
    return Block;
  ++std::atomic_ref(AllocationCounts[Allocations]);
  std::atomic_ref(AllocationCounts[AllocatedBytes]) += Bytes;
  if (!Block)
    return Block;
  trailerOf(Block) = {markOf(Block), Bytes};
  std::atomic_ref Peak(AllocationCounts[PeakBytes]);
  for (uint64_t Now = Held += Bytes, Known = Peak;
       Known < Now && !Peak.compare_exchange_weak(Known, Now);) {
  }
  return Block;
}

static void *released(void *Block) {
  if (Block && Counting && trailerOf(Block).Mark == markOf(Block))
    Held -= std::exchange(trailerOf(Block), {}).Bytes;
  return Block;
}

static void *aligned(size_t Alignment, size_t Size) {
  return counted(memalign(Alignment, padded(Size)), Size);
}

uint64_t countingAllocator(const char *Name) {
  // glibc has each under a second name.
  if (constexpr char Alias[] = "__libc_";
      !std::strncmp(Name, Alias, sizeof(Alias) - 1))
    Name += sizeof(Alias) - 1;
  const Export Allocators[] = {
      {"malloc", addressOf(+[](size_t Size) {
         return counted(malloc(padded(Size)), Size);
       })},
      {"calloc", addressOf(+[](size_t Count, size_t Size) {
         size_t Bytes = 0;
         return __builtin_mul_overflow(Count, Size, &Bytes)
                    ? calloc(Count, Size)
                    : counted(calloc(1, padded(Bytes)), Bytes);
       })},
      {"realloc", addressOf(+[](void *Old, size_t Size) {
         return counted(realloc(released(Old), Size  ? padded(Size)
                                               : Old ? 0
                                                     : padded(0)),
                        Size);
       })},
      {"free", addressOf(+[](void *Block) { free(released(Block)); })},
      {"aligned_alloc", addressOf(aligned)},
      {"memalign", addressOf(aligned)},
      {"valloc",
       addressOf(+[](size_t Size) { return aligned(getpagesize(), Size); })},
      {"pvalloc", addressOf(+[](size_t Size) {
         return aligned(getpagesize(),
                        (Size + getpagesize() - 1) & -size_t(getpagesize()));
       })},
      {"posix_memalign",
       addressOf(+[](void **To, size_t Alignment, size_t Size) {
         int Problem = posix_memalign(To, Alignment, padded(Size));
         counted(Problem ? nullptr : *To, Size);
         return Problem;
       })}};
  for (const Export &Allocator : Allocators)
    if (!std::strcmp(Allocator.Name, Name))
      return Allocator.Address;
  return 0;
}

} // namespace jitbench::executor
