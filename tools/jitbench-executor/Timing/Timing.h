// Makes the calls that jitbench asks for, and times them.

#ifndef JITBENCH_EXECUTOR_TIMING_H
#define JITBENCH_EXECUTOR_TIMING_H

#include "Executor.h"

namespace jitbench::executor {

// Worker.cpp

[[noreturn]] void runWorker(Mailbox &Own);
using LoopFunction = void(void **Shared, char *Slots, uint64_t Iterations);
LoopFunction *loopFor(Loop Kind);
/// Unless \p Path is empty.
void redirect(int Stream, const char *Path);

// Calls.cpp

/// So many iterations of a loop, on inputs that lie Stride apart.
struct Calls {
  Loop Kind;
  void **Shared;
  char *Slots;
  size_t Stride;
  uint64_t Iterations;
};
/// Under the mailbox's regime. This adds to the time and sections of \p Taken.
void timeCalls(const Calls &Work, Timing &Taken);
/// One thread's part in that.
void timeOnThisThread(const Calls &Work, Timing &Taken);
/// Writes and forgets the times of single calls.
void reportCallTimes(int FD);

// Team.cpp

void timeTogether(const Calls &Work, Timing &Taken);

// Eviction.cpp

/// All that the program has touched, but for code and the stack below the
/// caller.
void evictData();

// Turns.cpp

/// Waits for jitbench's first request.
void beginTurns();
/// Waits for the next batch that needs the benchmark. False means: finish.
bool nextBatch(Batch *Next);
void finishBatch(const Timing *Result, double SetUpNs = 0);

// CodeCopies.cpp

/// From now on, so many copies take turns; none means the original. The worker
/// ends if the code cannot be copied.
void useCodeCopies(uint32_t Count);
/// The copy of \p Original whose turn it is. Lowers \p Calls to what is left
/// of that turn.
LoopFunction *nextCopyOf(LoopFunction *Original, uint64_t &Calls);
/// For an address in a copy, and otherwise the address itself.
uint64_t originalOf(uint64_t Address);
/// Gives the copy at \p Address the tables that an unwinder reads.
void prepareUnwinding(uint64_t Address);

// Sections.cpp

double nowNs();
/// Keeps a descriptor clear of the numbers that a snippet expects to get.
int movedAside(int FD);
/// Bracket timed work. The second gives the time that passed.
void beginSection();
double endSection();
/// Runs Loop::Timer and Loop::Clock.
Timing timeReference(const Batch &Work);
void prepareSections();

// WholeProgram.cpp

/// Fills in the mailbox's Whole when the program exits.
void beginProgram();
/// By all threads of this process.
double processorNs();
uint64_t bytesWrittenSoFar();

} // namespace jitbench::executor

#endif
