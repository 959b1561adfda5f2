// Links laid-out objects with ORC and JITLink, into a local copy of the image.

#ifndef JITBENCH_LIB_JIT_ORCLINK_H
#define JITBENCH_LIB_JIT_ORCLINK_H

#include "jitbench/Link/Layout.h"
#include "llvm/ExecutionEngine/JITLink/JITLink.h"

namespace jitbench {

/// Blocks that have an address in the layout keep it. The others go into its
/// spare ranges.
class ImageMemory : public llvm::jitlink::JITLinkMemoryManager {
public:
  ImageMemory(const Layout &L, std::vector<char> &Bytes);

  void allocate(const llvm::jitlink::JITLinkDylib *,
                llvm::jitlink::LinkGraph &G,
                OnAllocatedFunction OnAllocated) override;
  void deallocate(std::vector<FinalizedAlloc> Allocs,
                  OnDeallocatedFunction OnDeallocated) override;

  /// Adds an .eh_frame_hdr for every function so far, and gives its address.
  llvm::Expected<uint64_t> writeUnwindIndex();

private:
  llvm::Error place(llvm::jitlink::Section &S);

  const Layout &L;
  std::vector<char> &Bytes;
  Range SpareCode, SpareData, SpareZeros;
  /// The address of each function, and of its frame description.
  std::vector<std::pair<uint64_t, uint64_t>> Frames;
};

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
