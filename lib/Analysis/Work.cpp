// Tells instructions that compute something from those that only put a
// constant in place or keep up a stack frame.

#include "Disassembly.h"
#include "jitbench/Measure/Batch.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/MC/MCRegisterInfo.h"

using namespace llvm;

namespace jitbench {

namespace {
class WorkCounter {
public:
  WorkCounter(const Disassembly &Code, unsigned Depth)
      : Code(Code), Depth(Depth) {}
  unsigned count(Definition Function);

private:
  bool isWork(const Instruction &I);
  bool isConstantMove(const Instruction &I) const;
  bool isStack(const Instruction &I, unsigned Operand) const;
  bool isConstant(const MCOperand &Operand) const;
  void define(const Instruction &I, bool Constant);

  const Disassembly &Code;
  unsigned Depth;
  /// Around a call, moves only serve the calling convention.
  bool MovesAreFree = false;
  SmallVector<MCRegister> Constants;
  DenseMap<const ElfObject::Symbol *, bool> Callees;
};
} // namespace

bool WorkCounter::isStack(const Instruction &I, unsigned Operand) const {
  if (Operand >= I.Decoded.size() || !I.Decoded.getOperand(Operand).isReg())
    return false;
  StringRef Name =
      Code.registers().getName(I.Decoded.getOperand(Operand).getReg());
  return Name == "RSP" || (MovesAreFree && Name == "RBP");
}

bool WorkCounter::isConstant(const MCOperand &Operand) const {
  return !Operand.isReg() || any_of(Constants, [&](MCRegister Known) {
    return Code.registers().regsOverlap(Known, Operand.getReg());
  });
}

void WorkCounter::define(const Instruction &I, bool Constant) {
  for (const MCOperand &Defined :
       I.Decoded.getOperands().take_front(I.Traits->getNumDefs())) {
    if (!Defined.isReg())
      continue;
    erase_if(Constants, [&](MCRegister Known) {
      return Code.registers().regsOverlap(Known, Defined.getReg());
    });
    if (Constant)
      Constants.push_back(Defined.getReg());
  }
}

bool WorkCounter::isConstantMove(const Instruction &I) const {
  StringRef Name = I.Opcode;
  ArrayRef<MCOperand> Operands = I.Decoded.getOperands();
  if (Name.contains("XOR") && Name.contains("rr"))
    return Operands.size() == 3 && Operands[1].getReg() == Operands[2].getReg();
  if (Name.starts_with("LEA"))
    return Operands.size() > 1 &&
           (StringRef(Code.registers().getName(Operands[1].getReg())) ==
                "RIP" ||
            isStack(I, 1));
  if (Name == "LD_F0" || Name == "LD_F1")
    return true;
  Name.consume_front("V");
  if ((!Name.starts_with("MOV") && !Name.contains("BROADCAST") &&
       !Name.starts_with("LD_F")) ||
      Operands.empty())
    return false;
  if (I.Traits->mayStore())
    return isStack(I, 0) && isConstant(Operands.back());
  if (I.Traits->mayLoad())
    return I.ViaGOT ||
           (I.Target && !Code.sectionOf(*I.Target).has(ELF::SHF_WRITE));
  return isConstant(Operands.back());
}

bool WorkCounter::isWork(const Instruction &I) {
  constexpr unsigned MaxDepth = 4;
  if (!I.Traits)
    return true;
  StringRef Name = I.Opcode;
  if (I.Callee && Depth < MaxDepth) {
    auto [Known, IsNew] = Callees.try_emplace(I.Callee->Symbol);
    if (IsNew)
      Known->second = WorkCounter(Code, Depth + 1).count(*I.Callee) > 0;
    return Known->second;
  }
  // Padding uses the long forms of nop; the short one is somebody's own.
  bool Bookkeeping =
      I.Traits->isReturn() || (Name.starts_with("NOOP") && Name != "NOOP") ||
      Name.starts_with("ENDBR") || Name.starts_with("PUSH64") ||
      Name.starts_with("POP64") || Name == "VZEROUPPER" ||
      Name.starts_with("LEAVE") || (I.Traits->getNumDefs() && isStack(I, 0));
  bool Constant = isConstantMove(I);
  define(I, Constant);
  bool Move = Name.starts_with("MOV") || Name.starts_with("VMOV");
  bool Shuffles =
      MovesAreFree && Move &&
      (I.Traits->mayStore() ? isStack(I, 0)
                            : !I.Traits->mayLoad() || isStack(I, 1));
  return !Bookkeeping && !Constant && !Shuffles;
}

unsigned WorkCounter::count(Definition Function) {
  std::vector<Instruction> Body = Code.decode(Function);
  MovesAreFree = Depth || count_if(Body, [](const Instruction &I) {
                            return I.Traits && I.Traits->isCall();
                          }) >= FewCopies;
  return count_if(Body, [&](const Instruction &I) { return isWork(I); });
}

bool MachineCode::copiesDoWork(const CodeRef &Few, const CodeRef &Many) const {
  std::optional<Definition> Fewer = Code->find(Few), More = Code->find(Many);
  if (!Fewer || !More)
    return true;
  // One instruction a copy gives twice this; padding and a differently shaped
  // loop give less.
  constexpr unsigned Least = (ManyCopies - FewCopies) / 2;
  unsigned InFew = WorkCounter(*Code, 0).count(*Fewer),
           InMany = WorkCounter(*Code, 0).count(*More);
  // The optimizer may inline into one loop and not the other.
  constexpr unsigned MostForLoop = 8;
  return InMany >= InFew + Least || std::max(InFew, InMany) > MostForLoop;
}

} // namespace jitbench
