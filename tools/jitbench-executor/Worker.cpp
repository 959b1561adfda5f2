// Runs the harness of one benchmark.

#include "Executor.h"
#include <algorithm>
#include <alloca.h>
#include <cstdlib>
#include <malloc.h>
#include <sys/prctl.h>

namespace jitbench::executor {

namespace {
using LoopFunction = void(void **Shared, char *Fresh, uint64_t Iterations);
using SlotFunction = void(char *Slot);

/// Room for the fresh inputs of as many calls as one timed section makes.
struct Pool {
  char *Slots;
  size_t SlotSize;
};
} // namespace

/// Fresh inputs should still be in the cache when they are used.
constexpr size_t PoolBytes = 128 << 10;
constexpr size_t MaxSlots = 2048;
/// Beyond this, the ManyCopies inputs of one iteration cost too much memory.
constexpr size_t MaxFootprintForCopies = 64 << 10;
/// Bounds memory that malloc does not see.
constexpr double MaxMakingNs = 10e6;

static Mailbox *Box;

static size_t heapInUse() {
  struct mallinfo2 Heap = mallinfo2();
  return Heap.uordblks + Heap.hblkhd;
}

static Timing timeWithFreshInputs(const Batch &Work, LoopFunction *Run,
                                  void **Shared, const Pool &Fresh) {
  auto *Make = pointerTo<SlotFunction>(Box->Harness.Make);
  auto *Drop = pointerTo<SlotFunction>(Box->Harness.Drop);
  size_t Copies = callsPerIteration(Work.Kind);

  size_t Before = heapInUse();
  Make(Fresh.Slots);
  size_t Made = 1;
  size_t Footprint = Fresh.SlotSize + std::max(heapInUse(), Before) - Before;
  Box->HasCopies = Footprint <= MaxFootprintForCopies;
  size_t PerSection =
      std::max<size_t>(std::min(PoolBytes / Footprint, MaxSlots) / Copies, 1);

  Timing T{.Sections = 0};
  for (uint64_t Left = Work.Iterations; Left; Made = 0) {
    size_t Wanted = std::min<uint64_t>(Left, PerSection) * Copies;
    for (double Start = nowNs(); Made < Wanted; ++Made) {
      if (Made && Made % Copies == 0 && nowNs() - Start > MaxMakingNs)
        break;
      Make(Fresh.Slots + Made * Fresh.SlotSize);
    }
    beginSection();
    Run(Shared, Fresh.Slots, Made / Copies);
    T.Ns += endSection();
    ++T.Sections;
    Left -= Made / Copies;
    while (Made)
      Drop(Fresh.Slots + --Made * Fresh.SlotSize);
  }
  return T;
}

/// The harness calls this with the shared inputs, which live until it returns.
static void serve(void **Shared, size_t SlotSize, size_t SlotAlignment) {
  Pool Fresh{nullptr, SlotSize};
  if (SlotSize) {
    uint64_t Pages =
        addressOf(mapPages(PoolBytes + ManyCopies * SlotSize + SlotAlignment));
    Fresh.Slots = pointerTo<char>((Pages + SlotAlignment - 1) & -SlotAlignment);
  }
  Box->HasCopies = Box->Harness.Loops[static_cast<int>(Loop::Many)];

  for (Batch Work; nextBatch(&Work);) {
    auto *Run = pointerTo<LoopFunction>(
        Box->Harness.Loops[static_cast<int>(Work.Kind)]);
    Timing T;
    // The empty twin never looks at its inputs.
    if (SlotSize && Work.Kind != Loop::Empty) {
      T = timeWithFreshInputs(Work, Run, Shared, Fresh);
    } else {
      beginSection();
      Run(Shared, Fresh.Slots, Work.Iterations);
      T.Ns = endSection();
    }
    finishBatch(&T);
  }
}

static void takeMailbox(Mailbox &Own) {
  Box = &Own;
  if (Own.AllowDebugger)
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  recordCrashesIn(Own);
  beginTurns(Own);
}

/// Returns only in the workers that it forks.
static void serveAsTemplate() {
  for (Batch Work; nextBatch(&Work);) {
    if (Mailbox *Own = Work.Iterations ? forkSibling(*Box) : nullptr)
      return takeMailbox(*Own);
    Timing Nothing;
    finishBatch(&Nothing);
  }
  _exit(0);
}

void runWorker(Mailbox &Own) {
  takeMailbox(Own);

  // Workers of one executor would otherwise share every address.
  constexpr uint32_t Unit = 16, UnitsInPage = 256;
  void *StackPadding = alloca(Own.Shuffle % UnitsInPage * Unit);
  asm volatile("" : : "r"(StackPadding) : "memory");
  if (size_t Units = Own.Shuffle / UnitsInPage % UnitsInPage) {
    static void *volatile HeapPadding;
    HeapPadding = std::malloc(Units * Unit);
    (void)HeapPadding;
  }

  char *Argv[] = {Own.ProgramName, nullptr};
  runStartup(1, Argv);
  if (Own.Harness.Main) {
    Own.Started = !Own.Harness.Hosted;
    std::exit(pointerTo<int(int, char **, char **)>(Own.Harness.Main)(1, Argv,
                                                                      environ));
  }
  pointerTo<void(decltype(serve) *)>(Own.Harness.Enter)(serve);
  std::exit(0);
}

} // namespace jitbench::executor

void jitbenchHost(jitbench::hosted::Host *Offer) {
  using namespace jitbench::executor;
  if (Box->Harness.IsTemplate)
    serveAsTemplate();
  *Offer = {Box->Harness.Hosted.value_or(jitbench::hosted::Order()),
            &Box->Hosted,
            nextBatch,
            finishBatch,
            beginSection,
            endSection};
}
