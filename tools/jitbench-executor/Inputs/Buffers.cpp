// Memory for made-up elements: packed for timing, and otherwise each buffer
// between pages that fault.

#include "Inputs/Inputs.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <sys/mman.h>
#include <utility>

namespace jitbench::executor {

using values::Mode;
using values::Node;

namespace {
struct Guarded {
  const Node *Owner;
  Range Pages;
  char *Elements;
  uint64_t Bytes;
  bool Shared, InUse;
};
} // namespace

/// A stray access within this distance is put down to the buffer.
constexpr uint64_t GuardBytes = 128 << 20;
constexpr uint64_t ArenaBytes = uint64_t(4) << 30, CacheLine = 64;
/// Each takes two of the kernel's mappings.
constexpr size_t MaxGuarded = 30'000;

static std::span<Guarded> All;
static size_t Cursor, FreshBytes;
static uint64_t FreshStart, NextFresh, NextShared;

static uint64_t alignUp(uint64_t Value, uint64_t Align) {
  return (Value + Align - 1) & -Align;
}

void prepareBuffers() {
  if (Box->Values.Purpose != Mode::Time) {
    All = {static_cast<Guarded *>(mapPages(MaxGuarded * sizeof(Guarded))), 0};
    return;
  }
  // The distance between a shared buffer and a fresh one is part of the layout.
  NextShared = addressOf(mapPages(ArenaBytes));
  NextFresh = FreshStart = addressOf(mapPages(ArenaBytes)) + Box->HeapShift;
}

static Guarded &addGuarded(const Node &Owner, uint64_t Before, uint64_t After) {
  uint64_t Size = alignUp(Before + After + Owner.Align, getpagesize());
  void *Reserved = mmap(nullptr, Size + 2 * GuardBytes, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  Range Pages{addressOf(Reserved) + GuardBytes, Size};
  if (Reserved == MAP_FAILED || All.size() == MaxGuarded ||
      mprotect(pointerTo<void>(Pages.Start), Size, PROT_READ | PROT_WRITE))
    std::abort();
  uint64_t Elements = Box->Values.Purpose == Mode::GuardStarts
                          ? alignUp(Pages.Start + Before, Owner.Align)
                          : (Pages.end() - After) & -Owner.Align;
  All = {All.data(), All.size() + 1};
  return All.back() = {&Owner, Pages, pointerTo<char>(Elements), After};
}

char *allocateBuffer(const Node &Owner, bool Shared) {
  uint64_t Each = (&Owner)[1].Size, Before = Owner.Before * Each,
           After = Owner.Count * Each;
  FreshBytes += Shared ? 0 : Before + After;
  if (Box->Values.Purpose == Mode::Time) {
    uint64_t &Next = Shared ? NextShared : NextFresh;
    uint64_t Elements =
        alignUp(Next + Before,
                std::max(Owner.Align, After < CacheLine ? 1 : CacheLine));
    Next = Elements + After;
    return pointerTo<char>(Elements);
  }
  // Sections ask for their buffers in much the same order.
  while (Cursor < All.size() &&
         (All[Cursor].InUse || All[Cursor].Owner != &Owner ||
          All[Cursor].Bytes != After))
    ++Cursor;
  Guarded &Found =
      Cursor < All.size() ? All[Cursor] : addGuarded(Owner, Before, After);
  Found.Shared = Shared;
  Found.InUse = true;
  return Found.Elements;
}

static const Guarded *find(const char *Elements) {
  auto Found = std::ranges::find(All, Elements, &Guarded::Elements);
  return Found == All.end() ? nullptr : &*Found;
}

void sealBuffer(const char *Elements) {
  if (const Guarded *Found = records(Box->Values) ? nullptr : find(Elements))
    mprotect(pointerTo<void>(Found->Pages.Start), Found->Pages.Size, PROT_READ);
}

bool isBuffer(const Node &Owner, const char *Elements) {
  const Guarded *Found = find(Elements);
  return Found && Found->Owner == &Owner;
}

std::optional<Landmark> bufferAt(uint64_t Address) {
  for (const Guarded &Each : All)
    if (Address - Each.Pages.Start <= Each.Pages.Size)
      return Landmark{{addressOf(Each.Elements), Each.Bytes},
                      ~uint64_t(&Each - All.data())};
  return std::nullopt;
}

size_t releaseBuffers() {
  for (Guarded &Each : All)
    Each.InUse = Each.Shared;
  Cursor = 0;
  NextFresh = FreshStart;
  return std::exchange(FreshBytes, 0);
}

void blameBuffer(uint64_t Address) {
  for (const Guarded &Each : All)
    if (Range{Each.Pages.Start - GuardBytes, Each.Pages.Size + 2 * GuardBytes}
            .contains(Address)) {
      Box->Tried.Buffer = Each.Owner - pointerTo<Node>(Box->Values.Nodes);
      Box->Tried.Offset = Address - addressOf(Each.Elements);
    }
}

static const Node *Constructing;
static bool ConstructingShared;

void guardNextAllocation(const Node *Container, bool Shared) {
  Constructing = Container;
  ConstructingShared = Shared;
}

uint64_t guardingAllocator(const char *Name) {
  if (!std::strcmp(Name, "malloc"))
    return addressOf(+[](size_t Size) -> void * {
      if (!Constructing || Size != Constructing->Count * Constructing[1].Size)
        return std::malloc(Size);
      return allocateBuffer(*std::exchange(Constructing, nullptr),
                            ConstructingShared);
    });
  if (!std::strcmp(Name, "free"))
    return addressOf(+[](char *Block) {
      if (!find(Block))
        std::free(Block);
    });
  return 0;
}

} // namespace jitbench::executor
