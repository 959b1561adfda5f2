// A model of a branch predictor, which gives the same figures on every machine.

#ifndef JITBENCH_ANALYSIS_PREDICTOR_H
#define JITBENCH_ANALYSIS_PREDICTOR_H

#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace jitbench {

/// A conditional or indirect jump, and where it went. Any numbers will do that
/// tell places in the code apart.
struct Decision {
  uint32_t From, To;
  bool operator==(const Decision &) const = default;
};

/// The indices of those that a predictor would get wrong on meeting them for
/// the first time. It knows each jump's bias, patterns in recent history and
/// the lengths of loops, and a jump's first mistakes are forgiven as learning.
std::vector<size_t> findMispredictions(llvm::ArrayRef<Decision> Path);

/// The least number of decisions after which \p Path repeats itself, if it does
/// so at least once in full; otherwise zero.
size_t findCycle(llvm::ArrayRef<Decision> Path);

} // namespace jitbench

#endif
