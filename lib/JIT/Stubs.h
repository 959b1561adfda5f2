// Changes to a JITLink graph that need stubs.

#ifndef JITBENCH_LIB_JIT_STUBS_H
#define JITBENCH_LIB_JIT_STUBS_H

#include "llvm/ExecutionEngine/JITLink/JITLink.h"

namespace jitbench {

struct IndirectSymbols {
  llvm::jitlink::Symbol *Resolver;
  llvm::jitlink::Symbol *Slot;
};

/// Moves an ifunc symbol from its resolver to a stub that jumps through a slot.
IndirectSymbols makeIndirect(llvm::jitlink::LinkGraph &G,
                             llvm::jitlink::Symbol &Function);

/// Sends 32-bit references to library functions, which are out of their reach,
/// through stubs.
void reachLibrariesByStubs(
    llvm::jitlink::LinkGraph &G,
    llvm::function_ref<bool(llvm::StringRef)> IsOutOfReach);

} // namespace jitbench

#endif
