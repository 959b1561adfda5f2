// Narrows made-up numbers to those for which a function is defined.

#ifndef JITBENCH_LIB_FRONTEND_HARNESS_INPUTRANGES_H
#define JITBENCH_LIB_FRONTEND_HARNESS_INPUTRANGES_H

#include "InputFlow.h"

namespace jitbench {

/// Where no range can be shown to do, it settles for a modest one.
void narrowRanges(llvm::Function &Call, InputFlow &Flow);

/// Small enough for sums of a thousand products.
constexpr int64_t ModestMagnitude = 1000;

} // namespace jitbench

#endif
