// Makes the calls of a section, under a regime.

#include "Inputs/Inputs.h"
#include "Memory/Memory.h"
#include "Timing/Timing.h"
#include <algorithm>
#include <bit>

namespace jitbench::executor {

constexpr size_t MaxCallTimes = 1 << 16;
static float *CallTimes;
static size_t CallCount;
/// Only the first thread's calls are recorded.
static thread_local bool Records;

/// Brings back what a caller would have at hand: the timer, and the arguments
/// that the harness has to load into registers.
static void warmHarness(void **Shared, char *Slot) {
  bool Times = Box->Observe == Observation::None;
  for (int Round = 0; Round < 2; ++Round) {
    if (Times)
      beginSection();
    loopFor(Loop::Empty)(Shared, Slot, 1);
    if (Times)
      endSection();
  }
  if (Slot)
    warmArguments(Slot);
}

void timeOnThisThread(const Calls &Work, Timing &Taken) {
  LoopFunction *Original = loopFor(Work.Kind);
  bool Cold = Box->Conditions.Cold && Work.Kind != Loop::Empty;
  for (uint64_t Done = 0, AtOnce = 0; Done < Work.Iterations; Done += AtOnce) {
    AtOnce = Cold || Box->Conditions.Singly ? 1 : Work.Iterations - Done;
    LoopFunction *Run =
        Work.Kind == Loop::Single ? nextCopyOf(Original, AtOnce) : Original;
    char *Slot = Work.Slots + Done * Work.Stride;
    if (Cold) {
      evictData();
      warmHarness(Work.Shared, Slot);
    }
    beginSection();
    Run(Work.Shared, Slot, AtOnce);
    double Ns = endSection();
    Taken.Ns += Ns;
    ++Taken.Sections;
    if (Records && CallCount < MaxCallTimes)
      CallTimes[CallCount++] = static_cast<float>(Ns);
  }
}

static void hashResults(const Calls &Work) {
  // The harness calls this before the benchmark too, with no result.
  void (*Report)(void **) = [](void **Addresses) {
    if (void *Result = Addresses[Box->Harness.ParameterCount])
      Box->Counts[0][0] =
          hashOf({addressOf(Result), Box->Harness.ResultBytes}, 1);
  };
  for (uint64_t Call = 0; Call < Work.Iterations; ++Call)
    pointerTo<void(void **, char *, decltype(Report))>(Box->Harness.Call)(
        Work.Shared, Work.Slots + Call * Work.Stride, Report);
}

/// The counts are sums over the calls, as doubles.
static void addWork(const Calls &Work) {
  for (uint64_t Call = 0; Call < Work.Iterations; ++Call) {
    double Amounts[2] = {};
    pointerTo<void(void **, char *, double *)>(Box->Harness.Work)(
        Work.Shared, Work.Slots + Call * Work.Stride, Amounts);
    for (size_t I = 0; I < std::size(Amounts); ++I)
      Box->Counts[0][I] = std::bit_cast<uint64_t>(
          std::bit_cast<double>(Box->Counts[0][I]) + Amounts[I]);
  }
}

void timeCalls(const Calls &Work, Timing &Taken) {
  if (Box->Observe == Observation::Work)
    return addWork(Work);
  if (Box->Observe == Observation::Results)
    return hashResults(Work);
  if (Box->Conditions.Singly && Box->Observe == Observation::None &&
      !CallTimes) {
    CallTimes = static_cast<float *>(mapPages(MaxCallTimes * sizeof(float)));
    std::fill_n(CallTimes, MaxCallTimes, 1);
    Records = true;
  }
  if (Box->Conditions.Threads && Work.Kind != Loop::Empty)
    timeTogether(Work, Taken);
  else
    timeOnThisThread(Work, Taken);
}

void reportCallTimes(int FD) {
  writeAll(FD, CallTimes, CallCount * sizeof(float));
  CallCount = 0;
}

} // namespace jitbench::executor
