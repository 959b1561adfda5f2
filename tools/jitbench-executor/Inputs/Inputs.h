// Gives each call its inputs.

#ifndef JITBENCH_EXECUTOR_INPUTS_H
#define JITBENCH_EXECUTOR_INPUTS_H

#include "Memory/Memory.h"

namespace jitbench::executor {

// FreshInputs.cpp

char *reserveSlots(size_t Size, size_t Alignment);
Timing timeWithFreshInputs(const Batch &Work, void **Shared);
/// For a further thread: makes \p Count inputs, and calls \p Use while they
/// live.
void withOwnInputs(size_t Count, void (*Use)(char *Slots));
size_t heapInUse();
/// Ends a call that made-up inputs have sent on a long way, as a timeout does.
/// Zero calls that off.
void setAlarm(uint64_t Us);

// MadeUp.cpp

/// Makes what all calls share. Gives the bytes that each call needs beside its
/// slot, or nothing if no input is made up.
std::optional<size_t> prepareMadeUp(char *Slot);
/// For the next \p Calls, in slots that lie \p Stride apart.
void makeUpInputs(char *Slots, size_t Stride, size_t Calls);
/// Whether the calls of a section share a buffer that they write.
bool reusesBuffers();
/// Reads those of one call that fit two registers.
void warmArguments(const char *Slot);
/// Destroys all that is not shared.
void dropMadeUp();

// Buffers.cpp

void prepareBuffers();
/// Room for the elements of a Pointer or a Container. Gives the one to point
/// at.
char *allocateBuffer(const values::Node &Owner, bool Shared);
/// Under guard, lets a write to a shared buffer fault.
void sealBuffer(const char *Elements);
bool isBuffer(const values::Node &Owner, const char *Elements);
/// Under guard, the one that \p Address lies in.
std::optional<Landmark> bufferAt(uint64_t Address);
/// Frees those that are not shared, and gives their size.
size_t releaseBuffers();
/// Says in the mailbox which buffer \p Address lies beside or in, if any.
void blameBuffer(uint64_t Address);
/// While this is set, guardingAllocator's malloc serves its elements.
void guardNextAllocation(const values::Node *Container, bool Shared);
uint64_t guardingAllocator(const char *Name);

} // namespace jitbench::executor

#endif
