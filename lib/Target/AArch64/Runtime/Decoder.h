// The instructions that count from their own address.

#ifndef JITBENCH_LIB_TARGET_AARCH64_RUNTIME_DECODER_H
#define JITBENCH_LIB_TARGET_AARCH64_RUNTIME_DECODER_H

#include <cstdint>

namespace jitbench::target {

constexpr uint32_t bitsOf(uint32_t Code, unsigned First, unsigned Count) {
  return Code >> First & ((1U << Count) - 1);
}

constexpr int64_t signedOf(uint32_t Code, unsigned First, unsigned Count) {
  return static_cast<int32_t>(Code << (32 - First - Count)) >> (32 - Count);
}

struct Relative {
  enum { None, Jump, Call, Conditional, Literal, Address, Page } Is = None;
  /// The place and the width of a distance in words. Address and Page have one
  /// in bytes or pages, in two parts.
  unsigned First = 0, Bits = 0;

  bool isSplit() const { return Is >= Address; }
  uint64_t targetOf(uint32_t Code, uint64_t At) const {
    if (!isSplit())
      return At + 4 * signedOf(Code, First, Bits);
    int64_t Distance = 4 * signedOf(Code, 5, 19) + bitsOf(Code, 29, 2);
    return Is == Page ? (At & -4096) + 4096 * Distance : At + Distance;
  }
  /// False if \p Target is out of reach.
  bool aim(uint32_t &Code, uint64_t At, uint64_t Target) const {
    auto Distance = static_cast<int64_t>(
        Is == Page ? (Target >> 12) - (At >> 12) : Target - At);
    if (isSplit())
      Code = (Code & ~(3U << 29)) | (Distance & 3) << 29;
    uint32_t Mask = ((1U << Bits) - 1) << First;
    Code =
        (Code & ~Mask) | (static_cast<uint32_t>(Distance >> 2) << First & Mask);
    return targetOf(Code, At) == Target;
  }
};

constexpr Relative relativeOf(uint32_t Code) {
  if ((Code & 0x7c000000) == 0x14000000)
    return {Code >> 31 ? Relative::Call : Relative::Jump, 0, 26};
  if ((Code & 0xff000000) == 0x54000000 || (Code & 0x7e000000) == 0x34000000)
    return {Relative::Conditional, 5, 19};
  if ((Code & 0x7e000000) == 0x36000000)
    return {Relative::Conditional, 5, 14};
  if ((Code & 0x3b000000) == 0x18000000)
    return {Relative::Literal, 5, 19};
  if ((Code & 0x1f000000) == 0x10000000)
    return {Code >> 31 ? Relative::Page : Relative::Address, 5, 19};
  return {};
}

} // namespace jitbench::target

#endif
