// The parts of the executor. It links nothing but libc, so that a snippet can
// bring any C++ library, and leaves the heap alone, so that a snippet finds it
// as a fresh program would.

#ifndef JITBENCH_EXECUTOR_EXECUTOR_H
#define JITBENCH_EXECUTOR_EXECUTOR_H

#include "jitbench/ABI/Protocol.h"
#include "jitbench/Target/Runtime.h"
#include "jitbench/Target/Translator.h"
#include <span>

namespace jitbench::executor {

using namespace protocol;
using namespace target;

template <typename T> T *pointerTo(uint64_t Address) {
  return reinterpret_cast<T *>(Address);
}
template <typename T> uint64_t addressOf(T *Pointer) {
  return reinterpret_cast<uint64_t>(Pointer);
}
template <typename T> std::span<T> arrayIn(Range R) {
  return {pointerTo<T>(R.Start), R.Size / sizeof(T)};
}

inline void writeAll(int FD, const void *Data, size_t Size) {
  transfer(static_cast<const char *>(Data), Size,
           [FD](const char *At, size_t Left) { return write(FD, At, Left); });
}

/// Runs \p Body outside the translator, if that is at work. Gives whether it
/// is.
template <typename Function> bool natively(Function Body) {
  return callNatively([](void *Own) { (*static_cast<Function *>(Own))(); },
                      &Body);
}

/// The node after \p N and its parts.
template <typename Node> Node *nextAfter(Node *N) { return N + N->Span; }

inline bool records(const values::Plan &P) {
  return P.Purpose == values::Mode::Record ||
         P.Purpose == values::Mode::Explore;
}

// Loader.cpp

/// Zeroed pages from outside the heap, or null.
void *mapPages(size_t Size);
/// All that mapPages() has given out.
std::span<const Range> ownPages();
/// Answers one request on the socket; false once jitbench is gone.
bool answerRequest();
/// The stand-in for the library function \p Name, or zero.
uint64_t substituteFor(const char *Name);

// Supervisor.cpp

bool startSupervising();
/// Returns the worker's process identifier, or zero.
uint64_t spawnWorker(uint64_t MailboxIndex);
uint64_t expectWorker(uint64_t MailboxIndex);
void adoptWorker(uint64_t MailboxIndex, pid_t Pid);
/// In a template, carries out its mailbox's request. Gives null there, and in
/// the new worker that worker's mailbox.
Mailbox *forkSibling(Mailbox &Template);
/// Looks after the workers until the socket has something to read.
void superviseUntilRequest();
void killAllDescendants();

// Interpose.cpp

/// Finds the places where shared libraries refer to what the program defines.
void planInterposition(std::span<const Export> Exports);
void interpose();

// Startup.cpp

extern Startup Program;
/// Does everything that comes before main.
void runStartup(int Argc, char **Argv);

// Debugger.cpp

void announceToDebuggers(std::span<const Range> Objects);

// Crash.cpp

void recordCrashesIn(Mailbox &Box);

// Worker.cpp

[[noreturn]] void runWorker(Mailbox &Box);
using LoopFunction = void(void **Shared, char *Slots, uint64_t Iterations);
LoopFunction *loopFor(const Mailbox &Box, Loop Kind);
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
void timeCalls(Mailbox &Box, const Calls &Work, Timing &Taken);
/// One thread's part in that.
void timeOnThisThread(Mailbox &Box, const Calls &Work, Timing &Taken);
/// Writes and forgets the times of single calls.
void reportCallTimes(int FD);

// Team.cpp

void timeTogether(Mailbox &Box, const Calls &Work, Timing &Taken);

// Eviction.cpp

/// All that the program has touched, but for code and the stack below the
/// caller.
void evictData();

// FreshInputs.cpp

char *reserveSlots(Mailbox &Box, size_t Size, size_t Alignment);
Timing timeWithFreshInputs(Mailbox &Box, const Batch &Work, void **Shared);
/// For a further thread: makes \p Count inputs, and calls \p Use while they
/// live.
void withOwnInputs(size_t Count, void (*Use)(char *Slots));
size_t heapInUse();

// MadeUp.cpp

/// Makes what all calls share. Gives the bytes that each call needs beside its
/// slot, or nothing if no input is made up.
std::optional<size_t> prepareMadeUp(Mailbox &Box, char *Slot);
/// For the next \p Calls, in slots that lie \p Stride apart.
void makeUpInputs(char *Slots, size_t Stride, size_t Calls);
/// Reads those of one call that fit two registers.
void warmArguments(const char *Slot);
/// Destroys all that is not shared.
void dropMadeUp();

// Buffers.cpp

void prepareBuffers(Mailbox &Box);
/// Room for the elements of a Pointer or a Container. Gives the one to point
/// at.
char *allocateBuffer(const values::Node &Owner, bool Shared);
/// Under guard, lets a write to a shared buffer fault.
void sealBuffer(const char *Elements);
bool isBuffer(const values::Node &Owner, const char *Elements);
/// Frees those that are not shared, and gives their size.
size_t releaseBuffers();
/// Says in the mailbox which buffer \p Address lies beside or in, if any.
void blameBuffer(uint64_t Address);
/// While this is set, guardingAllocator's malloc serves its elements.
void guardNextAllocation(const values::Node *Container, bool Shared);
uint64_t guardingAllocator(const char *Name);

// Answers.cpp

/// Before any of the program runs.
void prepareAnswers(Mailbox &Box);
/// Stands in for the timing loop.
LoopFunction callAndRecord;
void recordVariables();

// Clocks.cpp

uint64_t leapingClock(const char *Name);

// State.cpp

/// The stack that the harness keeps them on.
extern Range SharedInputs;
/// The program's, in the first thread.
Range threadLocals();
uint64_t hashOf(Range Memory, uint64_t Hash);
/// Of those, the variables and the heap. Zero if they are too large to read.
uint64_t hashState();

// Turns.cpp

/// Waits for jitbench's first request.
void beginTurns(Mailbox &Box);
/// Waits for the next batch that needs the benchmark. False means: finish.
bool nextBatch(Batch *Next);
void finishBatch(const Timing *Result, double SetUpNs = 0);

// CodeCopies.cpp

/// From now on, so many copies take turns; none means the original. The worker
/// ends if the code cannot be copied.
void useCodeCopies(Mailbox &Box, uint32_t Count);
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
void prepareSections(Mailbox &Box);
/// Moves what was counted since the last call into \p Counts.
void collectCounts(Loop Kind, uint64_t *Counts);

// Allocations.cpp

/// The peak is that of the blocks allocated since it was last turned on.
void countAllocations(bool On);
extern uint64_t AllocationCounts[3];

/// The counting stand-in for \p Name, or zero.
uint64_t countingAllocator(const char *Name);

// Counting.cpp

void countBlocks(bool Begin);
/// What has been executed since the last call.
Steps takeSteps();
/// Bracket the evaluation of default arguments, in a survey.
void watchDefaults(bool Begin);
/// Writes and forgets the counts and the trace.
void reportBlocks(int FD);

// Sampling.cpp

/// Processor time gives fewer samples, but follows threads and wakes no
/// sleeper.
void prepareSampling(bool OnProcessorTime);
void takeSamples(bool On);
/// Stops, and writes and forgets the samples.
void reportSamples(int FD);

} // namespace jitbench::executor

#endif
