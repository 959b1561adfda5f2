#include "jitbench/Target/Relocator.h"
#include "Decoder.h"
#include <cstring>

namespace jitbench::target {

uint64_t branchReach() { return 1 << 30; }

CodeReference referenceAt(uint64_t Address) {
  const auto *Code = reinterpret_cast<const uint8_t *>(Address);
  Encoding E = decodeAt(Code);
  if (!E.RelativeToIP && !isDirectJump(E))
    return {E.Length};
  constexpr unsigned LoadAddress = 0x8d;
  unsigned At = E.RelativeToIP ? E.ModRM + 1 : E.Immediate,
           Size = E.RelativeToIP ? 4 : E.Length - At;
  return {E.Length, Address + At,
          Address + E.Length + numberAt(Code + At, Size), Size < 4,
          !E.Map && E.Opcode == LoadAddress};
}

bool keepTarget(uint64_t Field, int64_t Distance) {
  auto *Bytes = reinterpret_cast<uint8_t *>(Field);
  int64_t Wanted = numberAt(Bytes, 4) - Distance;
  auto Narrow = static_cast<int32_t>(Wanted);
  std::memcpy(Bytes, &Narrow, sizeof(Narrow));
  return Narrow == Wanted;
}

/// Every distance counts in bytes, so none NeedsMoving.
void moveTarget(uint64_t Field, int64_t Distance) {}

} // namespace jitbench::target
