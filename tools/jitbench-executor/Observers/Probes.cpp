// Counts and times the calls of probed functions, on all threads.

#include "Loader/Loader.h"
#include "Observers/Observers.h"
#include "Timing/Timing.h"
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <sys/single_threaded.h>

namespace jitbench::executor {

using probes::Probe;

constexpr size_t MaxGroups = 1 << 18, MaxDepth = 1 << 22,
                 MaxCallTimes = 1 << 18;

namespace {
/// Only the pages in use take memory.
struct OpenCalls {
  uint32_t Size;
  double StartNs;
  uint32_t Depths[MaxGroups];
  uint32_t Groups[MaxDepth];
};
} // namespace

static thread_local OpenCalls *Open;
static std::atomic<Probe *> Called;
static std::atomic<uint64_t> LastGroup = 1;
static bool Times;
static uint64_t TimedCalls, TimedNs;
static float *CallTimes;
static uint64_t Kept, KeptEvery = 1;

/// Gives what it was.
static uint64_t add(uint64_t &To, uint64_t More) {
  return __libc_single_threaded
             ? (To += More) - More
             : std::atomic_ref(To).fetch_add(More, std::memory_order_relaxed);
}

static void enter(Probe *Own) {
  if (!Open)
    Open = static_cast<OpenCalls *>(mapPages(sizeof(OpenCalls)));
  if (uint64_t None = 0; !Own->Group)
    std::atomic_ref(Own->Group)
        .compare_exchange_strong(
            None, std::min<uint64_t>(++LastGroup, MaxGroups - 1));
  Open->Groups[Open->Size++ % MaxDepth] = Own->Group;
  if (Open->Depths[Own->Group]++)
    return;
  if (!add(Own->Calls, 1))
    Own->Next = Called.exchange(Own);
  if (Times) {
    Open->StartNs = nowNs();
    drainPipeline();
  }
}

static void leave() {
  if (!Open || !Open->Size)
    return;
  uint32_t Left = --Open->Depths[Open->Groups[--Open->Size % MaxDepth]];
  if (Left || !Times)
    return;
  drainPipeline();
  double Ns = nowNs() - Open->StartNs;
  add(TimedNs, static_cast<uint64_t>(Ns));
  // A hash picks the calls to keep, so that they cannot fall in step with a
  // loop.
  uint64_t Mixed = add(TimedCalls, 1) * 0x9e3779b97f4a7c15 >> 32;
  if (uint64_t Index =
          CallTimes && Mixed % KeptEvery == 0 ? add(Kept, 1) : MaxCallTimes;
      Index < MaxCallTimes)
    CallTimes[Index] = static_cast<float>(Ns);
}

/// A longjmp has left the calls above \p Size.
static void resume(uint64_t Size) {
  while (Open && Open->Size > Size)
    leave();
}

void timeProbes() {
  Times = true;
  CallTimes = static_cast<float *>(mapPages(MaxCallTimes * sizeof(float)));
  Probe Empty{.Symbol = "", .Group = 1, .Calls = 1};
  // Through pointers, as the program's calls are.
  void (*volatile Enter)(Probe *) = enter;
  void (*volatile Leave)() = leave;
  for (unsigned I = 0; I < probes::EmptyCalls; ++I) {
    Enter(&Empty);
    Leave();
  }
  float Sorted[probes::EmptyCalls];
  std::ranges::copy_n(CallTimes, probes::EmptyCalls, Sorted);
  std::ranges::sort(Sorted);
  // A clock may move in coarse steps, so this is the mean of the middle half.
  for (float Ns : std::span(Sorted).subspan(probes::EmptyCalls / 4,
                                            probes::EmptyCalls / 2))
    Box->Whole.ProbeNs += 2 * Ns / probes::EmptyCalls;
  TimedCalls = TimedNs = 0;
  KeptEvery = Box->KeptEvery;
  if (!KeptEvery)
    CallTimes = nullptr;
}

void reportTimedCalls(int FD) {
  resume(0);
  Box->Whole.Calls = TimedCalls;
  Box->Whole.CallsNs = TimedNs;
  if (CallTimes)
    writeAll(FD, CallTimes, std::min(Kept, MaxCallTimes) * sizeof(float));
}

void reportCalls(int FD) {
  for (const Probe *Each = Called; Each; Each = Each->Next)
    dprintf(FD, "%lu %s\n", Each->Calls, Each->Symbol);
}

uint64_t probeFunction(const char *Name) {
  const Export Functions[] = {{probes::Enter, addressOf(enter)},
                              {probes::Leave, addressOf(leave)},
                              {probes::Mark, addressOf(+[]() -> uint64_t {
                                 return Open ? Open->Size : 0;
                               })},
                              {probes::Resume, addressOf(resume)}};
  for (const Export &Each : Functions)
    if (!std::strcmp(Each.Name, Name))
      return Each.Address;
  return 0;
}

} // namespace jitbench::executor
