// The instruction sequences are those of Arm's "ELF for the Arm 64-bit
// Architecture".

#include "AArch64.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/ExecutionEngine/JITLink/aarch64.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace llvm::ELF;

namespace jitbench {

/// What \p Old becomes, for a variable at \p Offset from the thread pointer.
static std::optional<uint32_t> relaxed(uint32_t Old, uint32_t Type,
                                       uint64_t Offset) {
  constexpr uint32_t MoveHigh = 0xd2a00000, KeepLow = 0xf2800000,
                     Nop = 0xd503201f, Destination = 31;
  auto Wide = [&](unsigned Part) {
    return (Offset >> 16 * Part & 0xffff) << 5;
  };
  auto Low = [&](unsigned Scale) { return (Offset & 0xfff) >> Scale << 10; };
  switch (Type) {
  case R_AARCH64_TLSDESC_ADR_PAGE21:
    return MoveHigh | Wide(1);
  case R_AARCH64_TLSDESC_LD64_LO12:
    return KeepLow | Wide(0);
  case R_AARCH64_TLSDESC_ADD_LO12:
  case R_AARCH64_TLSDESC_CALL:
    return Nop;
  case R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21:
    return MoveHigh | Wide(1) | (Old & Destination);
  case R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC:
    return KeepLow | Wide(0) | (Old & Destination);
  case R_AARCH64_TLSLE_ADD_TPREL_HI12:
  case R_AARCH64_TLSLD_ADD_DTPREL_HI12:
    return isUInt<24>(Offset) ? std::optional(Old | Offset >> 12 << 10)
                              : std::nullopt;
  case R_AARCH64_TLSLE_ADD_TPREL_LO12:
    return isUInt<12>(Offset) ? std::optional(Old | Low(0)) : std::nullopt;
  case R_AARCH64_TLSLE_ADD_TPREL_LO12_NC:
  case R_AARCH64_TLSLD_ADD_DTPREL_LO12_NC:
    return Old | Low(0);
  case R_AARCH64_TLSLE_LDST8_TPREL_LO12_NC:
  case R_AARCH64_TLSLE_LDST16_TPREL_LO12_NC:
  case R_AARCH64_TLSLE_LDST32_TPREL_LO12_NC:
  case R_AARCH64_TLSLE_LDST64_TPREL_LO12_NC:
  case R_AARCH64_TLSLE_LDST128_TPREL_LO12_NC:
    return Old | Low(jitlink::aarch64::getPageOffset12Shift(Old));
  case R_AARCH64_TLSLE_MOVW_TPREL_G2:
    return Old | Wide(2);
  case R_AARCH64_TLSLE_MOVW_TPREL_G1:
  case R_AARCH64_TLSLE_MOVW_TPREL_G1_NC:
    return Old | Wide(1);
  case R_AARCH64_TLSLE_MOVW_TPREL_G0_NC:
    return Old | Wide(0);
  default:
    return std::nullopt;
  }
}

Error AArch64Target::relaxThreadLocals(ElfObject &Object,
                                       ThreadOffsetFinder OffsetOf) const {
  for (ElfObject::Section &S : Object.Sections) {
    if (!S.has(SHF_ALLOC) || !S.RelocationHeader)
      continue;
    size_t Kept = 0;
    for (Elf64_Rela R : S.Relocations) {
      if (R.getType() < R_AARCH64_TLSGD_ADR_PREL21 ||
          R.getType() > R_AARCH64_TLSLD_LDST128_DTPREL_LO12_NC) {
        S.Relocations[Kept++] = R;
        continue;
      }
      const ElfObject::Symbol &Variable = Object.target(R);
      std::optional<int64_t> Offset =
          Variable.Name == "_TLS_MODULE_BASE_" ? 0 : OffsetOf(Variable);
      std::optional<uint32_t> New =
          Offset && isInt<32>(R.r_addend) && isUInt<32>(*Offset + R.r_addend) &&
                  R.r_offset + sizeof(uint32_t) <= S.Bytes.size()
              ? relaxed(support::endian::read32le(&S.Bytes[R.r_offset]),
                        R.getType(), *Offset + R.r_addend)
              : std::nullopt;
      if (!New)
        return createStringError(
            Object.name() + ": cannot link an access to thread-local '" +
            demangle(Variable.Name) +
            "'; it must be defined in the program or a linked library, and "
            "compiled without -mcmodel or -mtls-dialect=trad");
      support::endian::write32le(&S.Bytes[R.r_offset], *New);
    }
    S.Relocations = S.Relocations.take_front(Kept);
    S.RelocationHeader->sh_size = Kept * sizeof(Elf64_Rela);
  }
  return Error::success();
}

Target::Reach AArch64Target::reachOf(uint32_t Type) const {
  if (is_contained({R_AARCH64_ADR_GOT_PAGE, R_AARCH64_LD64_GOT_LO12_NC,
                    R_AARCH64_LD64_GOTPAGE_LO15},
                   Type))
    return Reach::ViaGOT;
  if (Type == R_AARCH64_ABS32)
    return Reach::Low;
  return Type == R_AARCH64_ADR_PREL_PG_HI21 || Type == R_AARCH64_PREL32
             ? Reach::Near
             : Reach::Anywhere;
}

bool AArch64Target::isNarrow(const jitlink::Edge &E) const {
  using namespace jitlink::aarch64;
  return is_contained({Pointer32, Delta32, Page21, PageOffset12}, E.getKind());
}

/// JITLink sends every call that leaves an object through a stub. A native link
/// does so only for one that is out of reach.
void AArch64Target::bypassStubs(jitlink::LinkGraph &G) const {
  using namespace jitlink;
  Section *Stubs =
      G.findSectionByName(aarch64::PLTTableManager::getSectionName());
  auto Next = [](Symbol &S) -> Symbol & {
    return S.getBlock().edges().begin()->getTarget();
  };
  for (Block *B : G.blocks())
    for (Edge &E : B->edges())
      if (E.getKind() == aarch64::Branch26PCRel && E.getTarget().isDefined() &&
          &E.getTarget().getSection() == Stubs)
        if (Symbol &Callee = Next(Next(E.getTarget()));
            Callee.getAddress() &&
            isInt<28>(static_cast<int64_t>(Callee.getAddress() + E.getAddend() -
                                           B->getFixupAddress(E))))
          E.setTarget(Callee);
}

} // namespace jitbench
