// Saves the program's memory before its first call, and puts it back.
//
// The heap's bytes are only valid with the allocator's own state, so the data
// of all libraries goes with them, and so do the kernel's mappings.

#include "Inputs/Inputs.h"
#include "Memory/Memory.h"
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <malloc.h>
#include <stdio_ext.h>
#include <sys/mman.h>
#include <utility>

namespace jitbench::executor {

/// Beyond this, even the list of pages would take too long to read.
constexpr uint64_t MaxBytes = uint64_t(64) << 30;
constexpr int FollowedFiles = 64;

static List<SavedRegion, 1 << 17> Regions;
static Range Storage;
static List<Range> Mapped;
static uint64_t HeapEnd;
static size_t HeapBytes;
static struct {
  bool Open;
  off_t Position;
} Files[FollowedFiles];

namespace {
struct Write {
  char *To;
  const char *From;
  size_t Size;
};
} // namespace

/// What the last full comparison has put back, and whether the one before it
/// found the same.
static List<Write> Written;
static bool WritesRepeat;

void dropFreeBlocks() {
  constexpr size_t Step = 16, LargestCached = 1032, Large = 64 << 10;
  malloc_trim(0);
  uint64_t Top = addressOf(sbrk(0)) - mallinfo2().keepcost;
  auto Take = [](size_t Size) {
    void *volatile Block = std::malloc(Size);
    return addressOf(Block);
  };
  for (size_t Size = Large; Size > Step;
       Size = Size > 2 * LargestCached ? Size / 2
                                       : std::min(Size - Step, LargestCached))
    for (uint64_t Block = 1; Block && Block < Top;)
      Block = Take(Size);
  // Only whole pages were released, and a first call should find some room.
  Take(getpagesize());
  std::free(pointerTo<void>(Take(Large)));
}

static void save(const SavedRegion &R, const PageMap &Pages) {
  Pages.forEach(R.Addresses, [&](Range Part, PageState State) {
    if (State == PageState::Absent && !R.HasFile)
      return;
    std::memcpy(R.Saved + (Part.Start - R.Addresses.Start),
                pointerTo<void>(Part.Start), Part.Size);
    R.IsSaved[R.pageOf(Part.Start)] = true;
  });
}

void takeSnapshot() {
  // Every call would otherwise set up the allocator and the output again.
  [[maybe_unused]] static void *volatile First;
  First = std::malloc(1);
  if (!__fbufsize(stdout))
    std::setvbuf(stdout, nullptr, _IOFBF, 0);
  std::fflush(stdout);
  HeapBytes = heapInUse();
  HeapEnd = addressOf(sbrk(0));
  for (int FD = 0; FD < FollowedFiles; ++FD)
    Files[FD] = {fcntl(FD, F_GETFD) >= 0, lseek(FD, 0, SEEK_CUR)};

  std::span<const Region> All = listRegions();
  uint64_t Page = getpagesize(), Bytes = 0;
  auto RoomFor = [&](const Region &R) {
    return (R.Addresses.Size + 2 * Page) & -Page;
  };
  for (const Region &R : All)
    Bytes += RoomFor(R);
  Regions.clear();
  Storage.Size = 2 * (Bytes + Bytes / Page);
  Storage.Start = Bytes > MaxBytes ? 0 : addressOf(mapPages(Storage.Size));
  if (!Storage.Start)
    return;
  char *Next = pointerTo<char>(Storage.Start);
  auto *Flags = reinterpret_cast<bool *>(Next + 2 * Bytes);
  PageMap Pages;
  for (const Region &R : All) {
    Regions.add({R, Next, Next + Bytes, Flags, Flags + Bytes / Page});
    save(Regions.end()[-1], Pages);
    Next += RoomFor(R);
    Flags += RoomFor(R) / Page;
  }
  Mapped.clear();
  for (const Mapping &M : listMappings())
    append(Mapped, M.Addresses);
}

std::span<const SavedRegion> snapshot() { return Regions; }
bool isSnapshot(uint64_t Address) { return Storage.contains(Address); }
size_t heapInSnapshot() { return HeapBytes; }

/// Calls \p Visit with each part of \p Whole that none of \p Others covers.
template <typename Ranges, typename Function>
static void forEachGap(Range Whole, const Ranges &Others, Function Visit) {
  for (uint64_t At = Whole.Start, End = 0; At < Whole.end(); At = End) {
    End = Whole.end();
    bool Covered = false;
    for (Range Other : Others)
      if (Other.contains(At)) {
        End = std::min(Other.end(), Whole.end());
        Covered = true;
        break;
      } else if (Other.Start > At) {
        End = std::min(End, Other.Start);
      }
    if (!Covered)
      Visit(Range{At, End - At});
  }
}

static void restoreMappings() {
  static List<Range> Now;
  syscall(SYS_brk, HeapEnd);
  Now.clear();
  for (const Mapping &M : listMappings()) {
    append(Now, M.Addresses);
    // Copies of the code, and the translator's, are the executor's too.
    if (*M.Name != '[' && !(M.Executable && M.Writable))
      forEachGap(M.Addresses, Mapped, [](Range New) {
        forEachGap(New, ownPages(), [](Range Part) {
          munmap(pointerTo<void>(Part.Start), Part.Size);
        });
      });
  }
  for (const SavedRegion &R : Regions)
    forEachGap(R.Addresses, Now, [](Range Gone) {
      if (mmap(pointerTo<void>(Gone.Start), Gone.Size, PROT_READ | PROT_WRITE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED)
        std::abort();
    });
}

static void restoreFiles() {
  for (int FD = 0; FD < FollowedFiles; ++FD)
    if (!Files[FD].Open)
      close(FD);
    else if (FD != STDOUT_FILENO && FD != STDERR_FILENO &&
             Files[FD].Position >= 0)
      lseek(FD, Files[FD].Position, SEEK_SET);
}

/// Gives a hash of the places that differed, or zero if they are too many.
static uint64_t restoreDifferences() {
  constexpr uint64_t Line = 64;
  uint64_t Hash = 1;
  bool Fits = true;
  Written.clear();
  PageMap Pages;
  for (const SavedRegion &R : Regions)
    Pages.forEach(R.Addresses, [&](Range Part, PageState State) {
      char *Now = pointerTo<char>(Part.Start);
      const char *Then = R.Saved + (Part.Start - R.Addresses.Start);
      if ((State == PageState::Absent && !R.IsSaved[R.pageOf(Part.Start)]) ||
          !std::memcmp(Now, Then, Part.Size))
        return;
      for (uint64_t At = 0; At < Part.Size; At += Line) {
        Write Each{Now + At, Then + At, std::min(Line, Part.Size - At)};
        if (!std::memcmp(Each.To, Each.From, Each.Size))
          continue;
        std::memcpy(Each.To, Each.From, Each.Size);
        Hash = hashOf({}, Hash ^ addressOf(Each.To));
        if (Write *Last = Written.size() ? Written.end() - 1 : nullptr;
            Last && Last->To + Last->Size == Each.To &&
            Last->From + Last->Size == Each.From)
          Last->Size += Each.Size;
        else
          Fits &= Written.add(Each);
      }
    });
  return Fits ? Hash : 0;
}

void restoreSnapshot(const Procedure &How) {
  static bool SetUpKept;
  static uint64_t LastHash;
  if (How.KeepsSetUp && !std::exchange(SetUpKept, true)) {
    putBulkBack();
    return takeSnapshot();
  }
  std::fflush(stdout);
  bool Remaps = How.CallsSystem || addressOf(sbrk(0)) != HeapEnd;
  if (Remaps) {
    restoreMappings();
    restoreFiles();
  }
  // Comparing it all would push a short call's data out of the nearest cache.
  if (WritesRepeat && (How.CallsSystem || !Remaps)) {
    for (const Write &Each : Written)
      std::memcpy(Each.To, Each.From, Each.Size);
    return;
  }
  uint64_t Hash = restoreDifferences();
  WritesRepeat = How.Repeats && Hash && std::exchange(LastHash, Hash) == Hash;
}

} // namespace jitbench::executor
