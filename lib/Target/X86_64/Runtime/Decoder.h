// As much of an instruction as it takes to copy it elsewhere.

#ifndef JITBENCH_LIB_TARGET_X86_64_DECODER_H
#define JITBENCH_LIB_TARGET_X86_64_DECODER_H

#include <cstdint>

namespace jitbench::target {

struct Encoding {
  unsigned Length = 0;
  /// Map 0 has the opcodes of one byte, and 1 those after 0F.
  unsigned Map = 0, Opcode = 0, Rex = 0;
  /// Offsets; zero where there is none.
  unsigned ModRM = 0, Immediate = 0;
  bool IsVector = false, RelativeToIP = false, UsesFS = false, Repeats = false;
  /// The bits X and B of a REX prefix, wherever the instruction keeps them.
  unsigned HighRegisters = 0;
  /// Of a displacement of one byte. For EVEX it is right for whole vectors and
  /// for floating-point scalars, and otherwise may be too large.
  unsigned Scale = 1;
};

constexpr bool among(unsigned Value, unsigned Low, unsigned High) {
  return Value - Low <= High - Low;
}
template <typename... Choices>
constexpr bool oneOf(unsigned Value, Choices... All) {
  return ((Value == unsigned(All)) || ...);
}

inline bool hasModRM(const Encoding &E) {
  unsigned Op = E.Opcode;
  if (E.Map == 0)
    return (Op < 0x40 && (Op & 7) < 4) || among(Op, 0x80, 0x8f) ||
           among(Op, 0xd0, 0xd3) || among(Op, 0xd8, 0xdf) ||
           oneOf(Op, 0x63, 0x69, 0x6b, 0xc0, 0xc1, 0xc6, 0xc7, 0xf6, 0xf7, 0xfe,
                 0xff);
  if (E.Map != 1 || E.IsVector)
    return E.Map != 1 || Op != 0x77;
  return !(among(Op, 0x05, 0x09) || among(Op, 0x30, 0x37) ||
           among(Op, 0x80, 0x8f) || among(Op, 0xa0, 0xa2) ||
           among(Op, 0xa8, 0xaa) || among(Op, 0xc8, 0xcf) ||
           oneOf(Op, 0x0b, 0x0e, 0x77));
}

/// \p Word is the size of a full operand's immediate, and \p Extension the part
/// of the opcode that is in ModRM.
inline unsigned immediateSize(const Encoding &E, unsigned Word,
                              unsigned Extension) {
  unsigned Op = E.Opcode;
  if (E.Map == 1)
    return !E.IsVector && among(Op, 0x80, 0x8f) ? 4
           : !E.IsVector && Op == 0x78
               ? 2
               : among(Op, 0x70, 0x73) || among(Op, 0xc4, 0xc6) ||
                     oneOf(Op, 0xa4, 0xac, 0xba, 0xc2);
  if (E.Map)
    return E.Map == 10 ? 4 : oneOf(E.Map, 3, 8);
  if (Op < 0x40)
    return (Op & 7) == 5 ? Word : (Op & 7) == 4;
  if (among(Op, 0xa0, 0xa3) || (among(Op, 0xb8, 0xbf) && E.Rex & 8))
    return 8;
  if (among(Op, 0xb8, 0xbf) || oneOf(Op, 0x68, 0x69, 0x81, 0xa9, 0xc7) ||
      (Op == 0xf7 && Extension < 2))
    return Word;
  if (oneOf(Op, 0xe8, 0xe9, 0xc8, 0xc2, 0xca))
    return Op >= 0xe8 ? 4 : Op == 0xc8 ? 3 : 2;
  return among(Op, 0x70, 0x7f) || among(Op, 0xb0, 0xb7) ||
         among(Op, 0xe0, 0xe7) ||
         oneOf(Op, 0x6a, 0x6b, 0x80, 0x83, 0xa8, 0xc0, 0xc1, 0xc6, 0xcd,
               0xeb) ||
         (Op == 0xf6 && Extension < 2);
}

inline int64_t numberAt(const uint8_t *Code, unsigned Size) {
  uint64_t Value = 0;
  for (unsigned I = 0; I < Size; ++I)
    Value |= uint64_t(Code[I]) << 8 * I;
  return int64_t(Value << (64 - 8 * Size)) >> (64 - 8 * Size);
}

/// A call or a jump, conditional or not, that names its target by a distance.
inline bool isDirectJump(const Encoding &E) {
  return !E.IsVector && E.Map < 2 &&
         ((E.Opcode & 0xf0) == (E.Map ? 0x80 : 0x70) ||
          (!E.Map &&
           oneOf(E.Opcode, 0xe0, 0xe1, 0xe2, 0xe3, 0xe8, 0xe9, 0xeb)));
}

inline bool isPrefetch(const Encoding &E) {
  return !E.IsVector && E.Map == 1 && oneOf(E.Opcode, 0x0d, 0x18);
}

inline bool isGatherOrScatter(const Encoding &E) {
  return E.IsVector && E.Map == 2 &&
         (among(E.Opcode, 0x90, 0x93) || among(E.Opcode, 0xa0, 0xa3));
}

/// Through its ModRM operand, which lea and the long nops only name.
inline bool usesMemory(const uint8_t *Code, const Encoding &E) {
  return E.ModRM && Code[E.ModRM] >> 6 != 3 &&
         (E.IsVector || (E.Map ? E.Map != 1 || !among(E.Opcode, 0x19, 0x1f)
                               : E.Opcode != 0x8d));
}

inline Encoding decodeAt(const uint8_t *Code) {
  Encoding E;
  unsigned At = 0;
  bool Narrow = false;
  for (; oneOf(Code[At], 0x66, 0x67, 0xf0, 0xf2, 0xf3, 0x26, 0x2e, 0x36, 0x3e,
               0x64, 0x65) ||
         among(Code[At], 0x40, 0x4f);
       ++At) {
    E.Rex = among(Code[At], 0x40, 0x4f) ? Code[At] : 0;
    Narrow |= Code[At] == 0x66;
    E.UsesFS |= Code[At] == 0x64;
    E.Repeats |= Code[At] == 0xf3;
  }
  E.HighRegisters = E.Rex & 3;
  unsigned First = Code[At];
  E.IsVector = oneOf(First, 0xc4, 0xc5, 0x62) ||
               (First == 0x8f && (Code[At + 1] & 31) >= 8);
  if (E.IsVector) {
    E.Map = First == 0xc5 ? 1 : Code[At + 1] & (First == 0x62 ? 7 : 31);
    E.HighRegisters = First == 0xc5 ? 0 : ~Code[At + 1] >> 5 & 3;
    if (First == 0x62)
      E.Scale = Code[At + 3] & 0x10 || (E.Map == 1 && Code[At + 2] & 2 &&
                                        !oneOf(Code[At + 4], 0x6f, 0x7f))
                    ? 4 << (Code[At + 2] >> 7)
                    : 16 << (Code[At + 3] >> 5 & 3);
    At += First == 0xc5 ? 2 : First == 0x62 ? 4 : 3;
  } else if (First == 0x0f) {
    E.Map = Code[At + 1] == 0x38 ? 2 : Code[At + 1] == 0x3a ? 3 : 1;
    At += E.Map == 1 ? 1 : 2;
  }
  E.Opcode = Code[At++];

  unsigned Extension = 0;
  if (hasModRM(E)) {
    E.ModRM = At;
    unsigned Mode = Code[At] >> 6, Base = Code[At] & 7;
    Extension = Code[At++] >> 3 & 7;
    E.RelativeToIP = Mode == 0 && Base == 5;
    if (Mode != 3 && Base == 4)
      Base = Code[At++] & 7;
    At += Mode == 1 ? 1 : Mode == 2 || (Mode == 0 && Base == 5) ? 4 : 0;
  }
  E.Immediate = At;
  E.Length = At + immediateSize(E, Narrow && !(E.Rex & 8) ? 2 : 4, Extension);
  return E;
}

} // namespace jitbench::target

#endif
