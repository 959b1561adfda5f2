// What the executor offers to a program that brings its own loops, as those of
// Google Benchmark, Catch2 and nanobench do.

#ifndef JITBENCH_ABI_HOSTED_H
#define JITBENCH_ABI_HOSTED_H

#include "jitbench/ABI/Batch.h"

namespace jitbench::hosted {

constexpr unsigned MaxCounters = 48;
/// In place of an index: describe one benchmark in each batch, and then exit.
constexpr uint64_t ListAll = UINT64_MAX;

struct Order {
  /// The benchmark to run, or ListAll.
  uint64_t Index = ListAll;
  /// Whether the program may size things by the length of its loop, which then
  /// has to be modest.
  bool BoundLoops = false;
  /// Time nothing, but apply its own statistics to a Series in each batch.
  bool Aggregates = false;
  /// The only one to run, where benchmarks are in test cases.
  uint64_t TestCase = 0;
};

struct Description {
  char Name[1024];
  /// The part of Name before the arguments.
  unsigned FamilyLength;
  char File[256];
  unsigned Line;
  char TimeUnit[4];
  /// Zero where the benchmark leaves these open.
  uint64_t Iterations;
  unsigned Repetitions;
  unsigned Threads;
  bool HasOwnUnit, ManualTime, AggregatesOnly, HasStatistics;
  /// As Google Benchmark names the curve, "auto", or empty.
  char Complexity[8];
  /// The function that holds its loop.
  uint64_t Entry;
};

/// What a test case has come to, while its loops are listed.
struct Step {
  enum { TestCase, Loop, PassEnd, Exit } Is = Exit;
  /// At the end of a pass, this is the first failure in it.
  char Name[1024] = "";
  char File[1024] = "";
  unsigned Line = 0;
  bool Hidden = false;

  /// A failure has ended the pass early.
  bool Stopped = false;
  /// Equal for passes through the same sections.
  uint64_t Route = 0;

  /// Addresses in the function that starts a loop, and in the one that has it.
  uint64_t Site = 0, Entry = 0;
  /// Its sections and its title, each with a slash after it.
  char Within[1024] = "";
  bool InTestCase = false;
  char Library[16] = "";
  /// The calls between two set-ups; zero if that is open.
  uint64_t Iterations = 0;
  /// A call does so many of Unit.
  char Unit[64] = "";
  double Units = 1, Size = 0;
  /// The index of the loop that it is to be compared with, if that is earlier.
  uint64_t RelativeTo = UINT64_MAX;
};

struct Counter {
  char Name[96];
  /// The figure is Value / time ^ IsRate, where time is that of one iteration
  /// in seconds; or, if IsInverted, one over that.
  double Value;
  bool IsRate;
  bool IsInverted;
};

/// Valid once the program has exited.
struct Outcome {
  enum { Running, Finished, Skipped, Failed } State;
  /// The label, or the reason for a skip or a failure.
  char Text[512];
  double ComplexityN;
  /// The value of its own curve there.
  double Curve;
  unsigned CounterCount;
  Counter Counters[MaxCounters];
};

/// What holds for the whole program. Each text ends in a NUL, and an empty one
/// ends the list.
struct Remarks {
  /// Keys and values in turn, each after a "=".
  char Context[2048];
  /// What it has registered, and jitbench never calls.
  char Unused[128];
};

constexpr unsigned MaxRepetitions = 1000, MaxStatistics = 16;
struct Series {
  unsigned Count, StatisticCount;
  double Values[MaxRepetitions];
  struct {
    char Name[64];
    bool IsShare;
    double Value;
  } Statistics[MaxStatistics];
};

struct Exchange {
  Remarks Said;
  Series Aggregated;

  Description Described;
  Step Listed;
  /// Nobody will read how it ends, so it need not run on after its last batch.
  bool Dropped;
  Outcome Ended;
};

struct Host {
  Order Wanted;
  Exchange *Shared;
  /// Waits for work. False means: finish and exit.
  bool (*NextBatch)(Batch *);
  /// \p SetUpNs is left out of the batch's wall time.
  void (*FinishBatch)(const Timing *, double SetUpNs);
  /// Bracket timed work. The second gives the nanoseconds that passed.
  void (*BeginSection)();
  double (*EndSection)();
};

template <typename Text, unsigned Size>
void copyText(char (&To)[Size], const Text &From) {
  To[From.copy(To, Size - 1)] = '\0';
}

} // namespace jitbench::hosted

/// The process may fork here, so that all that came before is done only once.
extern "C" void jitbenchHost(jitbench::hosted::Host *Offer);
extern "C" void jitbenchOrder(jitbench::hosted::Order *Wanted);

#endif
