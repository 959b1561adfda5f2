// What each kind of observation does within sections, and after a batch.

#include "Observers/Observers.h"
#include "Memory/Memory.h"
#include "Timing/Timing.h"
#include "jitbench/ABI/PerfEvent.h"
#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <utility>

namespace jitbench::executor {

static int EventFDs[MaxCounts];

static uint64_t Switches;

/// The kernel's own event for these needs a privilege.
static bool isSwitches(const Event &E) {
  return E.Type == PERF_TYPE_SOFTWARE &&
         E.Config == PERF_COUNT_SW_CONTEXT_SWITCHES;
}

static uint64_t switchesSoFar() {
  rusage Used = {};
  getrusage(RUSAGE_SELF, &Used);
  return Used.ru_nvcsw + Used.ru_nivcsw;
}

static void openEvents() {
  for (size_t I = 0; I < Box->EventCount; ++I) {
    Event &E = Box->Events[I];
    EventFDs[I] =
        isSwitches(E)
            ? -1
            : movedAside(openPerfEvent(
                  E.Type, E.Config, EventScope::AllThreadsOnRequest, Box->Cpu));
    E.Errno = EventFDs[I] < 0 && !isSwitches(E) ? errno : 0;
  }
}

static void countEvents(bool On) {
  if (On)
    Switches -= switchesSoFar();
  prctl(On ? PR_TASK_PERF_EVENTS_ENABLE : PR_TASK_PERF_EVENTS_DISABLE);
  if (!On)
    Switches += switchesSoFar();
}

static void takeEvents(Loop, uint64_t *Counts) {
  static PerfReading Totals[MaxCounts];
  for (size_t I = 0; I < Box->EventCount; ++I) {
    PerfReading Total = readPerfEvent(EventFDs[I]);
    std::optional<double> Count = countBetween(Totals[I], Total);
    Counts[I] = Count ? static_cast<uint64_t>(*Count) : NotCounted;
    Totals[I] = Total;
    if (isSwitches(Box->Events[I]))
      Counts[I] = std::exchange(Switches, 0);
  }
}

static void takeAllocations(Loop, uint64_t *Counts) {
  std::ranges::copy(AllocationCounts, Counts);
  std::ranges::fill(AllocationCounts, 0);
}

static void surveyBlocks(bool On) {
  if (!Translated.ThreadCount) {
    // A loop of the program's own has only now had its set-up.
    if (Box->Harness.Hosted) {
      dropFreeBlocks();
      takeSnapshot();
    }
    startTranslating();
  }
  countBlocks(On);
}

static int KeptReport = -1;

int keepReportOpen() {
  if (KeptReport < 0 && *Box->Report)
    KeptReport = movedAside(open(Box->Report, O_WRONLY | O_APPEND));
  return KeptReport;
}

static void writeReport(void (*Write)(int FD)) {
  int FD = KeptReport < 0 ? open(Box->Report, O_WRONLY) : KeptReport;
  if (!ftruncate(FD, 0))
    Write(FD);
  if (FD != KeptReport)
    close(FD);
}

static void takeBlocks(Loop Kind, uint64_t *Counts) {
  static_assert(sizeof(Steps) <= MaxCounts * sizeof(*Counts));
  Steps Taken = takeSteps();
  std::memcpy(Counts, &Taken, sizeof(Taken));
  if (Kind == Loop::Report)
    writeReport(reportBlocks);
}

static void takeStacks(Loop, uint64_t *) { writeReport(reportSamples); }

static void takeCallTimes(Loop, uint64_t *) {
  if (Box->Conditions.Singly)
    writeReport(reportCallTimes);
}

namespace {
struct Observer {
  void (*Watch)(bool On) = [](bool) {};
  void (*Collect)(Loop Kind, uint64_t *Counts) = [](Loop, uint64_t *) {};
  void (*Prepare)() = [] {};
};
} // namespace

/// In the order of Observation.
constexpr Observer Observers[] = {
    {.Collect = takeCallTimes},
    {countEvents, takeEvents, openEvents},
    {countAllocations, takeAllocations},
    {},
    {},
    {countBlocks, takeBlocks},
    {surveyBlocks, takeBlocks},
    {takeSamples, takeStacks, [] { prepareSampling(false); }},
    {takeSamples, takeStacks, [] { prepareSampling(true); }},
    {.Collect = [](Loop, uint64_t *) { writeReport(reportCalls); }},
    {.Collect = [](Loop, uint64_t *) { writeReport(reportTimedCalls); },
     .Prepare = timeProbes},
    // Taking the counts must not empty the caches.
    {countBlocks,
     [](Loop Kind, uint64_t *Counts) {
       natively([&] { takeBlocks(Kind, Counts); });
     }},
    {.Collect = [](Loop, uint64_t *) { writeReport(reportTraining); }}};

static const Observer &observer() {
  return Observers[static_cast<size_t>(Box->Observe)];
}

void prepareObserver() { observer().Prepare(); }

void observe(bool On) { observer().Watch(On); }

void collectCounts(Loop Kind, uint64_t *Counts) {
  observer().Collect(Kind, Counts);
}

} // namespace jitbench::executor
