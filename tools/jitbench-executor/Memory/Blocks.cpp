// Versions of the malloc family that keep a list of the blocks in use, so that
// answers can be followed through pointers. Timed programs never link them.

#include "Memory/Memory.h"
#include <cstring>
#include <malloc.h>
#include <sys/mman.h>

namespace jitbench::executor {

constexpr size_t MaxEntries = 1 << 23;
/// The size in an entry for a block that was freed.
constexpr uint64_t Freed = UINT64_MAX;

/// Those in use in order, and then what has happened since they were sorted.
static List<HeapBlock, MaxEntries> Entries;
static size_t Sorted;
static std::atomic_flag Busy;

namespace {
struct Lock {
  Lock() {
    while (Busy.test_and_set(std::memory_order_acquire)) {
    }
  }
  ~Lock() { Busy.clear(std::memory_order_release); }
};
} // namespace

static void sortEntries() {
  for (uint32_t Order = 0; HeapBlock &Each : Entries)
    Each.Number = Order++;
  std::ranges::sort(Entries, {}, [](const HeapBlock &B) {
    return std::pair(B.Addresses.Start, B.Number);
  });
  Sorted = 0;
  for (HeapBlock *Each = Entries.begin(); Each != Entries.end(); ++Each)
    if (Each->Addresses.Size != Freed &&
        (Each + 1 == Entries.end() ||
         Each[1].Addresses.Start != Each->Addresses.Start))
      Entries.begin()[Sorted++] = {Each->Addresses};
  Entries.truncate(Sorted);
}

static void note(void *Start, uint64_t Size) {
  if (!Start || !Box || Box->Tried.LostBlocks)
    return;
  Lock Held;
  // Most blocks are freed soon.
  constexpr size_t Recent = 8;
  for (size_t Back = 1;
       Size == Freed && Back <= std::min(Recent, Entries.size() - Sorted);
       ++Back)
    if (HeapBlock *Own = Entries.end() - Back;
        Own->Addresses.Start == addressOf(Start)) {
      std::copy(Own + 1, Entries.end(), Own);
      return Entries.truncate(Entries.size() - 1);
    }
  if (Entries.size() == MaxEntries) {
    sortEntries();
    Box->Tried.LostBlocks = Sorted > MaxEntries / 2;
  }
  Entries.add({{addressOf(Start), Size}});
}

void sortBlocks() {
  Lock Held;
  if (Sorted != Entries.size())
    sortEntries();
}

HeapBlock *blockAt(uint64_t Address) {
  std::span All(Entries.begin(), Sorted);
  if (All.empty() || Address < All.front().Addresses.Start ||
      Address > All.back().Addresses.end())
    return nullptr;
  auto Next = std::ranges::partition_point(
      All, [&](const HeapBlock &B) { return B.Addresses.Start <= Address; });
  return Address <= Next[-1].Addresses.end() ? &Next[-1] : nullptr;
}

/// What the program does not write is zeros, and in a rerun something else.
static void *fresh(void *Block, size_t Size, size_t Kept = 0) {
  constexpr size_t MaxFilled = 16 << 20;
  if (Block && Box && Size > Kept)
    std::memset(static_cast<char *>(Block) + Kept,
                Box->Values.Perturb ? 1 + getpid() % 255 : 0,
                std::min(Size - Kept, MaxFilled));
  note(Block, Size);
  return Block;
}

static void *alignedBlock(size_t Alignment, size_t Size) {
  return fresh(memalign(Alignment, Size), Size);
}

static void *mapBlock(void *Hint, size_t Size, int Access, int Flags, int FD,
                      off_t Offset) {
  // More is a reservation, of which little is ever touched.
  constexpr size_t MaxFollowed = 1 << 30;
  void *Pages = mmap(Hint, Size, Access, Flags, FD, Offset);
  if (Pages != MAP_FAILED && Access & PROT_WRITE && Size <= MaxFollowed)
    note(Pages, Size);
  return Pages;
}

uint64_t trackingAllocator(const char *Name) {
  const Export Allocators[] = {
      {"malloc",
       addressOf(+[](size_t Size) { return fresh(malloc(Size), Size); })},
      {"calloc", addressOf(+[](size_t Count, size_t Size) {
         return fresh(calloc(Count, Size), Count * Size, SIZE_MAX);
       })},
      {"realloc", addressOf(+[](void *Old, size_t Size) {
         size_t Kept = malloc_usable_size(Old);
         note(Old, Freed);
         return fresh(realloc(Old, Size), Size, Kept);
       })},
      {"free", addressOf(+[](void *Block) {
         note(Block, Freed);
         free(Block);
       })},
      {"aligned_alloc", addressOf(alignedBlock)},
      {"memalign", addressOf(alignedBlock)},
      {"posix_memalign",
       addressOf(+[](void **To, size_t Alignment, size_t Size) {
         int Problem = posix_memalign(To, Alignment, Size);
         fresh(Problem ? nullptr : *To, Size);
         return Problem;
       })},
      {"mmap", addressOf(mapBlock)},
      {"mmap64", addressOf(mapBlock)},
      {"munmap", addressOf(+[](void *Pages, size_t Size) {
         note(Pages, Freed);
         return munmap(Pages, Size);
       })}};
  for (const Export &Allocator : Allocators)
    if (!std::strcmp(Allocator.Name, Name))
      return Allocator.Address;
  return 0;
}

} // namespace jitbench::executor
