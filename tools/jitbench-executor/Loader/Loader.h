// Does what the dynamic loader and libc do for an ordinary program.

#ifndef JITBENCH_EXECUTOR_LOADER_H
#define JITBENCH_EXECUTOR_LOADER_H

#include "Executor.h"

namespace jitbench::executor {

// Loader.cpp

/// Zeroed pages from outside the heap, or null.
void *mapPages(size_t Size);
/// All that mapPages() has given out.
std::span<const Range> ownPages();
/// Answers one request on the socket; false once jitbench is gone.
bool answerRequest();
/// The stand-in for the library function \p Name, or zero.
uint64_t substituteFor(const char *Name);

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

} // namespace jitbench::executor

#endif
