// What the executor offers to a program that brings its own loops, as Google
// Benchmark files do.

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

} // namespace jitbench::hosted

extern "C" void jitbenchHost(jitbench::hosted::Host *Offer);

#endif
