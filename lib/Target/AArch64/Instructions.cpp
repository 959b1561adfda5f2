#include "AArch64.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/MC/MCInstrDesc.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace jitbench {

char AArch64Target::constraintFor(ValueKind Kind, uint64_t Bytes,
                                  const StringMap<bool> &) const {
  if (Kind == ValueKind::Integer)
    return 'r';
  return Kind != ValueKind::Vector || Bytes == 8 || Bytes == 16 ? 'w' : '\0';
}

/// An exclusive or takes one cycle on every core. The estimate of the clock
/// rate uses additions, so this is a test of it.
std::string AArch64Target::dependentChain(unsigned Cycles) const {
  return formatv(
      R"(asm volatile(".rept {0}\n eor w9, w9, w10\n .endr" ::: "x9");)",
      Cycles);
}

StringRef AArch64Target::headerFor(StringRef Word) const {
  static const Regex Neon("^(u?int|float|poly)[0-9]+x[0-9x]+_t$|"
                          "^v[a-z0-9_]+_[supf](8|16|32|64)$");
  return Neon.match(Word) ? "<arm_neon.h>" : "";
}

InstructionRole::Register
AArch64Target::roleOf(MCRegister Register,
                      const MCRegisterInfo &Registers) const {
  return StringSwitch<InstructionRole::Register>(Registers.getName(Register))
      .Case("SP", InstructionRole::StackPointer)
      .Case("FP", InstructionRole::FramePointer)
      .Cases({"XZR", "WZR"}, InstructionRole::Zero)
      .Default(InstructionRole::Other);
}

/// Its wider registers include the pairs and lists that it can be part of.
unsigned AArch64Target::numberOf(MCRegister Register,
                                 const MCRegisterInfo &Registers) const {
  return static_cast<unsigned>(*Registers.regunits(Register).begin());
}

static bool isCalleeSaved(StringRef Name) {
  static const Regex Saved("^(X19|X2[0-8]|FP|LR|D[89]|D1[0-5])$");
  return Saved.match(Name);
}

/// LLVM marks no operand as an address. That is the last register and what
/// follows it, or with an index the last two.
static void describeAccess(InstructionRole &R, ArrayRef<MCOperand> Operands,
                           StringRef Opcode, const MCRegisterInfo &Registers,
                           const Target &Own) {
  SmallVector<unsigned> Named;
  for (auto [Index, Each] : enumerate(Operands))
    if (Each.isReg())
      Named.push_back(Index);
  R.Advances = Opcode.ends_with("pre") || Opcode.ends_with("post") ||
               Opcode.ends_with("_POST");
  size_t InAddress = Opcode.contains("ro") || Opcode.ends_with("_POST") ? 2 : 1;
  if (Named.size() <= InAddress)
    return;
  R.FirstOfAddress = Named[Named.size() - InAddress];
  R.Base = Own.roleOf(Operands[R.FirstOfAddress].getReg(), Registers);
  R.Source = Operands[R.Advances];
  if (!Opcode.starts_with("LDR") && !Opcode.starts_with("STR") &&
      !Opcode.contains("UR") && !Opcode.substr(2).starts_with("P"))
    return;
  bool KeepsFrame = R.Base == InstructionRole::StackPointer &&
                    R.Source.isReg() &&
                    isCalleeSaved(Registers.getName(R.Source.getReg())) &&
                    (R.Advances || Opcode[2] == 'P');
  R.Kind = KeepsFrame ? InstructionRole::Bookkeeping : InstructionRole::Moves;
}

InstructionRole AArch64Target::roleOf(const MCInst &I, StringRef Opcode,
                                      const MCInstrDesc &Traits,
                                      const MCRegisterInfo &Registers) const {
  using Role = InstructionRole;
  ArrayRef<MCOperand> Operands = I.getOperands();
  auto RegisterAt = [&](size_t At) { return roleAt(I, At, Registers); };
  auto Is = [&](auto... Starts) { return (Opcode.starts_with(Starts) || ...); };
  auto Moves = [&](Role &R, size_t From, auto Kind) {
    R.Kind = Kind;
    R.Source = Operands[From];
  };
  Role R{.Written = Traits.getNumDefs() ? RegisterAt(0) : Role::Other};
  R.TimeVaries = Opcode.contains("DIV") || Opcode.contains("SQRT");
  R.Mixing = Opcode.contains("DIV") || Is("CRC", "AES", "MRS")
                 ? Role::FullyMixed
                 : Opcode.contains("MUL") || Opcode.contains("MADD") ||
                       Opcode.contains("MSUB") || Is("ROR", "EXTR");
  R.Toggles = Is("EOR");

  R.PadsOrWorks = Is("NOP");
  // Earlier hints yield or wait; later ones guard the frame and the branches.
  constexpr int64_t FirstGuard = 7;
  if (Traits.isReturn() || Is("NOP", "PACI", "AUTI") ||
      (Is("HINT") && Operands[0].getImm() >= FirstGuard))
    R.Kind = Role::Bookkeeping;
  else if (Traits.mayLoad() || Traits.mayStore())
    describeAccess(R, Operands, Opcode, Registers, *this);
  else if (Is("MOVZ", "MOVN", "MOVI", "MVNI", "FMOVSi", "FMOVDi", "FMOVv") ||
           (Is("ORRWri", "ORRXri") && RegisterAt(1) == Role::Zero))
    R.Kind = Role::MakesConstant;
  else if (Is("ADR") && Opcode.size() <= 4)
    std::tie(R.Kind, R.Base) =
        std::pair(Role::TakesAddress, Role::ProgramCounter);
  else if (Is("ADDXri", "SUBXri") && RegisterAt(1) != Role::Other)
    std::tie(R.Kind, R.Base) = std::pair(Role::TakesAddress, RegisterAt(1));
  else if (Is("ORRWrs", "ORRXrs") && RegisterAt(1) == Role::Zero &&
           !Operands[3].getImm())
    Moves(R, 2, Role::Moves);
  // The linker is yet to put the rest of an address into such an addition.
  else if (Is("MOVK", "FMOV") || (Is("ADDXri") && !Operands[2].getImm()) ||
           (Is("ORRv16i8", "ORRv8i8") &&
            Operands[1].getReg() == Operands[2].getReg()))
    Moves(R, 1, Role::Moves);
  else if (Is("DUPv"))
    Moves(R, 1, Role::Converts);
  if (R.Source.isReg() && roleOf(R.Source.getReg(), Registers) == Role::Zero)
    R.Source = MCOperand::createImm(0);
  return R;
}

ArrayRef<StringLiteral> AArch64Target::helpfulFeatures() const {
  static constexpr StringLiteral All[] = {"lse", "sve", "sve2"};
  return All;
}

/// Only those that a host reports, since all others would seem to be lacking.
SmallVector<StringRef>
AArch64Target::featuresFor(StringRef Opcode, ArrayRef<uint8_t> Bytes) const {
  constexpr std::pair<StringLiteral, StringLiteral> Known[] = {
      {"lse", "^(CAS|SWP|LD(ADD|CLR|EOR|SET|[SU]M[AI]))"},
      {"crc", "^CRC32"},
      {"aes", "^AES"},
      {"sha2", "^SHA(1|256)"},
      {"sha3", "^(SHA512|EOR3|BCAX|RAX1|XAR)"},
      {"sm4", "^SM[34]"}};
  constexpr uint8_t Group = 0x1e, OfSVE = 0x04;
  if ((Bytes[3] & Group) == OfSVE)
    return {"sve", "sve2"};
  for (auto [Feature, Opcodes] : Known)
    if (Regex(Opcodes).match(Opcode))
      return {Feature};
  return {};
}

} // namespace jitbench
