// Counts, samples or records what calls do, in place of timing them.

#ifndef JITBENCH_EXECUTOR_OBSERVERS_H
#define JITBENCH_EXECUTOR_OBSERVERS_H

#include "Executor.h"

namespace jitbench::executor {

// Observers.cpp

void prepareObserver();
/// Otherwise it is opened for each report, since a program may close any
/// descriptor. Gives -1 if the mailbox names none.
int keepReportOpen();
/// Brackets a section.
void observe(bool On);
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
/// For a program that is timed by its samples, and so must not be slowed.
void sampleSparsely();
void takeSamples(bool On);
/// Stops, and writes and forgets the samples.
void reportSamples(int FD);

// Signals.cpp

int samplingSignal();
/// The stand-in for \p Name that leaves that signal alone, or zero.
uint64_t guardingSignals(const char *Name);

// Probes.cpp

/// From now on, calls are timed as well as counted.
void timeProbes();
void reportCalls(int FD);
void reportTimedCalls(int FD);
/// The function of probes:: that has \p Name, or zero.
uint64_t probeFunction(const char *Name);

// Training.cpp

void reportTraining(int FD);

// Answers.cpp

/// Before any of the program runs.
void prepareAnswers();
/// Stands in for the timing loop.
void callAndRecord(void **Shared, char *Slots, uint64_t Iterations);
/// Before the first call, and after the last.
void beginRecording();
void endRecording();
/// The stand-in for \p Name while answers are recorded, or zero.
uint64_t forRecording(const char *Name);

// Values.cpp

/// Writes the part for the value at \p At, unless that is null, with no more
/// than \p MaxBytes of its data. It has no chunks if its hash is \p Known.
/// Gives that hash.
uint64_t recordPart(const values::Node &N, const void *At, uint64_t MaxBytes,
                    std::optional<uint64_t> Known = std::nullopt);
void recordBytes(const void *Data, size_t Size);
/// Gives the size of all that has been written to \p FD so far.
uint64_t flushRecording(int FD);

// Clocks.cpp

uint64_t leapingClock(const char *Name);

} // namespace jitbench::executor

#endif
