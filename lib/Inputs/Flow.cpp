#include "Flow.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include <numeric>

using namespace llvm;

namespace jitbench {

using values::Kind;

Shape shapeOf(Type *T, const DataLayout &Layout, bool Making) {
  if (!T->isSized() || T->isScalableTy())
    return {};
  uint64_t Size = Layout.getTypeAllocSize(T);
  Shape Own{{.Size = Size}};
  auto *Vector = dyn_cast<FixedVectorType>(T);
  if (unsigned Bits = T->getPrimitiveSizeInBits();
      T->isIntegerTy() ||
      (Vector && T->isIntOrIntVectorTy() && T->getScalarSizeInBits() % 8)) {
    if (Bits <= 128)
      Own = integerShape(Size, Bits, Bits > 1);
    else if (Bits == Size * 8)
      Own = arrayShape(integerShape(8, 64, true), Size / 8, Size);
  } else if (T->isFloatingPointTy() && !T->isPPC_FP128Ty()) {
    Own = floatShape(Size, APFloat::semanticsPrecision(T->getFltSemantics()));
  } else if (T->isPointerTy()) {
    Own = Making ? pointerShape({})
                 : Shape{{.What = Kind::Address, .Size = Size}};
    Own.Form.Writable = true;
  } else if (Vector || T->isArrayTy()) {
    Own = arrayShape(
        shapeOf(T->getContainedType(0), Layout, Making),
        Vector ? Vector->getNumElements() : T->getArrayNumElements(), Size);
  } else if (auto *Struct = dyn_cast<StructType>(T)) {
    Own.Form.What = Kind::Record;
    for (auto [Index, Member] : enumerate(Struct->elements())) {
      Shape &Part = Own.Parts.emplace_back(shapeOf(Member, Layout, Making));
      Part.Name = std::to_string(Index);
      Part.Form.Offset =
          Layout.getStructLayout(Struct)->getElementOffset(Index);
    }
  }
  if (!Own.hasBuffer())
    Own.Form.Align = Layout.getABITypeAlign(T).value();
  raw_string_ostream(Own.Type) << *T;
  return Own;
}

InputFlow::InputFlow(Argument &Slot, Shape &Row)
    : Slot(Slot), Row(Row), Layout(Slot.getParent()->getDataLayout()) {}

/// The scalars, pointers and classes of \p S that overlap these bytes.
static void collect(Shape &S, int64_t Begin, int64_t End,
                    InputFlow::Sources &Found) {
  int64_t Size = S.Form.Size;
  if (End <= 0 || Begin >= Size)
    return;
  if (S.is(Kind::Record)) {
    for (Shape &Part : S.Parts)
      collect(Part, Begin - Part.Form.Offset, End - Part.Form.Offset, Found);
  } else if (int64_t Each = S.is(Kind::Array) ? S.Parts[0].Form.Size : 0) {
    int64_t Within = std::max<int64_t>(Begin, 0) % Each;
    collect(S.Parts[0], Within, Within + End - Begin, Found);
  } else {
    Found.insert(&S);
  }
}

InputFlow::Sources InputFlow::readBy(LoadInst &Load) {
  Sources Found;
  std::optional<InputPlace> From = placeOf(Load.getPointerOperand());
  int64_t Each = From ? From->Buffer->Parts[0].Form.Size : 0;
  if (!Each || Load.getType()->isScalableTy())
    return Found;
  int64_t Within = (From->Offset % Each + Each) % Each;
  collect(From->Buffer->Parts[0], Within,
          Within + Layout.getTypeStoreSize(Load.getType()), Found);
  return Found;
}

std::optional<InputPlace> InputFlow::placeOf(Value *Address) {
  if (Address == &Slot)
    return InputPlace{&Row};
  if (auto Known = Places.find(Address); Known != Places.end())
    return Known->second;
  if (!Visiting.insert(Address).second)
    return std::nullopt;

  std::optional<InputPlace> Found;
  if (auto *Step = dyn_cast<GEPOperator>(Address)) {
    SmallMapVector<Value *, APInt, 4> Variable;
    APInt Constant(64, 0);
    if ((Found = placeOf(Step->getPointerOperand())) &&
        Step->collectOffset(Layout, 64, Variable, Constant)) {
      Found->Offset += Constant.getSExtValue();
      for (const APInt &Scale : make_second_range(Variable))
        Found->Stride = std::gcd(Found->Stride, Scale.abs().getZExtValue());
    }
  } else if (isa<PHINode, SelectInst, FreezeInst, AddrSpaceCastInst>(Address)) {
    for (Value *Way : cast<User>(Address)->operands())
      if (!Found && Way->getType()->isPointerTy())
        Found = placeOf(Way);
    // A pointer that a loop moves on.
    for (Value *Way : cast<User>(Address)->operands())
      if (APInt Moved(64, 0); Found && isa<PHINode>(Address) &&
                              Way->stripAndAccumulateConstantOffsets(
                                  Layout, Moved, true) == Address)
        Found->Stride = std::gcd(Found->Stride, Moved.abs().getZExtValue());
  } else if (auto *Load = dyn_cast<LoadInst>(Address)) {
    for (Shape *Read : readBy(*Load))
      if (Read->hasBuffer())
        Found = {Read};
      else if (Read->is(Kind::Link))
        Found = {placeOf(Load->getPointerOperand())->Buffer};
  }
  Visiting.erase(Address);
  // What was found in the middle of a cycle may not be all.
  if (Found || Visiting.empty())
    Places[Address] = Found;
  return Found;
}

InputFlow::Sources InputFlow::sourcesOf(Value *V) {
  constexpr size_t MaxValues = 256;
  Sources Found;
  SetVector<Value *> Reached;
  Reached.insert(V);
  for (size_t I = 0; I < std::min(Reached.size(), MaxValues); ++I)
    if (auto *Load = dyn_cast<LoadInst>(Reached[I]))
      Found.insert_range(readBy(*Load));
    else if (auto *Choice = dyn_cast<SelectInst>(Reached[I]))
      Reached.insert_range(drop_begin(Choice->operand_values()));
    else if (auto *Step = dyn_cast<Instruction>(Reached[I]);
             Step && !isa<CmpInst>(Step))
      Reached.insert_range(Step->operand_values());
  return Found;
}

ConstantRange InputFlow::rangeOf(Value *V, unsigned Depth) {
  constexpr unsigned MaxDepth = 10;
  unsigned Bits = V->getType()->getScalarSizeInBits();
  ConstantRange Any = ConstantRange::getFull(Bits);
  if (auto *Known = dyn_cast<Constant>(V))
    return Known->toConstantRange();
  auto *I = dyn_cast<Instruction>(V);
  if (!I || Depth == MaxDepth)
    return Any;
  auto Operand = [&](unsigned Number) {
    return rangeOf(I->getOperand(Number), Depth + 1);
  };

  if (auto *Load = dyn_cast<LoadInst>(I)) {
    Sources Read = readBy(*Load);
    if (Read.size() != 1 || !Read[0]->is(Kind::Integer) ||
        Read[0]->Form.Bits != Bits ||
        (Read[0]->Form.Low == INT64_MIN && Read[0]->Form.High == INT64_MAX))
      return Any;
    auto Wide = [&](int64_t Value) {
      return APInt(64, Value, true).sextOrTrunc(Bits);
    };
    return ConstantRange::getNonEmpty(Wide(Read[0]->Form.Low),
                                      Wide(Read[0]->Form.High) + 1);
  }
  if (auto *Binary = dyn_cast<BinaryOperator>(I))
    return Operand(0).binaryOp(Binary->getOpcode(), Operand(1));
  if (isa<ZExtInst, SExtInst, TruncInst>(I))
    return Operand(0).castOp(cast<CastInst>(I)->getOpcode(), Bits);
  if (isa<SelectInst>(I))
    return Operand(1).unionWith(Operand(2));
  if (isa<FreezeInst, ExtractElementInst>(I) ||
      (isa<PHINode>(I) && I->getNumOperands() == 1))
    return Operand(0);
  if (auto *Extreme = dyn_cast<MinMaxIntrinsic>(I))
    return ConstantRange::intrinsic(Extreme->getIntrinsicID(),
                                    {Operand(0), Operand(1)});
  return Any;
}

} // namespace jitbench
