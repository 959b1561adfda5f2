#include "jitbench/Target/Relocator.h"
#include "Decoder.h"

namespace jitbench::target {

uint64_t branchReach() { return 1 << 27; }

/// The addition that turns the page at \p Address into a whole address, if
/// nothing else can use that page.
static uint32_t *additionTo(uint64_t Address) {
  auto *Code = reinterpret_cast<uint32_t *>(Address);
  uint32_t Register = bitsOf(*Code, 0, 5);
  for (++Code; (*Code & 0x1c000000) != 0x14000000; ++Code) { // Up to a branch.
    bool Reads = bitsOf(*Code, 5, 5) == Register,
         Writes = bitsOf(*Code, 0, 5) == Register;
    if ((*Code & 0xffc00000) == 0x91000000 && Reads)
      return Writes ? Code : nullptr;
    if (Writes)
      break;
  }
  return nullptr;
}

/// Jump tables hold distances from a place in their function, and so serve
/// every copy as they are.
CodeReference referenceAt(uint64_t Address) {
  uint32_t Code = *reinterpret_cast<const uint32_t *>(Address);
  Relative Own = relativeOf(Code);
  if (Own.Is == Relative::None)
    return {sizeof(Code)};
  if (Own.Is != Relative::Page)
    return {sizeof(Code), Address, Own.targetOf(Code, Address)};
  // A page by itself is never part of a copy, even if a function starts there.
  const uint32_t *Addition = additionTo(Address);
  return {.Length = sizeof(Code),
          .Field = Address,
          .Target =
              Addition ? Own.targetOf(Code, Address) + bitsOf(*Addition, 10, 12)
                       : 0,
          .NeedsMoving = true};
}

bool keepTarget(uint64_t Field, int64_t Distance) {
  uint32_t &Code = *reinterpret_cast<uint32_t *>(Field);
  Relative Own = relativeOf(Code);
  return Own.aim(Code, Field, Own.targetOf(Code, Field - Distance));
}

void moveTarget(uint64_t Field, int64_t Distance) {
  uint64_t Target = referenceAt(Field - Distance).Target + Distance;
  uint32_t &Code = *reinterpret_cast<uint32_t *>(Field),
           &Addition = *additionTo(Field);
  relativeOf(Code).aim(Code, Field, Target);
  Addition = (Addition & ~(0xfffU << 10)) | (Target & 0xfff) << 10;
}

} // namespace jitbench::target
