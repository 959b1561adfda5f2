// Links laid-out objects with ORC and JITLink, into a local copy of the image.

#ifndef JITBENCH_LIB_JIT_ORCLINK_H
#define JITBENCH_LIB_JIT_ORCLINK_H

#include "jitbench/Link/Layout.h"
#include "llvm/ExecutionEngine/JITLink/JITLink.h"

namespace jitbench {

struct LinkedImage {
  /// From the start of the layout to the end of its data.
  std::vector<char> Bytes;
  std::vector<protocol::IndirectFunction> IndirectFunctions;
  uint64_t UnwindIndex = 0;
};

/// \p Externals has the address of everything that the objects do not define.
/// The objects are of no further use.
llvm::Expected<LinkedImage> link(llvm::MutableArrayRef<ElfObject> Objects,
                                 const Layout &L,
                                 const llvm::StringMap<uint64_t> &Externals);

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
