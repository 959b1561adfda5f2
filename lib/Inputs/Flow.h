// Follows the values of a function back to the made-up inputs that they come
// from.

#ifndef JITBENCH_LIB_INPUTS_FLOW_H
#define JITBENCH_LIB_INPUTS_FLOW_H

#include "jitbench/Inputs/Uses.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Instructions.h"

namespace llvm {
class LoopInfo;
class ScalarEvolution;
} // namespace llvm

namespace jitbench {

/// Among the elements of a Pointer or a Container.
struct InputPlace {
  Shape *Buffer = nullptr;
  int64_t Offset = 0;
  /// What every variable part of the offset is a multiple of, if it has any.
  uint64_t Stride = 0;
};

class InputFlow {
public:
  using Sources = llvm::SmallSetVector<Shape *, 4>;

  /// \p Slot points at \p Row's one element.
  InputFlow(llvm::Argument &Slot, Shape &Row);

  std::optional<InputPlace> placeOf(llvm::Value *Address);
  /// The inputs that \p Load reads.
  Sources readBy(llvm::LoadInst &Load);
  /// Those that \p V is computed from, not counting addresses.
  Sources sourcesOf(llvm::Value *V);
  /// Of an integer, or of each in a vector, by its sources' present ranges.
  llvm::ConstantRange rangeOf(llvm::Value *V, unsigned Depth = 0);

private:
  llvm::Argument &Slot;
  Shape &Row;
  const llvm::DataLayout &Layout;
  llvm::SmallPtrSet<llvm::Value *, 8> Visiting;
  llvm::DenseMap<llvm::Value *, std::optional<InputPlace>> Places;
};

/// Null unless \p I reads or writes memory.
llvm::Type *accessedType(llvm::Instruction &I);
llvm::Value *accessedAddress(llvm::Instruction &I);

/// Types the elements behind \p Row's untyped pointers, as \p Call uses them.
void giveTypes(llvm::Function &Call, Shape &Row);

/// Where no range can be shown to do, it settles for a modest one.
void narrowRanges(llvm::Function &Call, InputFlow &Flow);

/// Makes \p End point past the elements of \p Start, if both are in one record.
void pairUp(Shape &Row, Shape &Start, Shape &End);
/// Does that for the pointers that \p Call compares or subtracts.
void findRanges(llvm::Function &Call, Shape &Row);

/// Fills in Shape::Steers, Bisected and Divided.
void findSteering(llvm::Function &Call, InputFlow &Flow, llvm::LoopInfo &Loops,
                  llvm::ScalarEvolution &Evolution);

/// Fills in Shape::Constants.
void findConstants(llvm::Function &Call, InputFlow &Flow, Shape &Row);

/// Small enough for sums of a thousand products.
constexpr int64_t ModestMagnitude = 1000;

} // namespace jitbench

#endif
