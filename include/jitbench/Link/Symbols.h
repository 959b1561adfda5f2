// The global symbols of an object, be it machine code or bitcode.

#ifndef JITBENCH_LINK_SYMBOLS_H
#define JITBENCH_LINK_SYMBOLS_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <vector>

namespace jitbench {

struct GlobalSymbol {
  std::string Name;
  bool IsDefined = false, IsStrong = false;
  /// An inline variable or a static local, which libraries may have too.
  bool IsSharable = false;
};

bool isBitcode(llvm::MemoryBufferRef File);
llvm::Expected<std::vector<GlobalSymbol>> symbolsOf(llvm::MemoryBufferRef File);

} // namespace jitbench

#endif
