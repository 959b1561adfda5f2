// What code that runs beside a benchmark needs of the processor. It uses
// nothing but libc. Target.h has what the tool needs.

#ifndef JITBENCH_TARGET_RUNTIME_H
#define JITBENCH_TARGET_RUNTIME_H

#include <cstdint>

namespace jitbench::target {

/// Runs a chain of dependent instructions, and gives the cycles that it took.
uint64_t spendCycles(uint64_t Iterations);
/// Whether that count is borne out on this processor.
bool checkCycles(double (*NowNs)());
/// The throughput probe: as wide as the core is, so that it slows down as soon
/// as a sibling thread takes a share of it. It lasts a few microseconds.
void fillPipeline();
/// Later instructions wait until earlier ones are done.
void drainPipeline();
/// Takes that memory out of every cache, and waits until it is out.
void flushFromCaches(uint64_t Start, uint64_t Size);

/// To the state in which a program starts.
void resetFloatingPoint();
/// Whether, since then, an operation has met or made such a number.
bool sawDenormal();
bool sawNonFinite();
/// Whether an operation has met one since the last call of this function.
bool takeDenormalFlag();

/// As a filter of system calls sees it.
uint32_t auditArchitecture();
/// Whether the dynamic loader adds the addend of a relocation of \p Type to the
/// address of its symbol.
bool takesAddend(uint32_t Type);

uint64_t instructionPointer(void *SignalContext);
uint64_t stackPointer(void *SignalContext);

} // namespace jitbench::target

#endif
