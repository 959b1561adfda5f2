#include "jitbench/Target/Relocator.h"
#include "Decoder.h"

namespace jitbench::target {

uint64_t branchReach() { return 1 << 27; }

/// Jump tables hold distances from a place in their function, and so serve
/// every copy as they are.
CodeReference referenceAt(uint64_t Address) {
  uint32_t Code = *reinterpret_cast<const uint32_t *>(Address);
  Relative Own = relativeOf(Code);
  // A page is never part of a copy, even if a function starts there.
  if (Own.Is == Relative::None)
    return {sizeof(Code)};
  return {sizeof(Code), Address,
          Own.Is == Relative::Page ? 0 : Own.targetOf(Code, Address)};
}

bool keepTarget(uint64_t Field, int64_t Distance) {
  uint32_t &Code = *reinterpret_cast<uint32_t *>(Field);
  Relative Own = relativeOf(Code);
  return Own.aim(Code, Field, Own.targetOf(Code, Field - Distance));
}

} // namespace jitbench::target
