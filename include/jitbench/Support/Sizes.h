// Numbers as they are written in C++.

#ifndef JITBENCH_SUPPORT_SIZES_H
#define JITBENCH_SUPPORT_SIZES_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace jitbench {

/// The size that a value such as "1'000", "1e6" or "1<<20" stands for.
std::optional<double> sizeOf(llvm::StringRef Value);

} // namespace jitbench

#endif
