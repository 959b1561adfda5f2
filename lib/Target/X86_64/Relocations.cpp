// The instruction sequences are those of Drepper's "ELF Handling For
// Thread-Local Storage" and the x86-64 psABI.

#include "X86_64.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/ExecutionEngine/JITLink/x86_64.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace llvm::ELF;

namespace jitbench {

namespace {
/// The bytes around one relocation; positions are relative to its field.
class Site {
public:
  Site(MutableArrayRef<uint8_t> Bytes, uint64_t Field)
      : Bytes(Bytes), Field(Field) {}

  bool spans(int Begin, int End) const {
    return Field + Begin <= Bytes.size() && Field + End <= Bytes.size();
  }
  uint8_t &operator[](int At) { return Bytes[Field + At]; }
  bool matches(int At, ArrayRef<uint8_t> Code) const {
    return spans(At, At + static_cast<int>(Code.size())) &&
           Code == Bytes.slice(Field + At, Code.size());
  }
  bool put(int At, ArrayRef<uint8_t> Code) {
    if (!spans(At, At + static_cast<int>(Code.size())))
      return false;
    llvm::copy(Code, &(*this)[At]);
    return true;
  }
  template <typename Word> bool putWord(int At, int64_t Value) {
    uint8_t Code[sizeof(Word)];
    support::endian::write<Word>(Code, Value, endianness::little);
    return put(At, Code);
  }

private:
  MutableArrayRef<uint8_t> Bytes;
  uint64_t Field;
};
} // namespace

/// mov %fs:0, %rax
constexpr uint8_t LoadThreadPointer[] = {0x64, 0x48, 0x8b, 0x04, 0x25,
                                         0,    0,    0,    0};
constexpr uint8_t Padding = 0x66;

/// Turns "mov, add or lea of x(%rip), %reg" into "mov or add $Offset, %reg".
static bool toImmediate(Site S, int64_t Offset) {
  constexpr uint8_t Add = 0x03, Mov = 0x8b, Lea = 0x8d, RexW = 0x48,
                    RexR = 0x04;
  if (!S.spans(-3, 4) || (S[-3] & ~RexR) != RexW || (S[-1] & 0xc7) != 0x05 ||
      (S[-2] != Add && S[-2] != Mov && S[-2] != Lea))
    return false;
  // The register moves from the reg field to the r/m field.
  S[-3] = RexW | (S[-3] & RexR) >> 2;
  S[-2] = S[-2] == Add ? 0x81 : 0xc7;
  S[-1] = 0xc0 | (S[-1] >> 3 & 7);
  return S.putWord<int32_t>(0, Offset);
}

static bool relax(Site S, const Elf64_Rela &R, int64_t Offset) {
  // A PC-relative field's addend includes its own size.
  int64_t Exact = Offset + R.r_addend, Relative = Exact + 4;
  switch (R.getType()) {
  case R_X86_64_TPOFF32:
  case R_X86_64_DTPOFF32:
    return S.putWord<int32_t>(0, Exact);
  case R_X86_64_TPOFF64:
  case R_X86_64_DTPOFF64:
    return S.putWord<int64_t>(0, Exact);
  case R_X86_64_GOTTPOFF:
  case R_X86_64_GOTPC32_TLSDESC:
    return toImmediate(S, Relative);
  case R_X86_64_TLSDESC_CALL:
    return S.matches(0, {0xff, 0x10}) && S.put(0, {Padding, 0x90});
  case R_X86_64_TLSGD:
    // The call of __tls_get_addr becomes: lea Offset(%rax), %rax.
    return S.matches(-4, {Padding, 0x48, 0x8d, 0x3d}) &&
           S.put(-4, LoadThreadPointer) && S.put(5, {0x48, 0x8d, 0x80}) &&
           S.putWord<int32_t>(8, Relative);
  default:
    // Local dynamic: the module's base becomes the thread pointer. The call is
    // a byte longer with -fno-plt.
    bool Indirect = S.matches(4, {0xff, 0x15});
    return S.matches(-3, {0x48, 0x8d, 0x3d}) &&
           (Indirect || S.matches(4, {0xe8})) &&
           S.put(-3, {Padding, Padding, Padding, Padding}) &&
           S.put(Indirect, LoadThreadPointer);
  }
}

static bool isThreadLocal(uint32_t Type) {
  return is_contained({R_X86_64_TPOFF32, R_X86_64_DTPOFF32, R_X86_64_TPOFF64,
                       R_X86_64_DTPOFF64, R_X86_64_GOTTPOFF,
                       R_X86_64_GOTPC32_TLSDESC, R_X86_64_TLSDESC_CALL,
                       R_X86_64_TLSGD, R_X86_64_TLSLD},
                      Type);
}

Error X86Target::relaxThreadLocals(ElfObject &Object,
                                   ThreadOffsetFinder OffsetOf) const {
  for (ElfObject::Section &S : Object.Sections) {
    if (!S.has(SHF_ALLOC))
      continue;
    bool IsCallOfPrevious = false;
    for (Elf64_Rela &R : S.Relocations) {
      uint32_t Type = R.getType();
      if (isThreadLocal(Type)) {
        const ElfObject::Symbol &Variable = Object.target(R);
        bool IsBase =
            Type == R_X86_64_TLSLD || Variable.Name == "_TLS_MODULE_BASE_";
        std::optional<int64_t> Offset = IsBase ? 0 : OffsetOf(Variable);
        if (!Offset || !isInt<32>(*Offset) || !isInt<32>(R.r_addend) ||
            !relax(Site(S.Bytes, R.r_offset), R, *Offset))
          return createStringError(
              Object.name() + ": cannot link an access to thread-local '" +
              demangle(Variable.Name) +
              "'; it must be defined in the program or a linked library, and "
              "compiled without -mcmodel=large");
      } else if (!IsCallOfPrevious) {
        continue;
      }
      IsCallOfPrevious = Type == R_X86_64_TLSGD || Type == R_X86_64_TLSLD;
      R.setSymbolAndType(0, R_X86_64_NONE);
    }
  }
  return Error::success();
}

Target::Reach X86Target::reachOf(uint32_t Type) const {
  if (is_contained(
          {R_X86_64_GOTPCREL, R_X86_64_GOTPCRELX, R_X86_64_REX_GOTPCRELX},
          Type))
    return Reach::ViaGOT;
  if (Type == R_X86_64_32 || Type == R_X86_64_32S)
    return Reach::Low;
  return Type == R_X86_64_PC32 ? Reach::Near : Reach::Anywhere;
}

bool X86Target::isLarge(const ElfObject::Section &S) const {
  return S.has(SHF_X86_64_LARGE);
}

bool X86Target::isNarrow(const jitlink::Edge &E) const {
  using namespace jitlink::x86_64;
  return is_contained({Pointer32, Pointer32Signed, Delta32}, E.getKind());
}

} // namespace jitbench
