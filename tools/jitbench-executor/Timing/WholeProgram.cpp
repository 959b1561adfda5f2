// Times and observes a program from its first constructor to its exit.

#include "Observers/Observers.h"
#include "Timing/Timing.h"
#include "jitbench/ABI/PerfEvent.h"
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sys/resource.h>
#include <sys/single_threaded.h>

namespace jitbench::executor {

static pid_t ProgramPid;
static probes::ProgramRun AtStart;
static long SleepsBefore;

uint64_t bytesWrittenSoFar() {
  auto Text = readSmallFile("/proc/self/io");
  const char *Line = std::strstr(Text.data(), "wchar:");
  return Line ? std::strtoull(std::strchr(Line, ' '), nullptr, 10) : 0;
}

double processorNs() {
  timespec Used;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &Used);
  return Used.tv_sec * 1e9 + Used.tv_nsec;
}

static long sleepsSoFar() {
  rusage Used = {};
  getrusage(RUSAGE_SELF, &Used);
  return Used.ru_nvcsw;
}

static void endProgram() {
  if (getpid() != ProgramPid)
    return;
  std::fflush(nullptr);
  probes::ProgramRun &Whole = Box->Whole;
  Whole.WallNs = nowNs() - AtStart.WallNs;
  observe(false);
  Whole.CpuNs = processorNs() - AtStart.CpuNs;
  Whole.Slept = sleepsSoFar() > SleepsBefore;
  Whole.HadThreads = !__libc_single_threaded;
  Whole.BytesWritten = bytesWrittenSoFar() - AtStart.BytesWritten;
  collectCounts(Loop::Single, Box->Counts[0]);
  Whole.Ended = true;
}

void beginProgram() {
  ProgramPid = getpid();
  // The first to be registered is the last to run.
  std::atexit(endProgram);
  AtStart.BytesWritten = bytesWrittenSoFar();
  SleepsBefore = sleepsSoFar();
  AtStart.CpuNs = processorNs();
  sampleSparsely();
  observe(true);
  AtStart.WallNs = nowNs();
}

} // namespace jitbench::executor
