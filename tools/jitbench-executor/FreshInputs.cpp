// Times calls that each need inputs of their own.
//
// An input may refer to the temporaries of its default argument, so the harness
// does not return once it has made one: it calls back. A section therefore runs
// at the bottom of as many nested calls as it has inputs.

#include "Executor.h"
#include <algorithm>
#include <malloc.h>

namespace jitbench::executor {

/// Fresh inputs should still be in the cache when they are used.
constexpr size_t PoolBytes = 128 << 10;
constexpr size_t MaxSlots = 2048;
/// Beyond this, the ManyCopies inputs of one iteration cost too much memory.
constexpr size_t MaxFootprintForCopies = 64 << 10;
/// Bounds memory that malloc does not see.
constexpr double MaxMakingNs = 10e6;

static char *Slots;
static size_t SlotSize;

static struct {
  Mailbox *Box;
  void **Shared;
  /// Its iterations count down.
  Batch Work;
  Timing Taken;
  /// Iterations in a section; zero until the first input has shown its size.
  size_t PerSection;
  size_t HeapBefore;
  uint64_t StackBefore;
  size_t Made;
  double MakingSinceNs;
} Current;

char *reserveSlots(size_t Size, size_t Alignment) {
  uint64_t Pages =
      addressOf(mapPages(PoolBytes + ManyCopies * Size + Alignment));
  SlotSize = Size;
  return Slots = pointerTo<char>((Pages + Alignment - 1) & -Alignment);
}

static size_t heapInUse() {
  struct mallinfo2 Heap = mallinfo2();
  return Heap.uordblks + Heap.hblkhd;
}

[[gnu::noinline]] static void sizeSections(size_t Copies) {
  size_t Footprint =
      SlotSize +
      (std::max(heapInUse(), Current.HeapBefore) - Current.HeapBefore) +
      (Current.StackBefore - addressOf(__builtin_frame_address(0)));
  Current.Box->HasCopies = Footprint <= MaxFootprintForCopies;
  Current.PerSection =
      std::max<size_t>(std::min(PoolBytes / Footprint, MaxSlots) / Copies, 1);
}

[[gnu::noinline]] static void runSection(uint64_t Iterations) {
  const Entries &Harness = Current.Box->Harness;
  auto *Run = pointerTo<LoopFunction>(
      Harness.Loops[static_cast<int>(Current.Work.Kind)]);
  beginSection();
  Run(Current.Shared, Slots, Iterations);
  Current.Taken.Ns += endSection();
  ++Current.Taken.Sections;
  Current.Work.Iterations -= Iterations;
  while (Current.Made)
    pointerTo<void(char *)>(Harness.Drop)(Slots + --Current.Made * SlotSize);
}

static void makeInput();

static void inputMade() {
  size_t Copies = callsPerIteration(Current.Work.Kind);
  if (!Current.PerSection)
    sizeSections(Copies);
  size_t Ready = ++Current.Made / Copies;
  if (Current.Made % Copies ||
      (Ready < std::min(Current.Work.Iterations, Current.PerSection) &&
       nowNs() - Current.MakingSinceNs < MaxMakingNs))
    return makeInput();
  runSection(Ready);
}

static void makeInput() {
  pointerTo<void(char *, void (*)())>(Current.Box->Harness.Make)(
      Slots + Current.Made * SlotSize, inputMade);
}

Timing timeWithFreshInputs(Mailbox &Box, const Batch &Work, void **Shared) {
  Current = {.Box = &Box,
             .Shared = Shared,
             .Work = Work,
             .Taken = {.Sections = 0},
             .HeapBefore = heapInUse(),
             .StackBefore = addressOf(__builtin_frame_address(0))};
  while (Current.Work.Iterations) {
    Current.MakingSinceNs = nowNs();
    makeInput();
  }
  return Current.Taken;
}

} // namespace jitbench::executor
