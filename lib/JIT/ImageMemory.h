// JITLink's view of memory: one image, laid out in advance.

#ifndef JITBENCH_LIB_JIT_IMAGEMEMORY_H
#define JITBENCH_LIB_JIT_IMAGEMEMORY_H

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

} // namespace jitbench

#endif
