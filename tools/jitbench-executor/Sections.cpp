// Timed sections, and what is counted within them.

#include "Memory.h"
#include "jitbench/ABI/PerfEvent.h"
#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/single_threaded.h>
#include <utility>

namespace jitbench::executor {

static Observation Observe;
static int CycleFD = -1;
static std::span<int> EventFDs;
static time_t EpochSeconds;
static thread_local double SectionStartNs;
static const char *ReportPath;
static const Regime *Conditions;
static bool IsHosted;

static bool countsBlocks() {
  return Observe == Observation::Blocks || Observe == Observation::Survey;
}

double nowNs() {
  timespec Now;
  clock_gettime(CLOCK_MONOTONIC, &Now);
  return (Now.tv_sec - EpochSeconds) * 1'000'000'000 + Now.tv_nsec;
}

int movedAside(int FD) {
  constexpr int FirstOwnFD = 900;
  if (FD < 0)
    return FD;
  int Moved = fcntl(FD, F_DUPFD_CLOEXEC, FirstOwnFD);
  close(FD);
  return Moved;
}

void prepareSections(Mailbox &Box) {
  // Counting from here keeps nanoseconds exact in a double.
  EpochSeconds = static_cast<time_t>(nowNs() / 1e9);
  Observe = Box.Observe;
  if (Observe == Observation::None)
    CycleFD = movedAside(openCycleCounter(Box.Cpu));
  ReportPath = Box.Report;
  Conditions = &Box.Conditions;
  IsHosted = Box.Harness.Hosted.has_value();
  if (Observe >= Observation::Stacks)
    prepareSampling(Observe == Observation::RunningStacks);

  static int FDs[MaxCounts];
  EventFDs = {FDs, Box.EventCount};
  for (size_t I = 0; I < EventFDs.size(); ++I) {
    Event &E = Box.Events[I];
    FDs[I] = movedAside(openPerfEvent(E.Type, E.Config, false, Box.Cpu));
    E.Errno = FDs[I] < 0 ? errno : 0;
  }
}

static void observe(bool On) {
  if (Observe == Observation::Survey && !Translated.ThreadCount) {
    // A loop of the program's own has only now had its set-up.
    if (IsHosted) {
      dropFreeBlocks();
      takeSnapshot();
    }
    startTranslating();
  }
  if (Observe == Observation::Events)
    prctl(On ? PR_TASK_PERF_EVENTS_ENABLE : PR_TASK_PERF_EVENTS_DISABLE);
  else if (Observe == Observation::Allocations)
    countAllocations(On);
  else if (countsBlocks())
    countBlocks(On);
  else if (Observe >= Observation::Stacks)
    takeSamples(On);
}

[[gnu::noinline]] void beginSection() {
  if (Observe != Observation::None)
    return observe(true);
  SectionStartNs = nowNs();
  // A short body would otherwise hide behind the rest of the clock's own code.
  drainPipeline();
}

[[gnu::noinline]] double endSection() {
  if (Observe == Observation::None) {
    drainPipeline();
    return nowNs() - SectionStartNs;
  }
  observe(false);
  return 0;
}

void collectCounts(Loop Kind, uint64_t *Counts) {
  auto Take = [&](std::span<uint64_t> From) {
    std::ranges::copy(From, Counts);
    std::ranges::fill(From, 0);
  };
  if (Observe == Observation::Allocations)
    Take(AllocationCounts);
  if (countsBlocks()) {
    static_assert(sizeof(Steps) <= MaxCounts * sizeof(*Counts));
    Steps Taken = takeSteps();
    std::memcpy(Counts, &Taken, sizeof(Taken));
  }
  if (auto *Report = Kind == Loop::Report             ? reportBlocks
                     : Observe >= Observation::Stacks ? reportSamples
                     : Observe == Observation::None && Conditions->Singly
                         ? reportCallTimes
                         : nullptr) {
    int FD = open(ReportPath, O_WRONLY | O_TRUNC);
    Report(FD);
    close(FD);
  }
  static PerfReading Totals[MaxCounts];
  for (size_t I = 0; I < EventFDs.size(); ++I) {
    PerfReading Total = readPerfEvent(EventFDs[I]);
    std::optional<double> Count = countBetween(Totals[I], Total);
    Counts[I] = Count ? static_cast<uint64_t>(*Count) : NotCounted;
    Totals[I] = Total;
  }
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
  timeChain(0, CountedEmpty);
  Timing T = timeChain(Work.Iterations, Counted);
  if (Counted > CountedEmpty)
    T.Cycles = Counted - CountedEmpty;
  // A program's own threads may be what the core is shared with. Ours sleep.
  if (__libc_single_threaded || Conditions->Threads) {
    beginSection();
    fillPipeline();
    T.ProbeNs = endSection();
  }
  return T;
}

} // namespace jitbench::executor
