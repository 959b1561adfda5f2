// Times calls that each need inputs of their own.
//
// An input may refer to the temporaries of its default argument, so the harness
// does not return once it has made one: it calls back. A section therefore runs
// at the bottom of as many nested calls as it has inputs.

#include "Inputs/Inputs.h"
#include "Loader/Loader.h"
#include "Observers/Observers.h"
#include "Timing/Timing.h"
#include <algorithm>
#include <csignal>
#include <malloc.h>
#include <sys/time.h>

namespace jitbench::executor {

/// Fresh inputs should still be in the cache when they are used.
constexpr size_t PoolBytes = 128 << 10;
constexpr size_t MaxSlots = 2048;
/// Made-up ones stand in for values that a caller has at hand, so they should
/// be in the first level. Under guard, each buffer costs system calls.
constexpr size_t MadeUpPoolBytes = 16 << 10, MaxGuardedSlots = 64;
/// Beyond this, the ManyCopies inputs of one iteration cost too much memory.
constexpr size_t MaxFootprintForCopies = 64 << 10;
/// Bounds memory that malloc does not see.
constexpr double MaxMakingNs = 10e6;

static char *Slots;
static size_t SlotSize, SlotAlignment;
/// What a call's made-up inputs take beside its slot, if it has any.
static std::optional<size_t> MadeUpBytes;

static struct {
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
  bool WatchesDefaults;
} Current;

static char *mapSlots() {
  uint64_t Pages =
      addressOf(mapPages(PoolBytes + ManyCopies * SlotSize + SlotAlignment));
  return pointerTo<char>((Pages + SlotAlignment - 1) & -SlotAlignment);
}

char *reserveSlots(size_t Size, size_t Alignment) {
  SlotSize = Size;
  SlotAlignment = Alignment;
  Slots = mapSlots();
  MadeUpBytes = prepareMadeUp(Slots);
  return Slots;
}

size_t heapInUse() {
  struct mallinfo2 Heap = {};
  natively([&] { Heap = mallinfo2(); });
  return Heap.uordblks + Heap.hblkhd;
}

static void sizeSections(size_t Footprint, size_t Pool, size_t MaxCalls) {
  const values::Plan &Asked = Box->Values;
  if (Asked.Purpose != values::Mode::Time)
    MaxCalls = records(Asked) ? 1 : MaxGuardedSlots;
  // A trial has to show what becomes of numbers that are written so often.
  if (MadeUpBytes && reusesBuffers())
    MaxCalls = values::ReusingCalls;
  Box->HasCopies = Footprint <= MaxFootprintForCopies;
  Current.PerSection =
      std::max<size_t>(std::min(Pool / Footprint, MaxCalls) /
                           callsPerIteration(Current.Work.Kind),
                       1);
}

[[gnu::noinline]] static size_t footprintOfFirst() {
  return SlotSize + MadeUpBytes.value_or(0) +
         (std::max(heapInUse(), Current.HeapBefore) - Current.HeapBefore) +
         (Current.StackBefore - addressOf(__builtin_frame_address(0)));
}

void setAlarm(uint64_t Us) {
  struct sigaction Action;
  sigaction(SIGXCPU, nullptr, &Action);
  auto Set = [&](auto Timer, int Signal, uint64_t After) {
    sigaction(Signal, &Action, nullptr);
    itimerval Once{{},
                   {time_t(After / 1'000'000), suseconds_t(After % 1'000'000)}};
    setitimer(Timer, &Once, nullptr);
  };
  // A wait for the processor must not change the inputs, but a call may sleep.
  constexpr uint64_t ForWaiting = 1'000'000;
  Set(ITIMER_VIRTUAL, SIGVTALRM, Us);
  Set(ITIMER_REAL, SIGALRM, Us ? Us + ForWaiting : 0);
}

[[gnu::noinline]] static void runSection(uint64_t Iterations) {
  if (Box->Values.LimitUs && !Current.Taken.Sections && !records(Box->Values))
    setAlarm(Box->Values.LimitUs);
  timeCalls({Current.Work.Kind, Current.Shared, Slots,
             Box->Values.Steady ? 0 : SlotSize, Iterations},
            Current.Taken);
  Current.Work.Iterations -= Iterations;
  while (Current.Made)
    pointerTo<void(char *)>(Box->Harness.Drop)(Slots +
                                               --Current.Made * SlotSize);
  if (MadeUpBytes)
    dropMadeUp();
}

static void makeInput();

static void inputMade() {
  size_t Copies = callsPerIteration(Current.Work.Kind);
  if (Current.WatchesDefaults)
    watchDefaults(false);
  if (!Current.PerSection)
    sizeSections(footprintOfFirst(), PoolBytes, MaxSlots);
  size_t Ready = ++Current.Made / Copies;
  if (Current.Made % Copies ||
      (Ready < std::min(Current.Work.Iterations, Current.PerSection) &&
       nowNs() - Current.MakingSinceNs < MaxMakingNs))
    return makeInput();
  runSection(Ready);
}

static void makeInput() {
  if (MadeUpBytes)
    makeUpInputs(Slots + Current.Made * SlotSize, SlotSize, 1);
  if (Current.WatchesDefaults)
    watchDefaults(true);
  pointerTo<void(char *, void (*)())>(Box->Harness.Make)(
      Slots + Current.Made * SlotSize, inputMade);
}

/// With no default argument to make, a section's inputs are made at once.
static void runMadeUpSection() {
  if (Box->Values.Steady) {
    makeUpInputs(Slots, SlotSize, 1);
    return runSection(Current.Work.Iterations);
  }
  sizeSections(SlotSize + MadeUpBytes.value_or(0), MadeUpPoolBytes, SIZE_MAX);
  size_t Iterations = std::min(Current.Work.Iterations, Current.PerSection);
  makeUpInputs(Slots, SlotSize,
               Iterations * callsPerIteration(Current.Work.Kind));
  runSection(Iterations);
}

static thread_local struct {
  char *Slots;
  size_t Made, Wanted;
  void (*Use)(char *);
} Own;

static void makeOwnInput() {
  const Entries &Harness = Box->Harness;
  if (Harness.Make && Own.Made < Own.Wanted)
    return pointerTo<void(char *, void (*)())>(Harness.Make)(
        Own.Slots + Own.Made++ * SlotSize, makeOwnInput);
  Own.Use(Own.Slots);
  while (Own.Made)
    pointerTo<void(char *)>(Harness.Drop)(Own.Slots + --Own.Made * SlotSize);
}

void withOwnInputs(size_t Count, void (*Use)(char *)) {
  Own = {Own.Slots ? Own.Slots : mapSlots(), 0, Count, Use};
  if (MadeUpBytes)
    makeUpInputs(Own.Slots, SlotSize, Count);
  makeOwnInput();
}

Timing timeWithFreshInputs(const Batch &Work, void **Shared) {
  Current = {.Shared = Shared,
             .Work = Work,
             .Taken = {.Sections = 0},
             // One call needs no sizing, which walks the allocator's lists.
             .PerSection = Box->Between.interrupts() && Work.Iterations == 1,
             .StackBefore = addressOf(__builtin_frame_address(0))};
  Current.HeapBefore = Current.PerSection ? 0 : heapInUse();
  constexpr unsigned WatchedCalls = 2;
  static unsigned Watched;
  Current.WatchesDefaults = Box->Observe == Observation::Survey &&
                            Work.Iterations == 1 && Watched++ < WatchedCalls;
  while (Current.Work.Iterations) {
    Current.MakingSinceNs = nowNs();
    Box->Harness.Make ? makeInput() : runMadeUpSection();
  }
  if (Box->Values.LimitUs)
    setAlarm(0);
  Box->Tried.SawDenormal = sawDenormal();
  Box->Tried.SawNonFinite = sawNonFinite();
  return Current.Taken;
}

} // namespace jitbench::executor
