// Narrows made-up numbers to those for which a function is defined.

#include "Flow.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace jitbench {

using values::Kind;

namespace {
class Narrower {
public:
  explicit Narrower(InputFlow &Flow) : Flow(Flow) {}
  void visit(Instruction &I);

private:
  InputFlow::Sources integersIn(Value *V);
  bool require(Value *V, function_ref<bool()> Holds);
  void settleFor(Value *V, int64_t Low, int64_t High);
  void bound(Value *V);
  void assume(Value *Condition, bool Truth);
  void visitArithmetic(BinaryOperator &I);
  void visitIndex(GetElementPtrInst &I);
  void visitCall(CallBase &I);

  InputFlow &Flow;
  /// Bounds the time that a large function takes.
  unsigned SearchesLeft = 200;
};
} // namespace

/// Lengths are for the loops to decide.
InputFlow::Sources Narrower::integersIn(Value *V) {
  InputFlow::Sources Found = Flow.sourcesOf(V);
  Found.remove_if([](Shape *S) {
    return !S->is(Kind::Integer) || S->Role == Shape::Length;
  });
  return Found;
}

/// Looks for the widest ranges of \p V's sources in which \p Holds does.
bool Narrower::require(Value *V, function_ref<bool()> Holds) {
  InputFlow::Sources Sources = integersIn(V);
  if (Sources.empty() || Holds())
    return true;
  if (!SearchesLeft)
    return false;
  --SearchesLeft;
  auto Saved = map_to_vector<2>(Sources, [](Shape *S) { return S->Form; });
  for (int64_t Limit = int64_t(1) << 62; Limit > 1; Limit /= 2)
    for (int64_t Low : {1 - Limit, int64_t(0), int64_t(1)}) {
      for (Shape *S : Sources)
        S->narrow(Low, Limit - 1);
      if (Holds())
        return true;
      for (auto [S, Form] : zip(Sources, Saved))
        S->Form = Form;
    }
  return false;
}

void Narrower::settleFor(Value *V, int64_t Low, int64_t High) {
  for (Shape *S : integersIn(V))
    S->narrow(Low, High);
}

void Narrower::bound(Value *V) {
  for (Shape *S : integersIn(V))
    S->Bounded = true;
}

void Narrower::assume(Value *Condition, bool Truth) {
  using namespace PatternMatch;
  Value *A = nullptr, *B = nullptr;
  if (match(Condition, m_Not(m_Value(A))))
    return assume(A, !Truth);
  if (Truth ? match(Condition, m_LogicalAnd(m_Value(A), m_Value(B)))
            : match(Condition, m_LogicalOr(m_Value(A), m_Value(B)))) {
    assume(A, Truth);
    return assume(B, Truth);
  }
  CmpPredicate How;
  const APInt *Limit = nullptr;
  if (!match(Condition,
             m_c_ICmp(How, m_ZExtOrSExtOrSelf(m_Value(A)), m_APInt(Limit))) ||
      !isa<LoadInst>(A) || Limit->getBitWidth() > 64)
    return;
  CmpInst::Predicate Holds =
      Truth ? CmpInst::Predicate(How) : CmpInst::getInversePredicate(How);
  ConstantRange Valid = ConstantRange::makeExactICmpRegion(Holds, *Limit);
  for (Shape *S : Flow.sourcesOf(A))
    if (S->Signed && !Valid.isSignWrappedSet())
      S->narrow(Valid.getSignedMin().getSExtValue(),
                Valid.getSignedMax().getSExtValue());
    else if (!Valid.isWrappedSet())
      S->narrow(Valid.getUnsignedMin().getLimitedValue(INT64_MAX),
                Valid.getUnsignedMax().getLimitedValue(INT64_MAX));
}

static bool mayWrap(const BinaryOperator &I, const ConstantRange &A,
                    const ConstantRange &B) {
  auto Exceeds = [&](unsigned Way) {
    return !ConstantRange::makeGuaranteedNoWrapRegion(I.getOpcode(), B, Way)
                .contains(A);
  };
  return (I.hasNoSignedWrap() &&
          Exceeds(OverflowingBinaryOperator::NoSignedWrap)) ||
         (I.hasNoUnsignedWrap() &&
          Exceeds(OverflowingBinaryOperator::NoUnsignedWrap));
}

void Narrower::visitArithmetic(BinaryOperator &I) {
  Value *Left = I.getOperand(0), *Right = I.getOperand(1);
  unsigned Bits = I.getType()->getScalarSizeInBits();
  if (I.isShift())
    bound(Right);
  if (I.isShift() && !require(Right, [&] {
        return Flow.rangeOf(Right).getUnsignedMax().ult(Bits);
      }))
    settleFor(Right, 1, Bits - 1);
  if (I.isIntDivRem()) {
    if (!require(Right, [&] {
          return !Flow.rangeOf(Right).contains(APInt::getZero(Bits));
        }))
      settleFor(Right, 1, INT64_MAX);
    // A divisor as wide as the dividend would make most quotients zero.
    settleFor(Right, INT64_MIN, Bits < 16 ? 15 : ModestMagnitude);
  }
  if (isa<OverflowingBinaryOperator>(I) &&
      (I.hasNoSignedWrap() || I.hasNoUnsignedWrap()) && !require(&I, [&] {
        return !mayWrap(I, Flow.rangeOf(Left), Flow.rangeOf(Right));
      }))
    settleFor(&I, I.hasNoUnsignedWrap() ? 0 : -ModestMagnitude,
              ModestMagnitude);
}

void Narrower::visitIndex(GetElementPtrInst &I) {
  const DataLayout &Layout = I.getDataLayout();
  for (auto Step = gep_type_begin(I); Step != gep_type_end(I); ++Step) {
    Value *Index = Step.getOperand();
    if (!Step.isSequential() || integersIn(Index).empty())
      continue;
    // The array's own bound, or else what is left of a known object.
    uint64_t Count = 0, Bytes = 0,
             Each = Step.getSequentialElementStride(Layout);
    if (Step != gep_type_begin(I)) {
      SmallVector<Value *> Outer(I.idx_begin(),
                                 I.idx_begin() +
                                     std::distance(gep_type_begin(I), Step));
      if (auto *Array = dyn_cast<ArrayType>(GetElementPtrInst::getIndexedType(
              I.getSourceElementType(), Outer)))
        Count = Array->getNumElements();
    }
    if (!Count && Each &&
        getObjectSize(I.getPointerOperand(), Bytes, Layout, nullptr))
      Count = Bytes / Each;

    // A made-up buffer grows to hold an index that the code itself bounds.
    constexpr uint64_t Bounded = 1 << 16;
    auto Fits = [&] {
      return Flow.rangeOf(Index).getUnsignedMax().ult(Count ? Count : Bounded);
    };
    if (Fits())
      continue;
    bound(Index);
    if (Count && require(Index, Fits))
      continue;
    settleFor(Index, 0, Count ? Count - 1 : INT64_MAX);
    for (Shape *S : integersIn(Index))
      S->Role = Shape::Index;
  }
}

void Narrower::visitCall(CallBase &I) {
  Intrinsic::ID Which = I.getIntrinsicID();
  if (is_contained({Intrinsic::ctlz, Intrinsic::cttz}, Which) &&
      cast<Constant>(I.getArgOperand(1))->isOneValue() &&
      I.getType()->getScalarSizeInBits() < 32)
    settleFor(I.getArgOperand(0), 1, INT64_MAX);
  if (Which == Intrinsic::assume)
    assume(I.getArgOperand(0), true);
  if (Which != Intrinsic::not_intrinsic || !I.getCalledFunction())
    return;
  // What is not seen may take a number for a size, and add up a buffer.
  for (Value *Argument : I.args()) {
    std::optional<InputPlace> Place = Argument->getType()->isPointerTy()
                                          ? Flow.placeOf(Argument)
                                          : std::nullopt;
    if (!Argument->getType()->isPointerTy()) {
      settleFor(Argument, 1, ModestMagnitude);
      bound(Argument);
    } else if (Place && !I.getCalledFunction()->isDeclaration()) {
      Place->Buffer->Parts[0].visit([](Shape &Part) {
        if (Part.Form.Bits > 16 && Part.Signed)
          Part.narrow(-ModestMagnitude, ModestMagnitude);
      });
    }
  }
}

void Narrower::visit(Instruction &I) {
  using namespace PatternMatch;
  if (auto *Binary = dyn_cast<BinaryOperator>(&I);
      Binary && I.getType()->isIntOrIntVectorTy()) {
    visitArithmetic(*Binary);
  } else if (auto *Address = dyn_cast<GetElementPtrInst>(&I)) {
    visitIndex(*Address);
  } else if (auto *Call = dyn_cast<CallBase>(&I)) {
    visitCall(*Call);
  } else if (isa<ExtractElementInst, InsertElementInst>(I)) {
    Value *Lane = I.getOperand(I.getNumOperands() - 1);
    bound(Lane);
    if (auto *Vector = dyn_cast<FixedVectorType>(I.getOperand(0)->getType()))
      settleFor(Lane, 0, Vector->getNumElements() - 1);
  } else if (auto *Cases = dyn_cast<SwitchInst>(&I);
             Cases && Cases->getNumCases() &&
             isa<LoadInst>(Cases->getCondition())) {
    auto [Low, High] =
        std::ranges::minmax(map_to_vector(Cases->cases(), [](auto &Case) {
          return Case.getCaseValue()->getValue().trySExtValue().value_or(0);
        }));
    settleFor(Cases->getCondition(), Low, High);
  } else if (isa<FCmpInst>(I) && match(I.getOperand(1), m_AnyZeroFP()) &&
             isa<LoadInst>(I.getOperand(0))) {
    // Code that asks for a number's sign expects both.
    for (Shape *S : Flow.sourcesOf(I.getOperand(0)))
      if (S->is(Kind::Float) && !S->Fixed && !cast<FCmpInst>(I).isEquality())
        S->Form.Least = -S->Form.Most;
  }
}

void narrowRanges(Function &Call, InputFlow &Flow) {
  Narrower N(Flow);
  for (Instruction &I : instructions(Call))
    N.visit(I);
}

} // namespace jitbench
