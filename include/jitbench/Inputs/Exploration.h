// Chooses the made-up inputs on which two sides' answers are compared.

#ifndef JITBENCH_INPUTS_EXPLORATION_H
#define JITBENCH_INPUTS_EXPLORATION_H

#include "jitbench/Inputs/Shape.h"
#include "llvm/ADT/ArrayRef.h"

namespace jitbench {

/// A value that was picked for one number or one length, and not drawn.
struct EdgeValue {
  /// Counts the nodes of all made-up parameters.
  size_t Node = 0;
  /// This holds any integer of 64 bits.
  long double Value = 0;
  /// Whether it lies below the range that is timed, within it or above it.
  int Side = 0;
  /// The code compares with it or with a neighbour.
  bool IsCompared = false;
  bool IsFloat = false;
};

struct ExploredCall {
  /// Seeds its values.
  uint64_t Number = 0;
  std::vector<values::Variation> Variations;
  /// An ordinary call, which has none, is much like those that are timed.
  std::vector<EdgeValue> Edges;
  /// It has a value on which right code may take very long.
  bool IsLarge = false;
  /// It has the largest float, on which right code may overflow.
  bool HasFloatLimit = false;
};

struct Exploration {
  /// The most telling come first.
  std::vector<ExploredCall> Calls;
  /// So many cover tails, zero, the limits, and what the code compares with.
  size_t Essential = 0;
  /// About what the inputs of one take.
  double BytesPerCall = 0;
};

Exploration planExploration(llvm::ArrayRef<Shape> Parameters,
                            unsigned LoopDepth);

/// Erases the call at \p Index, which neither side accepts, and later ones that
/// are likely to be refused for the same reason.
void dropRefused(std::vector<ExploredCall> &Calls, size_t Index);

} // namespace jitbench

#endif
