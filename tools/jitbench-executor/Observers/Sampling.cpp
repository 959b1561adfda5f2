// Samples the stack within timed sections, by a timer's signal.

#include "Loader/Loader.h"
#include "Observers/Observers.h"
#include "Timing/Timing.h"
#include <algorithm>
#include <cerrno>
#include <csignal>
#include <execinfo.h>
#include <utility>

namespace jitbench::executor {

constexpr size_t MaxWords = 32 << 20, MaxDepth = 1024;

static std::atomic<bool> Sampling;
static bool TimerRuns;

static uint64_t *Words;
static std::atomic<size_t> Used;
static timer_t Timer;
static bool OwnClock;
/// What sampling itself takes lies before this.
static std::atomic<double> SinceNs;

static double clockNs() { return OwnClock ? processorNs() : nowNs(); }

static void arm() {
  // No period, so that the samples cannot fall in step with a loop.
  static uint64_t Random = 1;
  Random = Random * 6364136223846793005 + 1442695040888963407;
  itimerspec Next{{},
                  {0, static_cast<long>(100'000 + (Random >> 33) % 200'000)}};
  timer_settime(Timer, 0, &Next, nullptr);
  SinceNs = nowNs();
}

static void sample(int, siginfo_t *, void *Context) {
  int Errno = errno;
  double NowNs = clockNs(), Ns = NowNs - SinceNs.exchange(NowNs);
  if (Sampling) {
    void *Stack[MaxDepth];
    uint64_t Here = instructionPointer(Context);
    void **End = Stack + backtrace(Stack, MaxDepth),
         **At = std::find(Stack, End, pointerTo<void>(Here));
    size_t Depth = std::max<size_t>(End - At, 1),
           First = Used.fetch_add(Depth + 2);
    if (First + Depth + 1 < MaxWords) {
      Words[First] = Depth;
      Words[First + 1] = static_cast<uint64_t>(std::max(Ns, 0.0));
      Words[First + 2] = originalOf(Here);
      // One byte before a return address is within the call.
      for (size_t I = 1; I < Depth; ++I)
        Words[First + 2 + I] = originalOf(addressOf(At[I])) - 1;
    }
  }
  if (!OwnClock)
    arm();
  errno = Errno;
}

void prepareSampling(bool OnProcessorTime) {
  // The first backtrace loads a library, which no handler may.
  void *Unused = nullptr;
  backtrace(&Unused, 1);
  Words = static_cast<uint64_t *>(mapPages(MaxWords * sizeof(uint64_t)));
  struct sigaction Action = {};
  Action.sa_sigaction = sample;
  Action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(samplingSignal(), &Action, nullptr);
  sigevent Event = {};
  Event.sigev_notify = SIGEV_SIGNAL;
  Event.sigev_signo = samplingSignal();
  OwnClock = OnProcessorTime;
  timer_create(OwnClock ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &Event,
               &Timer);
}

static void runTimer(bool On) {
  if (std::exchange(TimerRuns, On) == On)
    return;
  // The kernel reads processor time at its ticks only.
  timespec Tick{0, On ? 1'000'000 : 0};
  itimerspec Every{Tick, Tick};
  SinceNs = clockNs();
  if (On && !OwnClock)
    arm();
  else
    timer_settime(Timer, 0, &Every, nullptr);
}

void takeSamples(bool On) {
  runTimer(true);
  Sampling = On;
}

void reportSamples(int FD) {
  runTimer(false);
  writeAll(FD, Words, std::min(Used.exchange(0), MaxWords) * sizeof(uint64_t));
}

} // namespace jitbench::executor
