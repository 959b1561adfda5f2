// Copies of the benchmark's code, which take turns so that no branch predictor
// can learn one input.
//
// A copy holds only the functions that the survey saw run, at the distances
// from each other that they have in the program. It shares the program's data
// and other functions. Before each turn, jump tables and all pointers to those
// functions are set to the copy, which keeps indirect jumps within it.

#include "Memory/Memory.h"
#include "Timing/Timing.h"
#include "jitbench/Target/Relocator.h"
#include <cstring>
#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <utility>

namespace jitbench::executor {

namespace {
/// A place in the data that leads into the code, and what it held.
template <typename T> struct Entry {
  T *At;
  T Original;
};
} // namespace

constexpr size_t MaxEntries = 1 << 16;

static std::span<const Range> Functions;
/// The fields that name something which is not copied.
static List<uint64_t, 1 << 20> Outward;
/// Those that name something which is, and do not follow it by themselves.
static List<uint64_t, MaxEntries> Inward;
static List<Entry<int32_t>, MaxEntries> TableEntries;
static List<Entry<uint64_t>, MaxEntries> Pointers;

/// Copies lie Stride apart in this.
static Range Room;
static uint64_t Stride;
static uint32_t Made, InUse;
static bool CanUnwind[MaxCodeCopies];
static uint64_t CallsPerCopy;
/// Tables are shared by all threads, so they then stay as they are.
static bool MovesPointers;
static thread_local uint32_t Current;
static thread_local uint64_t CallsLeft;

/// The survey takes the worker's end as the answer that there can be no copies.
static void require(bool Holds) {
  if (!Holds)
    _exit(1);
}

static bool isCopied(uint64_t Address) {
  auto Found = std::ranges::partition_point(
      Functions, [&](Range F) { return F.end() <= Address; });
  return Found != Functions.end() && Found->contains(Address);
}

static Range constants() {
  return {Program.Code.end(), Program.Variables.Start - Program.Code.end()};
}

static uint64_t distanceOf(uint32_t Copy) {
  return Room.Start + Copy * Stride - Program.Code.Start;
}

uint64_t originalOf(uint64_t Address) {
  return Room.contains(Address)
             ? Program.Code.Start + (Address - Room.Start) % Stride
             : Address;
}

/// A jump table holds the distances from itself to instructions of its
/// function. A program's own numbers could do so by chance, but not many in a
/// row.
static void addTable(uint64_t Table, std::span<const uint64_t> Instructions) {
  constexpr size_t LeastEntries = 4;
  auto *First = pointerTo<int32_t>(Table);
  size_t Count = 0;
  while (Table % sizeof(int32_t) == 0 &&
         constants().contains(addressOf(First + Count)) &&
         std::ranges::binary_search(Instructions, Table + First[Count]))
    ++Count;
  for (size_t I = 0; I < Count && Count >= LeastEntries; ++I)
    TableEntries.add({First + I, First[I]});
}

static void findReferences(Range Function) {
  static List<uint64_t, 1 << 20> Instructions;
  Instructions.clear();
  for (uint64_t At = Function.Start; At < Function.end();
       At += referenceAt(At).Length)
    require(Instructions.add(At));
  // A case that cannot be reached leads to the end.
  require(Instructions.add(Function.end()));
  for (uint64_t At = Function.Start; At < Function.end();) {
    CodeReference Found = referenceAt(At);
    At += Found.Length;
    if (Found.NeedsMoving && isCopied(Found.Target))
      require(Inward.add(Found.Field));
    if (!Found.Field || isCopied(Found.Target) || Found.IsShort)
      continue;
    require(Outward.add(Found.Field));
    if (Found.TakesAddress)
      addTable(Found.Target, Instructions);
  }
}

static void findPointersIn(Range Memory) {
  for (uint64_t &Word : arrayIn<uint64_t>(Memory))
    if (Program.Code.contains(Word) && isCopied(Word))
      Pointers.add({&Word, Word});
}

static void findPointers(bool MayUnmap) {
  findPointersIn(constants());
  // At low addresses, a number could pass for one.
  if (Program.Code.Start <= UINT32_MAX)
    return;
  PageMap Pages;
  for (const Region &R : listRegions())
    if (R.Whose == Region::Variables ||
        (R.Whose == Region::Heap && !R.HasFile && !MayUnmap))
      Pages.forEach(R.Addresses, [](Range Part, PageState State) {
        if (State != PageState::Absent)
          findPointersIn(Part);
      });
}

/// Copies have to lie within reach of the program's data.
static void reserveRoom() {
  constexpr uint64_t MaxCodeBytes = 32 << 20;
  const uint64_t Reach = branchReach(), MaxBytes = Reach / 2, Step = Reach / 16;
  // An odd number of cache lines spreads the copies over all of a cache's sets.
  constexpr uint64_t Skew = 17 * 64;
  uint64_t Page = getpagesize();
  Stride =
      ((Program.Spare[0].end() - Program.Code.Start + Page) & -Page) + Skew;
  uint64_t CodeBytes = 1;
  for (Range Function : Functions)
    CodeBytes += Function.Size;
  uint64_t Size =
      Stride * std::clamp<uint64_t>(
                   std::min(MaxBytes / Stride, MaxCodeBytes / CodeBytes), 1,
                   MaxCodeCopies);
  for (uint64_t Away = Step; !Room.Start; Away += Step) {
    require(Away < Reach);
    for (uint64_t At :
         {Program.Code.Start - Size - Away, Program.Variables.end() + Away})
      if (!Room.Start && mmap(pointerTo<void>(At & -Page), Size,
                              PROT_READ | PROT_WRITE | PROT_EXEC,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE |
                                  MAP_FIXED_NOREPLACE,
                              -1, 0) != MAP_FAILED)
        Room = {At & -Page, Size};
  }
}

static void prepare() {
  Functions = {Box->Copied, Box->CopiedCount};
  CallsPerCopy = Box->Between.CallsPerCopy;
  MovesPointers = __libc_single_threaded && !Box->Between.Concurrent;
  reserveRoom();
  for (Range Function : Functions)
    findReferences(Function);
  if (!MovesPointers)
    return;
  findPointers(Box->Between.CallsSystem && Box->Between.RestoreEvery != 1);
  mprotect(pointerTo<void>(constants().Start), constants().Size,
           PROT_READ | PROT_WRITE);
}

static void makeCopy(uint64_t Distance) {
  for (Range Function : Functions)
    std::memcpy(pointerTo<void>(Function.Start + Distance),
                pointerTo<void>(Function.Start), Function.Size);
  for (uint64_t Field : Outward)
    require(keepTarget(Field + Distance, static_cast<int64_t>(Distance)));
  for (uint64_t Field : Inward)
    moveTarget(Field + Distance, static_cast<int64_t>(Distance));
  for (Range Function : Functions)
    __builtin___clear_cache(pointerTo<char>(Function.Start + Distance),
                            pointerTo<char>(Function.end() + Distance));
}

static void movePointers(uint64_t Distance) {
  if (!MovesPointers)
    return;
  for (auto [At, Original] : TableEntries)
    *At = static_cast<int32_t>(Original + Distance);
  // The program may have put something else there since.
  for (auto [At, Original] : Pointers)
    if (originalOf(*At) == Original)
      *At = Original + Distance;
}

void useCodeCopies(uint32_t Count) {
  if (Count && !Room.Start)
    prepare();
  Count = Count ? std::min<uint64_t>(Count, Room.Size / Stride) : 0;
  for (; Made < Count; ++Made)
    makeCopy(distanceOf(Made));
  if (std::exchange(InUse, Count) != Count)
    CallsLeft = 0;
  // Restoring a snapshot takes them back to the original.
  if (Room.Start && (!Count || CallsLeft))
    movePointers(Count ? distanceOf(Current) : 0);
}

LoopFunction *nextCopyOf(LoopFunction *Original, uint64_t &Calls) {
  if (!InUse)
    return Original;
  if (!CallsLeft) {
    Current = (Current + 1) % InUse;
    CallsLeft = CallsPerCopy;
    natively([] { movePointers(distanceOf(Current)); });
  }
  Calls = std::min(Calls, CallsLeft);
  CallsLeft -= Calls;
  return pointerTo<LoopFunction>(addressOf(Original) + distanceOf(Current));
}

/// Unwind tables name the code, each other and a few pointers by distances, so
/// a plain copy of all that follows the code serves.
void prepareUnwinding(uint64_t Address) {
  uint32_t Copy = (Address - Room.Start) / Stride;
  if (CanUnwind[Copy])
    return;
  std::memcpy(pointerTo<void>(Program.Code.end() + distanceOf(Copy)),
              pointerTo<void>(Program.Code.end()),
              Program.Spare[0].end() - Program.Code.end());
  CanUnwind[Copy] = true;
}

} // namespace jitbench::executor
