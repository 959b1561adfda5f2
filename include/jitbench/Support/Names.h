// Names in messages.

#ifndef JITBENCH_SUPPORT_NAMES_H
#define JITBENCH_SUPPORT_NAMES_H

#include "llvm/ADT/ArrayRef.h"
#include <string>

namespace jitbench {

/// The first few.
std::string listNames(llvm::ArrayRef<std::string> Names);

} // namespace jitbench

#endif
