// Finds and mends what keeps machine code from running at another address.

#ifndef JITBENCH_TARGET_RELOCATOR_H
#define JITBENCH_TARGET_RELOCATOR_H

#include <cstdint>

namespace jitbench::target {

/// One instruction, and the operand by which it counts from its own address.
struct CodeReference {
  unsigned Length = 0;
  /// Where the operand lies, and what it names; zero if there is none.
  uint64_t Field = 0, Target = 0;
  /// Whether it cannot reach further than the same function.
  bool IsShort = false;
  /// Whether it only computes the address, as for a jump table.
  bool TakesAddress = false;
  /// Whether it fails to follow a target that moves along with it.
  bool NeedsMoving = false;
};

/// How far from the rest of its program a function can safely be put.
uint64_t branchReach();

CodeReference referenceAt(uint64_t Address);

/// For a field that has moved by \p Distance, and has to name what it did.
/// False if that is now out of its reach.
bool keepTarget(uint64_t Field, int64_t Distance);
/// The same where it NeedsMoving, and its target has moved as far.
void moveTarget(uint64_t Field, int64_t Distance);

} // namespace jitbench::target

#endif
