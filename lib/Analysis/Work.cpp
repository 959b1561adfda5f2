// Tells instructions that compute something from those that only put a
// constant in place or keep up a stack frame.

#include "Disassembly.h"
#include "jitbench/ABI/Batch.h"
#include "jitbench/Target/Target.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/MC/MCRegisterInfo.h"
#include <map>

using namespace llvm;

namespace jitbench {

namespace {
class WorkCounter {
public:
  WorkCounter(const Disassembly &Code, unsigned Depth)
      : Code(Code), Depth(Depth) {}
  unsigned count(Definition Function);
  /// Without what only steers the loop.
  unsigned countInLoop(ArrayRef<Instruction> Loop);

private:
  bool isWork(const Instruction &I);
  unsigned countOwnNops(ArrayRef<Instruction> Body) const;
  bool isConstantMove(const Instruction &I, const InstructionRole &Role) const;
  bool namesReadOnlyData(const Instruction &I) const;
  bool loadsReadOnlyData(const Instruction &I,
                         const InstructionRole &Role) const;
  bool isStack(InstructionRole::Register Which) const;
  bool isConstant(const MCOperand &Operand) const;
  void define(const Instruction &I, bool Constant);

  const Disassembly &Code;
  unsigned Depth;
  /// Around a call, moves only serve the calling convention.
  bool MovesAreFree = false;
  SmallVector<MCRegister> Constants;
  /// Those that hold an address of read-only data.
  SmallVector<MCRegister> ReadOnly;
  DenseMap<const ElfObject::Symbol *, bool> Callees;
};
} // namespace

bool WorkCounter::isStack(InstructionRole::Register Which) const {
  return Which == InstructionRole::StackPointer ||
         (MovesAreFree && Which == InstructionRole::FramePointer);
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
    for (SmallVector<MCRegister> *Set : {&Constants, &ReadOnly})
      erase_if(*Set, [&](MCRegister Known) {
        return Code.registers().regsOverlap(Known, Defined.getReg());
      });
    if (Constant)
      Constants.push_back(Defined.getReg());
    if (Constant && !I.Traits->mayLoad() && namesReadOnlyData(I))
      ReadOnly.push_back(Defined.getReg());
  }
}

bool WorkCounter::namesReadOnlyData(const Instruction &I) const {
  return I.Target && !Code.sectionOf(*I.Target).has(ELF::SHF_WRITE);
}

/// AArch64's load of a pair cannot name its data, and goes through a register.
bool WorkCounter::loadsReadOnlyData(const Instruction &I,
                                    const InstructionRole &Role) const {
  ArrayRef<MCOperand> Operands = I.Decoded.getOperands();
  return namesReadOnlyData(I) ||
         (Role.FirstOfAddress < Operands.size() && !Role.Advances &&
          all_of(
              Operands.drop_front(Role.FirstOfAddress),
              [&](const MCOperand &Part) {
                return !Part.isReg() || is_contained(ReadOnly, Part.getReg());
              }));
}

bool WorkCounter::isConstantMove(const Instruction &I,
                                 const InstructionRole &Role) const {
  if (Role.Kind == InstructionRole::TakesAddress)
    return Role.Base == InstructionRole::ProgramCounter || isStack(Role.Base);
  if (Role.Kind != InstructionRole::Moves &&
      Role.Kind != InstructionRole::Converts)
    return Role.Kind == InstructionRole::MakesConstant;
  if (I.Traits->mayStore())
    return isStack(Role.Base) && isConstant(Role.Source);
  if (I.Traits->mayLoad())
    return I.ViaGOT || loadsReadOnlyData(I, Role);
  return isConstant(Role.Source);
}

bool WorkCounter::isWork(const Instruction &I) {
  constexpr unsigned MaxDepth = 4;
  if (!I.Traits)
    return true;
  if (I.Callee && Depth < MaxDepth) {
    auto [Known, IsNew] = Callees.try_emplace(I.Callee->Symbol);
    if (IsNew)
      Known->second = WorkCounter(Code, Depth + 1).count(*I.Callee) > 0;
    return Known->second;
  }
  InstructionRole Role =
      targetFamily().roleOf(I.Decoded, I.Opcode, *I.Traits, Code.registers());
  bool Bookkeeping =
      Role.Kind == InstructionRole::Bookkeeping || isStack(Role.Written);
  bool Constant = isConstantMove(I, Role);
  define(I, Constant);
  bool Shuffles =
      MovesAreFree && Role.Kind == InstructionRole::Moves &&
      ((!I.Traits->mayStore() && !I.Traits->mayLoad()) || isStack(Role.Base));
  return !Bookkeeping && !Constant && !Shuffles;
}

/// Padding leads to the target of a jump, or ends the function.
unsigned WorkCounter::countOwnNops(ArrayRef<Instruction> Body) const {
  DenseSet<uint64_t> Targets;
  for (const Instruction &I : Body)
    if (I.JumpsTo)
      Targets.insert(*I.JumpsTo);
  unsigned Own = 0;
  bool Pads = true;
  for (const Instruction &I : reverse(Body)) {
    bool IsNop = I.Traits &&
                 targetFamily()
                     .roleOf(I.Decoded, I.Opcode, *I.Traits, Code.registers())
                     .PadsOrWorks;
    Own += IsNop && !Pads;
    Pads = (IsNop && Pads) || Targets.contains(I.Offset);
  }
  return Own;
}

unsigned WorkCounter::count(Definition Function) {
  std::vector<Instruction> Body = Code.decode(Function);
  MovesAreFree = Depth || count_if(Body, [](const Instruction &I) {
                            return I.Traits && I.Traits->isCall();
                          }) >= FewCopies;
  return countOwnNops(Body) +
         count_if(Body, [&](const Instruction &I) { return isWork(I); });
}

unsigned WorkCounter::countInLoop(ArrayRef<Instruction> Loop) {
  MovesAreFree = true;
  return countOwnNops(Loop) + count_if(Loop, [&](const Instruction &I) {
           // To LLVM, a subtraction is a comparison too.
           bool Steers = I.Traits && !I.Traits->mayLoad() &&
                         ((I.Traits->isCompare() &&
                           (!I.Traits->getNumDefs() ||
                            targetFamily().roleOf(
                                I.Decoded.getOperand(0).getReg(),
                                Code.registers()) == InstructionRole::Zero)) ||
                          (I.Traits->isBranch() && I.JumpsTo));
           return !Steers && isWork(I);
         });
}

/// The other instructions on the ways from \p From back to itself.
static std::vector<Instruction> loopThrough(ArrayRef<Instruction> Body,
                                            const Instruction &From) {
  std::multimap<uint64_t, uint64_t> Next, Previous;
  auto Link = [&](uint64_t A, uint64_t B) {
    Next.emplace(A, B);
    Previous.emplace(B, A);
  };
  for (const Instruction &I : Body) {
    if (I.JumpsTo && !I.Callee)
      Link(I.Offset, *I.JumpsTo);
    if (!I.Traits || !I.Traits->isBarrier())
      Link(I.Offset, I.Offset + I.Size);
  }
  auto Reach = [&](const auto &Edges) {
    SetVector<uint64_t> Found;
    Found.insert(From.Offset);
    for (size_t I = 0; I < Found.size(); ++I)
      Found.insert_range(
          make_second_range(make_range(Edges.equal_range(Found[I]))));
    return Found;
  };
  SetVector<uint64_t> After = Reach(Next), Before = Reach(Previous);
  std::vector<Instruction> Loop;
  copy_if(Body, std::back_inserter(Loop), [&](const Instruction &I) {
    return &I != &From && After.contains(I.Offset) && Before.contains(I.Offset);
  });
  return Loop;
}

bool MachineCode::loopOnlyCounts(const CodeRef &Function,
                                 StringRef Pacer) const {
  constexpr unsigned MaxDepth = 3;
  std::optional<Definition> Current = Code->find(Function);
  for (unsigned Depth = 0; Current && Depth < MaxDepth; ++Depth) {
    std::vector<Instruction> Body = Code->decode(*Current);
    SmallVector<Definition> Callees;
    SmallVector<unsigned> Work;
    for (const Instruction &I : Body)
      if (I.Named && I.Named->Name == Pacer) {
        if (std::vector<Instruction> Loop = loopThrough(Body, I); !Loop.empty())
          Work.push_back(WorkCounter(*Code, 0).countInLoop(Loop));
      } else if (I.Callee) {
        Callees.push_back(*I.Callee);
      }
    if (!Work.empty())
      return std::ranges::max(Work) <= 1;
    Current =
        Callees.size() == 1 ? std::optional(Callees.front()) : std::nullopt;
  }
  return false;
}

bool MachineCode::copiesDoWork(const CodeRef &Few, const CodeRef &Many,
                               unsigned Inputs) const {
  std::optional<Definition> Fewer = Code->find(Few), More = Code->find(Many);
  if (!Fewer || !More)
    return true;
  // One instruction a copy gives twice this; padding and a differently shaped
  // loop give less.
  constexpr unsigned Least = (ManyCopies - FewCopies) / 2;
  unsigned InFew = WorkCounter(*Code, 0).count(*Fewer),
           InMany = WorkCounter(*Code, 0).count(*More);
  InFew -= std::min(InFew, Inputs * FewCopies);
  InMany -= std::min(InMany, Inputs * ManyCopies);
  // The optimizer may inline into one loop and not the other.
  constexpr unsigned MostForLoop = 8;
  return InMany >= InFew + Least || std::max(InFew, InMany) > MostForLoop;
}

bool MachineCode::ignoresValues(const CodeRef &Function) const {
  std::optional<Definition> Found = Code->find(Function);
  if (!Found)
    return false;
  std::vector<Instruction> Body = Code->decode(*Found);
  auto IsBranch = [](const Instruction &I) {
    return !I.Traits || I.Traits->isBranch() || I.Traits->isCall();
  };
  auto Jump = find_if(Body, IsBranch);
  if (count_if(Body, IsBranch) != 1 || !Jump->JumpsTo)
    return false;
  return all_of(make_range(Body.begin(), Jump), [&](const Instruction &I) {
    InstructionRole Role = targetFamily().roleOf(I.Decoded, I.Opcode, *I.Traits,
                                                 Code->registers());
    return I.Offset < *Jump->JumpsTo ||
           (!Role.TimeVaries &&
            ((!I.Traits->mayLoad() && !I.Traits->mayStore()) || I.Named ||
             Role.Base == InstructionRole::StackPointer));
  });
}

bool MachineCode::defines(const CodeRef &Function) const {
  return Code->find(Function).has_value();
}

} // namespace jitbench
