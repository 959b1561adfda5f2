// Compares the program's memory with the snapshot, and sorts the words that
// differ by what they held.

#include "Inputs/Inputs.h"
#include "Memory/Memory.h"
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

namespace jitbench::executor {

namespace {
/// The words of one page of a region, as they were at three times.
struct Page {
  const SavedRegion &In;
  std::span<uint64_t> Now;
  const uint64_t *Saved;
  uint64_t *Marked;
};
} // namespace

static std::span<const Mapping> Mappings;

static const Mapping *mappingOf(uint64_t Address) {
  // A program that is linked low cannot tell its pointers from its numbers.
  if (Address <= UINT32_MAX || Address >> 56)
    return nullptr;
  auto Found = std::ranges::partition_point(
      Mappings, [&](const Mapping &M) { return M.Addresses.end() <= Address; });
  return Found != Mappings.end() && Found->Addresses.contains(Address)
             ? &*Found
             : nullptr;
}

/// Whether each half that has changed held nothing yet, or only \p Flags.
static bool wasBlank(uint64_t Old, uint64_t New, uint32_t Flags = 0x01010101) {
  if (Old == std::bit_cast<uint64_t>(-1.0) ||
      Old == std::bit_cast<uint64_t>(double(NAN)))
    return true;
  for (int Shift : {0, 32}) {
    uint32_t Before = Old >> Shift, After = New >> Shift;
    if (Before != After && Before & ~Flags && Before != UINT32_MAX &&
        Before != std::bit_cast<uint32_t>(-1.0F))
      return false;
  }
  return true;
}

/// In an array, ones are data.
static bool isOverwritten(const Page &P, size_t I) {
  return P.Now[I] != P.Saved[I] && !wasBlank(P.Saved[I], P.Now[I], 0) &&
         !mappingOf(P.Saved[I]);
}

/// Calls \p Visit with each overwritten word that has others near it. The
/// allocator's own words stand alone.
template <typename Function> static void forEachBulk(Page P, Function Visit) {
  constexpr size_t LeastWords = 3, MaxGap = 1;
  static bool Overwritten[1 << 13];
  for (size_t I = 0; I < P.Now.size(); ++I)
    Overwritten[I] = isOverwritten(P, I);
  for (size_t First = 0, End = 0; First < P.Now.size(); First = End + 1) {
    size_t Count = 0;
    End = First;
    for (size_t I = First; I < P.Now.size() && I <= End + MaxGap; ++I)
      if (Overwritten[I]) {
        ++Count;
        End = I + 1;
      }
    // What an array has on this page may be only its first or last words.
    bool GoesOn = Count && (First == 0 || End == P.Now.size());
    for (size_t I = First; I < End && Count + GoesOn * 2 >= LeastWords; ++I)
      if (P.Now[I] != P.Saved[I])
        Visit(I, Count >= LeastWords);
  }
}

static void tally(uint64_t Old, uint64_t New, Region::Owner Whose,
                  Writes &Sum) {
  constexpr uint32_t MaxCount = 1 << 30;
  if (const Mapping *Into = mappingOf(Old)) {
    // A function that is chosen on first use takes another's place.
    if (Program.Code.contains(Old))
      ++Sum.Filled;
    else if (Into == mappingOf(New))
      ++(New > Old                    ? Sum.Forward
         : Whose == Region::Variables ? Sum.VariablesBack
                                      : Sum.HeapBack);
    return;
  }
  ++(wasBlank(Old, New) ? Sum.Filled : Sum.Overwritten);
  for (int Shift : {0, 32}) {
    uint32_t Before = Old >> Shift, After = New >> Shift;
    if (Before > 1 && Before < MaxCount) {
      Sum.CountedOut += Whose == Region::Variables && After + 1 <= 1;
      Sum.CountedDown += After + 1 == Before;
    } else if (!Before && After < MaxCount && !mappingOf(New)) {
      Sum.Positions[Sum.Filled % std::size(Sum.Positions)] |= After;
    }
  }
}

static void compare(Page P, Changes &Found) {
  size_t Bytes = P.Now.size_bytes();
  bool &IsMarked = P.In.IsMarked[P.In.pageOf(addressOf(P.Now.data()))];
  const uint64_t *Last = IsMarked ? P.Marked : P.Saved;
  bool Moved = std::memcmp(P.Now.data(), Last, Bytes) != 0;
  if (!Moved && !IsMarked)
    return;
  (P.In.Whose == Region::Variables ? Found.InVariables
   : P.In.Whose == Region::Heap    ? Found.InHeap
                                   : Found.InLibraries) |= Moved;
  for (size_t I = 0; I < P.Now.size() && P.In.Whose != Region::Library; ++I) {
    uint64_t Old = P.Saved[I], New = P.Now[I];
    if (Old == New)
      continue;
    tally(Old, New, P.In.Whose, Found.All);
    if (New == Last[I])
      tally(Old, New, P.In.Whose, Found.Resting);
    if (uint64_t Begin = I ? P.Saved[I - 1] : 0;
        P.In.Whose == Region::Variables && New < Old && Begin < Old &&
        Begin == P.Now[I - !!I] && mappingOf(Begin) &&
        mappingOf(Begin) == mappingOf(Old - 1) && mappingOf(New))
      Found.ShareLeft =
          std::min(Found.ShareLeft,
                   static_cast<double>(static_cast<int64_t>(New - Begin)) /
                       static_cast<double>(Old - Begin));
  }
  if (P.In.Whose != Region::Library)
    forEachBulk(P, [&](size_t I, bool Certain) {
      Found.All.Bulk += Certain;
      Found.Resting.Bulk += Certain && P.Now[I] == Last[I];
    });
  if (Moved)
    std::memcpy(P.Marked, P.Now.data(), Bytes);
  IsMarked = true;
}

/// Calls \p Visit with each page in use: the region that has it now, its state,
/// and its words if the snapshot has them.
template <typename Function> static void forEachPage(Function Visit) {
  std::span<const Region> Regions = listRegions();
  Mappings = listMappings();
  std::span<const SavedRegion> Saved = snapshot();
  PageMap Pages;
  for (const Region &R : Regions)
    Pages.forEach(R.Addresses, [&](Range Part, PageState State) {
      while (!Saved.empty() && Saved.front().Addresses.end() <= Part.Start)
        Saved = Saved.subspan(1);
      if (State == PageState::Absent)
        return;
      if (Saved.empty() || !Saved.front().Addresses.contains(Part.Start))
        return Visit(R, Part, State, nullptr);
      const SavedRegion &In = Saved.front();
      uint64_t Offset = Part.Start - In.Addresses.Start;
      Page P{In, arrayIn<uint64_t>(Part),
             reinterpret_cast<const uint64_t *>(In.Saved + Offset),
             reinterpret_cast<uint64_t *>(In.Marked + Offset)};
      Visit(R, Part, State, &P);
    });
}

static bool isZero(Range Part) {
  return std::ranges::none_of(arrayIn<const uint64_t>(Part), std::identity());
}

Changes findChanges() {
  static uint64_t LastNewMemory;
  if (snapshot().empty())
    return {};
  Changes Found{.Known = true,
                .HeapGrowth =
                    static_cast<int64_t>(heapInUse() - heapInSnapshot())};
  uint64_t NewMemory = 0;
  forEachPage([&](const Region &R, Range Part, PageState State, const Page *P) {
    if (State == PageState::Shared && !R.HasFile &&
        !(P && P->In.IsSaved[P->In.pageOf(Part.Start)]) && isZero(Part))
      Found.UnwrittenBytes += Part.Size;
    else if (P)
      compare(*P, Found);
    else
      NewMemory = hashOf(Part, NewMemory);
  });
  Found.InHeap |= std::exchange(LastNewMemory, NewMemory) != NewMemory;
  return Found;
}

void putBulkBack() {
  forEachPage([](const Region &R, Range, PageState, const Page *P) {
    if (P && R.Whose != Region::Library &&
        std::memcmp(P->Now.data(), P->Saved, P->Now.size_bytes()) != 0)
      forEachBulk(*P, [&](size_t I, bool) { P->Now[I] = P->Saved[I]; });
  });
}

uint64_t hashVariables() {
  uint64_t Hash = 0;
  PageMap Pages;
  for (Range Each : {Program.Variables, threadLocals()})
    Pages.forEach(Each, [&](Range Part, PageState State) {
      // Reading brings pages of zeros in.
      if (State != PageState::Absent && !isZero(Part))
        Hash = hashOf(Part, Hash);
    });
  return Hash;
}

} // namespace jitbench::executor
