// A worker's side of taking turns on one CPU.

#include "Memory/Memory.h"
#include "Observers/Observers.h"
#include "Timing/Timing.h"
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/single_threaded.h>
#include <utility>

namespace jitbench::executor {

static pid_t WorkerPid;
static uint32_t BatchIndex;
static double BatchStartNs, BatchStartCpuNs;
static rusage UsageBefore;

static cpu_set_t AllCpus;
/// Negative while it may run anywhere.
static int PinnedTo;
static bool FirstRequestDone;

static void release() { sched_setaffinity(0, sizeof(AllCpus), &AllCpus); }

static void setPinned(bool Pin) {
  int Wanted = Pin ? Box->Cpu : -1;
  if (std::exchange(PinnedTo, Wanted) == Wanted)
    return;
  if (Wanted < 0)
    return release();
  cpu_set_t One;
  CPU_ZERO(&One);
  CPU_SET(Wanted, &One);
  sched_setaffinity(0, sizeof(One), &One);
}

/// A worker always wakes on the chosen CPU. It stays bound there only once it
/// is known to be single-threaded: a thread pool sizes itself by the CPUs that
/// it may use, and must find them all.
static void awaitTurn(bool First) {
  setPinned(true);
  Box->HasThreads = !__libc_single_threaded;
  if (!First)
    pass(*Box, Turn::Worker, Turn::Driver);
  while (Box->Next != Turn::Worker)
    waitWhile(*Box, Turn::Driver, nullptr);
  setPinned(!First && (!Box->HasThreads || Box->Conditions.Threads));
  BatchIndex = 0;
}

void beginTurns() {
  WorkerPid = getpid();
  PinnedTo = -1;
  FirstRequestDone = false;
  sched_getaffinity(0, sizeof(AllCpus), &AllCpus);
  pthread_atfork(nullptr, nullptr, release);
  prepareSections();
  prepareObserver();
  awaitTurn(true);
  if (Box->Observe == Observation::Blocks ||
      Box->Observe == Observation::Misses)
    startTranslating(Box->Observe == Observation::Misses);
}

/// For a snippet that starts its first thread after the first call.
static void freeLaterThreads() {
  pthread_attr_t Defaults;
  if (Box->Cpu < 0 || !__libc_single_threaded ||
      pthread_getattr_default_np(&Defaults))
    return;
  pthread_attr_setaffinity_np(&Defaults, sizeof(AllCpus), &AllCpus);
  pthread_setattr_default_np(&Defaults);
  pthread_attr_destroy(&Defaults);
}

/// A hypervisor takes the processor without a context switch. That shows as
/// time in which the thread neither ran nor slept.
static void noteSwitches(Timing &T, double CpuShare) {
  constexpr double MinShare = 0.9;
  rusage Usage;
  getrusage(RUSAGE_THREAD, &Usage);
  T.Slept = Usage.ru_nvcsw != UsageBefore.ru_nvcsw;
  T.Preempted = Usage.ru_nivcsw != UsageBefore.ru_nivcsw ||
                (!T.Slept && CpuShare < MinShare);
}

static double cpuNs() {
  timespec Used;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Used);
  return Used.tv_sec * 1e9 + Used.tv_nsec;
}

/// A child that the snippet forked may come back here, and must not take part.
static void leaveIfForked() {
  if (getpid() != WorkerPid)
    _exit(0);
}

static bool awaitBatch(Batch *Next) {
  leaveIfForked();
  if (!Box->Started) {
    Box->Started = true;
    ++Box->Progress;
  }
  while (Box->BatchCount) {
    if (BatchIndex == Box->BatchCount) {
      if (!FirstRequestDone)
        freeLaterThreads();
      FirstRequestDone = true;
      awaitTurn(false);
      continue;
    }
    *Next = Box->Batches[BatchIndex];
    if (Next->Accounted) {
      getrusage(RUSAGE_THREAD, &UsageBefore);
      BatchStartCpuNs = cpuNs();
    }
    BatchStartNs = nowNs();
    // A hosted program starts and stops the timer in its own way.
    if (Next->Kind < Loop::Timer || Next->Kind == Loop::Evaluate ||
        (Next->Kind == Loop::Timer && Box->Harness.Hosted))
      return true;
    Timing Reference;
    if (Next->Kind == Loop::State)
      Box->StateHash = hashState();
    else if (Next->Kind == Loop::Changes)
      Box->Changed = findChanges();
    else if (Next->Kind == Loop::PutBack)
      putBulkBack();
    else if (Next->Kind != Loop::Report)
      Reference = timeReference(*Next);
    finishBatch(&Reference);
  }
  return false;
}

bool nextBatch(Batch *Next) {
  bool More = false;
  natively([&] { More = awaitBatch(Next); });
  return More;
}

static void recordBatch(const Timing *Result, double SetUpNs) {
  double EndNs = nowNs();
  bool Accounted = Box->Batches[BatchIndex].Accounted;
  double EndCpuNs = Accounted ? cpuNs() : 0;
  leaveIfForked();
  Timing &T = Box->Timings[BatchIndex];
  T = *Result;
  T.WallNs = EndNs - BatchStartNs - SetUpNs;
  if (Accounted) {
    T.CpuNs = EndCpuNs - BatchStartCpuNs;
    noteSwitches(T, T.CpuNs / (EndNs - BatchStartNs));
  }
  // Trials of made-up inputs look at the flags themselves.
  T.MetDenormals =
      Box->Values.Purpose == values::Mode::Time && takeDenormalFlag();
  collectCounts(Box->Batches[BatchIndex].Kind, Box->Counts[BatchIndex]);
  ++BatchIndex;
  ++Box->Progress;
}

void finishBatch(const Timing *Result, double SetUpNs) {
  natively([&] { recordBatch(Result, SetUpNs); });
}

} // namespace jitbench::executor
