// Tells the jumps that follow a call's data from those that only count passes,
// and so go the same way on any data of that size.

#ifndef JITBENCH_ANALYSIS_DATAFLOW_H
#define JITBENCH_ANALYSIS_DATAFLOW_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <vector>

namespace jitbench {

/// What an instruction reads and writes. Registers go by their widest names.
struct Operation {
  enum {
    Computes,
    Moves,
    MakesConstant,
    Pushes,
    Pops,
    Calls,
    Returns
  } Kind = Computes;
  llvm::SmallVector<unsigned, 3> Read, Written;
  /// Of its memory operand, which it loads from or stores to.
  llvm::SmallVector<unsigned, 2> Address;
  uint64_t Displacement = 0;
  bool OnStack = false, Loads = false, Stores = false;
  /// See InstructionRole.
  unsigned Mixing = 0;
  bool Toggles = false;
};

/// Follows values through blocks as they ran, with names in place of addresses.
/// A value is data if it was loaded from an address that varies, as an element
/// is, or has been mixed as a hash or a random number is.
class DataFlow {
public:
  /// Gives whether the last operation of the block reads data. Each has a word
  /// of \p LastAddresses, which starts as zero and is kept between runs.
  bool run(llvm::ArrayRef<Operation> Block,
           llvm::MutableArrayRef<uint64_t> LastAddresses);

private:
  struct Value {
    /// Equal for values that were made in the same way.
    uint64_t Name = 0;
    unsigned Mixing = 0;
    /// The operation that its first operand stems from, in the end.
    const Operation *Origin = nullptr;
  };
  struct Slot {
    uint64_t Address = 0;
    Value Held;
  };

  Value &inRegister(unsigned Number);
  Value apply(const Operation &Op, uint64_t &LastAddress);

  std::vector<Value> Registers;
  llvm::DenseMap<std::pair<int64_t, unsigned>, Value> Saved;
  std::vector<Slot> Memory = std::vector<Slot>(1024);
  int64_t Depth = 0;
};

} // namespace jitbench

#endif
