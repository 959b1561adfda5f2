// Learns from IR what a function does with the inputs that are made up for it.

#ifndef JITBENCH_INPUTS_USES_H
#define JITBENCH_INPUTS_USES_H

#include "jitbench/Inputs/Shape.h"
#include "llvm/IR/Function.h"

namespace jitbench {

/// Opaque if it cannot be made up. Pointers lead to untyped elements, or for
/// reading to nothing that is known.
Shape shapeOf(llvm::Type *T, const llvm::DataLayout &Layout, bool Making);

/// \p Call is the harness's function that makes one call, before it has been
/// optimized. Tells lengths, indices and strings from other parameters, gives
/// untyped pointers their elements, and narrows ranges to what is defined.
/// Returns how deeply loops over made-up lengths nest.
unsigned learnUses(llvm::Function &Call, std::vector<Shape> &Parameters);

} // namespace jitbench

#endif
