// Samples the stack within timed sections, by a timer's signal.

#include "Loader/Loader.h"
#include "Observers/Observers.h"
#include "Timing/Timing.h"
#include <algorithm>
#include <cerrno>
#include <csetjmp>
#include <csignal>
#include <execinfo.h>
#include <pthread.h>
#include <utility>

namespace jitbench::executor {

constexpr size_t MaxWords = 32 << 20, MaxDepth = 1024;

static std::atomic<bool> Sampling;
static bool TimerRuns;

static uint64_t *Words;
static std::atomic<size_t> Used;
static timer_t Timer;
static bool OwnClock;
static long MeanNs = 200'000;
/// What sampling itself takes lies before this.
static std::atomic<double> SinceNs;
/// The first sample by processor time stands for a whole tick too.
static std::atomic<double> FirstTickNs;

static double clockNs() { return OwnClock ? processorNs() : nowNs(); }

/// Every moment is as likely to be sampled as any other, even in a run that is
/// shorter than the gaps, and each sample stands for the mean gap.
static void arm(bool First = false) {
  static uint64_t Random;
  auto Draw = [](long Below) {
    Random = Random * 6364136223846793005 + 1442695040888963407;
    return static_cast<long>((Random >> 33) % Below);
  };
  if (First)
    Random = static_cast<uint64_t>(nowNs());
  // No period, so that the samples cannot fall in step with a loop.
  long Ns = First ? -Draw(10 * MeanNs) - 10 * MeanNs : 0;
  while (Ns <= 0)
    Ns += MeanNs / 2 + Draw(MeanNs);
  itimerspec Next{{}, {0, Ns}};
  SinceNs = nowNs() + static_cast<double>(Ns - MeanNs);
  timer_settime(Timer, 0, &Next, nullptr);
}

/// Fills \p Stack, which is all null, as far as it can be read. While a throw
/// or a longjmp rewrites the registers, the unwinder may follow a wild pointer.
static void walkStack(void **Stack) {
  static std::atomic_flag Busy;
  static sigjmp_buf Recovery;
  static pthread_t Walker;
  static struct sigaction Usual;
  while (Busy.test_and_set())
    sched_yield();
  Walker = pthread_self();
  struct sigaction Action = {};
  Action.sa_flags = SA_NODEFER;
  Action.sa_handler = [](int) {
    if (pthread_self() == Walker)
      siglongjmp(Recovery, 1);
    // Another thread's fault is the program's, and comes again.
    sigaction(SIGSEGV, &Usual, nullptr);
  };
  sigaction(SIGSEGV, &Action, &Usual);
  if (!sigsetjmp(Recovery, 0))
    backtrace(Stack, MaxDepth);
  sigaction(SIGSEGV, &Usual, nullptr);
  Busy.clear();
}

static void sample(int, siginfo_t *, void *Context) {
  int Errno = errno;
  double NowNs = clockNs(), Ns = std::max(NowNs - SinceNs.exchange(NowNs),
                                          FirstTickNs.exchange(0));
  if (Sampling) {
    void *Stack[MaxDepth] = {};
    walkStack(Stack);
    uint64_t Here = instructionPointer(Context);
    void **End = std::ranges::find(Stack, nullptr),
         **At = std::find(Stack, End, pointerTo<void>(Here));
    size_t Depth = std::max<size_t>(End - At, 1),
           First = Used.fetch_add(Depth + 2);
    if (First + Depth + 1 < MaxWords) {
      Words[First] = Depth;
      Words[First + 1] = static_cast<uint64_t>(Ns);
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
  if (On && !OwnClock) {
    arm(true);
    return;
  }
  // The kernel reads processor time at its ticks only.
  timespec Tick{};
  clock_getres(CLOCK_MONOTONIC_COARSE, &Tick);
  FirstTickNs = On ? static_cast<double>(Tick.tv_nsec) : 0;
  SinceNs = clockNs();
  itimerspec Every{{0, 500'000}, {0, On}};
  timer_settime(Timer, 0, &Every, nullptr);
}

void sampleSparsely() {
  // On a virtual machine, a sample takes about 15 µs from the program.
  MeanNs = 500'000;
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
