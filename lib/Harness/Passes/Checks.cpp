// Makes code report undefined behaviour before it happens, so that an input on
// which two sides differ can be told from one that neither was written for.

#include "Transforms.h"
#include "jitbench/ABI/Values.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

using values::Undefined;

namespace {
/// Its conditions are inserted before the instruction.
struct Checker {
  explicit Checker(Instruction &I) : I(I), B(&I) {}

  void reportIf(Value *Condition, Undefined What = Undefined::Behaviour);
  void checkOverflow(Intrinsic::ID Signed, Intrinsic::ID Unsigned);
  void checkArithmetic();
  void checkConversion();
  void checkIndices(GetElementPtrInst &Address);
  void checkIntrinsic(IntrinsicInst &Call);
  void checkFinite();
  void run();

  Instruction &I;
  IRBuilder<> B;
};
} // namespace

void Checker::reportIf(Value *Condition, Undefined What) {
  if (Condition->getType()->isVectorTy())
    Condition = B.CreateOrReduce(Condition);
  Instruction &Next = *B.GetInsertPoint();
  B.SetInsertPoint(SplitBlockAndInsertIfThen(Condition, &Next, false));
  B.CreateCall(I.getModule()->getOrInsertFunction(
                   values::UndefinedHandler, B.getVoidTy(), B.getInt32Ty()),
               B.getInt32(static_cast<uint32_t>(What)));
  B.SetInsertPoint(&Next);
}

void Checker::checkOverflow(Intrinsic::ID Signed, Intrinsic::ID Unsigned) {
  for (auto [Promised, Which] : {std::pair(I.hasNoSignedWrap(), Signed),
                                 {I.hasNoUnsignedWrap(), Unsigned}})
    if (Promised)
      reportIf(B.CreateExtractValue(
          B.CreateBinaryIntrinsic(Which, I.getOperand(0), I.getOperand(1)), 1));
}

void Checker::checkArithmetic() {
  using namespace Intrinsic;
  Value *Left = I.getOperand(0), *Right = I.getOperand(1);
  Type *T = I.getType();
  unsigned Bits = T->getScalarSizeInBits(), Code = I.getOpcode();
  if (Code == Instruction::Add)
    checkOverflow(sadd_with_overflow, uadd_with_overflow);
  else if (Code == Instruction::Sub)
    checkOverflow(ssub_with_overflow, usub_with_overflow);
  else if (Code == Instruction::Mul)
    checkOverflow(smul_with_overflow, umul_with_overflow);
  else if (I.isShift())
    reportIf(B.CreateICmpUGE(Right, ConstantInt::get(T, Bits)));
  else if (I.isIntDivRem())
    reportIf(B.CreateIsNull(Right));
  else if (Code == Instruction::Or &&
           cast<PossiblyDisjointInst>(I).isDisjoint())
    reportIf(B.CreateIsNotNull(B.CreateAnd(Left, Right)));

  if (Code == Instruction::SDiv || Code == Instruction::SRem)
    reportIf(B.CreateAnd(
        B.CreateICmpEQ(Left,
                       ConstantInt::get(T, APInt::getSignedMinValue(Bits))),
        B.CreateICmpEQ(Right, Constant::getAllOnesValue(T))));
  if (Code == Instruction::Shl && I.hasNoSignedWrap())
    reportIf(
        B.CreateICmpNE(B.CreateAShr(B.CreateShl(Left, Right), Right), Left));
  if (Code == Instruction::Shl && I.hasNoUnsignedWrap())
    reportIf(
        B.CreateICmpNE(B.CreateLShr(B.CreateShl(Left, Right), Right), Left));
  if (isa<PossiblyExactOperator>(I) && I.isExact()) {
    Value *Part =
        B.CreateBinOp(cast<BinaryOperator>(I).getOpcode(), Left, Right);
    reportIf(B.CreateICmpNE(I.isShift() ? B.CreateShl(Part, Right)
                                        : B.CreateMul(Part, Right),
                            Left));
  }
}

void Checker::checkConversion() {
  Value *From = I.getOperand(0);
  bool Signed = isa<FPToSIInst>(I);
  double End = std::ldexp(1, int(I.getType()->getScalarSizeInBits() - Signed));
  auto Limit = [&](double Value) {
    return ConstantFP::get(From->getType(), Value);
  };
  reportIf(B.CreateOr(B.CreateFCmpUGE(From, Limit(End)),
                      Signed ? B.CreateFCmpULT(From, Limit(-End))
                             : B.CreateFCmpULE(From, Limit(-1))));
}

void Checker::checkIndices(GetElementPtrInst &Address) {
  bool IsAccessed = any_of(Address.users(), [&](User *U) {
    return getLoadStorePointerOperand(U) == &Address;
  });
  Type *Outer = nullptr;
  for (auto Step = gep_type_begin(Address); Step != gep_type_end(Address);
       Outer = Step.getIndexedType(), ++Step)
    // An array of one element may stand for one of any length.
    if (auto *Array = dyn_cast_or_null<ArrayType>(Outer);
        Array && Array->getNumElements() > 1 &&
        Step.getOperand()->getType()->isIntegerTy(64))
      reportIf(B.CreateICmpUGT(
          Step.getOperand(), B.getInt64(Array->getNumElements() - IsAccessed)));
}

void Checker::checkIntrinsic(IntrinsicInst &Call) {
  Intrinsic::ID Which = Call.getIntrinsicID();
  if (Which == Intrinsic::assume)
    reportIf(B.CreateNot(Call.getArgOperand(0)), Undefined::Assumption);
  if (!is_contained({Intrinsic::ctlz, Intrinsic::cttz, Intrinsic::abs},
                    Which) ||
      !cast<Constant>(Call.getArgOperand(1))->isOneValue())
    return;
  unsigned Bits = I.getType()->getScalarSizeInBits();
  reportIf(B.CreateICmpEQ(
      Call.getArgOperand(0),
      ConstantInt::get(I.getType(), Which == Intrinsic::abs
                                        ? APInt::getSignedMinValue(Bits)
                                        : APInt::getZero(Bits))));
}

/// What -ffast-math assumes.
void Checker::checkFinite() {
  FPClassTest Excluded =
      (I.hasNoNaNs() ? fcNan : fcNone) | (I.hasNoInfs() ? fcInf : fcNone);
  if (!Excluded || !I.getType()->isFPOrFPVectorTy() || I.isTerminator() ||
      isa<PHINode>(I))
    return;
  B.SetInsertPoint(I.getNextNode());
  reportIf(B.createIsFPClass(&I, Excluded), Undefined::Assumption);
}

void Checker::run() {
  if (isa<UnreachableInst>(I))
    reportIf(B.getTrue(), Undefined::Assumption);
  else if (isa<BinaryOperator>(I) && I.getType()->isIntOrIntVectorTy())
    checkArithmetic();
  else if (isa<FPToSIInst, FPToUIInst>(I))
    checkConversion();
  else if (auto *Address = dyn_cast<GetElementPtrInst>(&I))
    checkIndices(*Address);
  else if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    checkIntrinsic(*Call);
  if (isa<FPMathOperator>(I))
    checkFinite();
  I.dropPoisonGeneratingFlags();
}

bool addChecks(Module &M) {
  for (Function &F : M)
    if (!F.hasFnAttribute(Attribute::Naked))
      for (Instruction *I : to_vector(make_pointer_range(instructions(F))))
        Checker(*I).run();
  return true;
}

} // namespace jitbench
