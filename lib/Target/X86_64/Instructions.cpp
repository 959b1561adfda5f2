#include "X86_64.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/MC/MCInstrDesc.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace jitbench {

StringRef X86Target::headerFor(StringRef Word) const {
  return Word.starts_with("_mm") || Word.starts_with("__m128") ||
                 Word.starts_with("__m256") || Word.starts_with("__m512")
             ? "<immintrin.h>"
             : "";
}

unsigned X86Target::numberOf(MCRegister Register,
                             const MCRegisterInfo &Registers) const {
  for (MCRegister Wider : Registers.superregs(Register))
    if (Registers.superregs(Wider).empty())
      return Wider.id();
  return Register.id();
}

char X86Target::constraintFor(ValueKind Kind, uint64_t Bytes,
                              const StringMap<bool> &Features) const {
  if (Kind != ValueKind::Vector)
    return Kind == ValueKind::Integer ? 'r'
           : Kind == ValueKind::Float ? 'x'
                                      : 'f';
  bool Fits = Bytes == 16 || (Bytes == 32 && Features.lookup("avx")) ||
              (Bytes == 64 && Features.lookup("avx512f"));
  return Fits ? 'v' : '\0';
}

/// An addition takes one cycle, and a multiplication of 32 bits three. One of
/// 64 bits takes longer on some cores.
std::string X86Target::dependentChain(unsigned Cycles) const {
  return formatv(
      R"(asm volatile(".rept {0}\n {1} %%r11d, %%r11d\n .endr" ::: "r11", "cc");)",
      Cycles % 3 ? Cycles : Cycles / 3, Cycles % 3 ? "add" : "imul");
}

InstructionRole::Register
X86Target::roleOf(MCRegister Register, const MCRegisterInfo &Registers) const {
  return StringSwitch<InstructionRole::Register>(Registers.getName(Register))
      .Case("RSP", InstructionRole::StackPointer)
      .Case("RBP", InstructionRole::FramePointer)
      .Case("RIP", InstructionRole::ProgramCounter)
      .Default(InstructionRole::Other);
}

InstructionRole X86Target::roleOf(const MCInst &I, StringRef Opcode,
                                  const MCInstrDesc &Traits,
                                  const MCRegisterInfo &Registers) const {
  using Role = InstructionRole;
  ArrayRef<MCOperand> Operands = I.getOperands();
  auto RegisterAt = [&](size_t At) { return roleAt(I, At, Registers); };
  Role R{.Written = Traits.getNumDefs() ? RegisterAt(0) : Role::Other,
         .Base = RegisterAt(Traits.mayStore() ? 0 : 1),
         .Source = Operands.empty() ? MCOperand() : Operands.back()};
  auto Is = [&](auto... Starts) { return (Opcode.starts_with(Starts) || ...); };
  R.TimeVaries =
      Opcode.contains("DIV") || Opcode.contains("SQRT") ||
      Opcode.contains("_F") ||
      Is("PDEP", "PEXT3", "PEXT6", "BSF", "BSR", "RCL", "RCR", "REP");
  R.Mixing = Opcode.contains("DIV") || Is("CRC", "AES", "VAES", "RD")
                 ? Role::FullyMixed
                 : Opcode.contains("MUL") || Opcode.contains("MADD") ||
                       Is("ROL", "ROR");
  R.Toggles = Is("XOR");
  // Padding uses the long forms of nop; the short one is somebody's own.
  if (Traits.isReturn() || (Is("NOOP") && Opcode != "NOOP") ||
      Is("ENDBR", "PUSH64", "POP64", "VZEROUPPER", "LEAVE"))
    R.Kind = Role::Bookkeeping;
  else if (Opcode == "LD_F0" || Opcode == "LD_F1" ||
           (Opcode.contains("XOR") && Opcode.contains("rr") &&
            Operands.size() == 3 &&
            Operands[1].getReg() == Operands[2].getReg()))
    R.Kind = Role::MakesConstant;
  else if (Is("LEA"))
    R.Kind = Role::TakesAddress;
  else if (Is("MOV", "VMOV") && !Operands.empty())
    R.Kind = Role::Moves;
  else if (Is("LD_F") || Opcode.contains("BROADCAST"))
    R.Kind = Role::Converts;
  return R;
}

size_t X86Target::placeOfSymbol(StringRef Operands) const {
  return Operands.find("(%rip)");
}

} // namespace jitbench
