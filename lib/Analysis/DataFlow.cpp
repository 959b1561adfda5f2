#include "jitbench/Analysis/DataFlow.h"
#include "Disassembly.h"
#include "jitbench/Target/Target.h"
#include "llvm/MC/MCRegisterInfo.h"

using namespace llvm;

namespace jitbench {

static void addOperations(const Instruction &I, uint64_t End,
                          const MCRegisterInfo &All,
                          std::vector<Operation> &Found) {
  const MCInstrDesc &Traits = *I.Traits;
  InstructionRole Role =
      targetFamily().roleOf(I.Decoded, I.Opcode, Traits, All);
  bool Keeps = Role.Kind == InstructionRole::Bookkeeping;
  Operation Op{.Kind = Traits.isCall()              ? Operation::Calls
                       : Traits.isReturn()          ? Operation::Returns
                       : Keeps && Traits.mayStore() ? Operation::Pushes
                       : Keeps && Traits.mayLoad()  ? Operation::Pops
                       : Role.Kind == InstructionRole::MakesConstant
                           ? Operation::MakesConstant
                       : Role.Kind == InstructionRole::Moves
                           ? Operation::Moves
                           : Operation::Computes,
               .Mixing = Role.Mixing,
               .Toggles = Role.Toggles};
  auto Add = [&](MCRegister Register, SmallVectorImpl<unsigned> &To) {
    InstructionRole::Register Which = targetFamily().roleOf(Register, All);
    if (&To == &Op.Address) {
      Op.OnStack |= Which == InstructionRole::StackPointer;
      Op.Displacement += Which == InstructionRole::ProgramCounter ? End : 0;
    }
    if (Register && Which != InstructionRole::StackPointer &&
        Which != InstructionRole::ProgramCounter &&
        Which != InstructionRole::Zero)
      To.push_back(targetFamily().numberOf(Register, All));
  };
  for (auto [Index, Operand, Info] :
       enumerate(I.Decoded.getOperands().take_front(Traits.getNumOperands()),
                 Traits.operands().take_front(I.Decoded.getNumOperands()))) {
    if (Role.Advances && !Index)
      continue;
    bool InAddress = (Info.OperandType == MCOI::OPERAND_MEMORY ||
                      Index >= Role.FirstOfAddress) &&
                     !Keeps;
    Op.Loads |= InAddress && Traits.mayLoad();
    Op.Stores |= InAddress && Traits.mayStore() && !Traits.isCall();
    if (Operand.isReg())
      Add(Operand.getReg(),
          InAddress ? Op.Address
          : Index < Traits.getNumDefs()
              ? static_cast<SmallVectorImpl<unsigned> &>(Op.Written)
              : Op.Read);
    else if (Operand.isImm() && InAddress)
      Op.Displacement += Operand.getImm();
  }
  for (MCRegister Register : Traits.implicit_uses())
    Add(Register, Op.Read);
  for (MCRegister Register : Traits.implicit_defs())
    Add(Register, Op.Written);
  Found.push_back(Op);
  if (Role.Advances && !Op.Address.empty())
    Found.push_back({.Kind = Operation::Computes,
                     .Read = {Op.Address.front()},
                     .Written = {Op.Address.front()}});
}

std::vector<Operation> MachineCode::operationsOf(ArrayRef<uint8_t> Bytes,
                                                 uint64_t Address) const {
  std::vector<Operation> Found;
  while (!Bytes.empty()) {
    Instruction I = Code->decode(Bytes);
    if (!I.Traits)
      break;
    addOperations(I, Address += I.Size, Code->registers(), Found);
    Bytes = Bytes.drop_front(I.Size);
  }
  return Found;
}

static uint64_t combine(uint64_t A, uint64_t B) {
  uint64_t Mixed = (A ^ A >> 29) * 0x9e3779b97f4a7c15 + B + 1;
  return (Mixed ^ Mixed >> 32) * 0xbf58476d1ce4e5b9;
}

DataFlow::Value &DataFlow::inRegister(unsigned Number) {
  while (Registers.size() <= Number)
    Registers.push_back({combine(Registers.size(), 0)});
  return Registers[Number];
}

/// Gives what it computes.
DataFlow::Value DataFlow::apply(const Operation &Op, uint64_t &LastAddress) {
  if (Op.Kind == Operation::MakesConstant)
    return {.Origin = &Op};
  // A move keeps a value's name.
  Value Result{Op.Kind == Operation::Moves ? 0 : combine(Op.Read.size(), 0)};
  unsigned Mixing = Op.Mixing;
  auto Take = [&](Value Input) {
    Mixing += Op.Toggles && Result.Origin && Result.Origin == Input.Origin;
    Result = {Result.Name ? combine(Result.Name, Input.Name) : Input.Name,
              std::max(Result.Mixing, Input.Mixing),
              Result.Origin ? Result.Origin : Input.Origin};
  };
  for (unsigned Register : Op.Read)
    Take(inRegister(Register));

  Value Place{combine(Op.Displacement, Op.OnStack ? Depth + 1 : 0)};
  for (unsigned Register : Op.Address)
    Place = {combine(Place.Name, inRegister(Register).Name),
             std::max(Place.Mixing, inRegister(Register).Mixing)};
  Slot &There = Memory[(Place.Name >> 32) % Memory.size()];
  if (Op.Loads) {
    uint64_t Last = std::exchange(LastAddress, Place.Name);
    bool Varies = Last && Last != Place.Name;
    if (There.Address == Place.Name && (!Varies || Op.OnStack))
      Take(There.Held);
    else
      Take({Place.Name, Varies ? InstructionRole::FullyMixed : Place.Mixing});
  }
  Result.Mixing = std::min(Result.Mixing + Mixing, InstructionRole::FullyMixed);
  Result.Origin = Result.Origin ? Result.Origin : &Op;
  // The elements of an array would soon push all else out.
  if (Op.Stores && (!LastAddress || LastAddress == Place.Name ||
                    (Op.OnStack && Op.Address.empty())))
    There = {Place.Name, Result};
  if (Op.Stores)
    LastAddress = Place.Name;
  return Result;
}

bool DataFlow::run(ArrayRef<Operation> Block,
                   MutableArrayRef<uint64_t> LastAddresses) {
  Value Result;
  for (auto [Op, LastAddress] : zip(Block, LastAddresses)) {
    Result = apply(Op, LastAddress);
    Depth += (Op.Kind == Operation::Calls) - (Op.Kind == Operation::Returns);
    // A push may only make room, so pops go by the register and the frame.
    if (Op.Kind == Operation::Pushes)
      for (unsigned Register : Op.Read)
        Saved[{Depth, Register}] = inRegister(Register);
    for (unsigned Register : Op.Written)
      inRegister(Register) =
          Op.Kind == Operation::Pops ? Saved.lookup({Depth, Register}) : Result;
  }
  return Result.Mixing == InstructionRole::FullyMixed;
}

} // namespace jitbench
