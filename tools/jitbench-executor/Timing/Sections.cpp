// Timed sections, and the timer's references.

#include "Observers/Observers.h"
#include "Timing/Timing.h"
#include "jitbench/ABI/PerfEvent.h"
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/single_threaded.h>
#include <utility>

namespace jitbench::executor {

/// A copy of the mailbox's word, which the timed path need not fetch.
static bool Observes;
static int CycleFD = -1;
static time_t EpochSeconds;
static thread_local double SectionStartNs;

double nowNs() {
  timespec Now;
  clock_gettime(CLOCK_MONOTONIC, &Now);
  return (Now.tv_sec - EpochSeconds) * 1'000'000'000 + Now.tv_nsec;
}

int movedAside(int FD) {
  constexpr rlim_t Usual = 900, Needed = MaxCounts + 2;
  rlimit Limit = {};
  getrlimit(RLIMIT_NOFILE, &Limit);
  int Moved =
      FD < 0
          ? FD
          : fcntl(FD, F_DUPFD_CLOEXEC,
                  static_cast<int>(std::min(Usual, Limit.rlim_cur - Needed)));
  if (Moved < 0)
    return FD;
  close(FD);
  return Moved;
}

void prepareSections() {
  // Counting from here keeps nanoseconds exact in a double.
  EpochSeconds = static_cast<time_t>(nowNs() / 1e9);
  Observes = Box->Observe != Observation::None;
  if (!Observes)
    CycleFD = movedAside(openCycleCounter(Box->Cpu));
}

[[gnu::noinline]] void beginSection() {
  if (Observes)
    return observe(true);
  SectionStartNs = nowNs();
  // A short body would otherwise hide behind the rest of the clock's own code.
  drainPipeline();
}

[[gnu::noinline]] double endSection() {
  if (!Observes) {
    drainPipeline();
    return nowNs() - SectionStartNs;
  }
  observe(false);
  return 0;
}

static Timing timeChain(uint64_t Iterations, double &Counted) {
  PerfReading Before = readPerfEvent(CycleFD);
  Timing T;
  beginSection();
  T.Cycles = spendCycles(Iterations);
  T.Ns = endSection();
  Counted = countBetween(Before, readPerfEvent(CycleFD)).value_or(0);
  return T;
}

Timing timeReference(const Batch &Work) {
  if (Work.Kind == Loop::Timer) {
    Timing T{.Sections = static_cast<double>(Work.Iterations)};
    for (uint64_t I = 0; I < Work.Iterations; ++I) {
      beginSection();
      T.Ns += endSection();
    }
    return T;
  }
  double CountedEmpty = 0, Counted = 0;
  Timing T;
  // An interruption can make the empty chain look the longer.
  for (int Tries = CycleFD < 0 ? 1 : 4; Tries && Counted <= CountedEmpty;
       --Tries) {
    timeChain(0, CountedEmpty);
    T = timeChain(Work.Iterations, Counted);
  }
  if (Counted > CountedEmpty)
    T.Cycles = Counted - CountedEmpty;
  else if (!Observes && !std::exchange(Box->Cycles.Estimated, true))
    Box->Cycles.Checked = checkCycles(nowNs);
  // A program's own threads may be what the core is shared with. Ours sleep.
  if (__libc_single_threaded || Box->Conditions.Threads) {
    beginSection();
    fillPipeline();
    T.ProbeNs = endSection();
  }
  return T;
}

} // namespace jitbench::executor
