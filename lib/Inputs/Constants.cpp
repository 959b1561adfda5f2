// Finds the constants that a function compares its made-up inputs with.

#include "Flow.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace jitbench {

using values::Kind;

/// \p V itself, or the elements of the vector or the small table that it is.
static SmallVector<Constant *> constantsIn(Value *V) {
  constexpr unsigned MaxElements = 64;
  while (isa<CastInst>(V))
    V = cast<CastInst>(V)->getOperand(0);
  if (auto *Load = dyn_cast<LoadInst>(V))
    if (auto *Table = dyn_cast<GlobalVariable>(
            getUnderlyingObject(Load->getPointerOperand()));
        Table && Table->hasInitializer())
      V = Table->getInitializer();
  if (isa<ConstantInt, ConstantFP>(V))
    return {cast<Constant>(V)};
  SmallVector<Constant *> Found;
  if (auto *Data = dyn_cast<ConstantDataSequential>(V);
      Data && Data->getNumElements() <= MaxElements)
    for (unsigned I = 0; I < Data->getNumElements(); ++I)
      Found.push_back(Data->getElementAsConstant(I));
  return Found;
}

/// What was added to an input on its way to \p V, as in "c - '0' < 10".
static uint64_t offsetIn(Value *V) {
  Value *Inner = nullptr;
  const APInt *Step = nullptr;
  if (match(V,
            m_CombineOr(m_ZExtOrSExt(m_Value(Inner)), m_Trunc(m_Value(Inner)))))
    return offsetIn(Inner);
  bool Adds = match(V, m_c_Add(m_Value(Inner), m_APInt(Step)));
  if (!Adds && !match(V, m_Sub(m_Value(Inner), m_APInt(Step))))
    return 0;
  return offsetIn(Inner) + (Adds ? *Step : -*Step).trySExtValue().value_or(0);
}

static void add(Shape &S, int64_t Value) {
  constexpr size_t MaxConstants = 128;
  if (S.Constants.size() < MaxConstants && !is_contained(S.Constants, Value))
    S.Constants.push_back(Value);
}

static void noteInteger(Value *V, const APInt &With, InputFlow &Flow,
                        Shape &Row) {
  uint64_t Value = With.sextOrTrunc(64).getZExtValue(), Offset = offsetIn(V);
  InputFlow::Sources Sources = Flow.sourcesOf(V);
  for (Shape *S : Sources) {
    if (S->is(Kind::Float))
      continue;
    add(*S, Value - Offset);
    if (Offset)
      add(*S, -Offset);
  }
  // A counter gets that far only if a length lets it.
  if (Sources.empty())
    Row.visit([&](Shape &S) {
      if (S.Role == Shape::Length || S.Walked)
        add(S, Value);
    });
}

static void noteComparison(Value *V, Value *With, InputFlow &Flow, Shape &Row) {
  for (Constant *Each : constantsIn(With))
    if (auto *Integer = dyn_cast<ConstantInt>(Each)) {
      noteInteger(V, Integer->getValue(), Flow, Row);
    } else if (auto *Real = dyn_cast<ConstantFP>(Each)) {
      APFloat Value = Real->getValue();
      bool Inexact = false;
      Value.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven,
                    &Inexact);
      for (Shape *S : Flow.sourcesOf(V))
        if (S->is(Kind::Float) && Value.isFinite())
          add(*S, Value.bitcastToAPInt().getSExtValue());
    }
}

void findConstants(Function &Call, InputFlow &Flow, Shape &Row) {
  for (Instruction &I : instructions(Call))
    if (isa<CmpInst, MinMaxIntrinsic>(I) ||
        match(&I, m_CombineOr(m_FMinNum(m_Value(), m_Value()),
                              m_FMaxNum(m_Value(), m_Value())))) {
      noteComparison(I.getOperand(0), I.getOperand(1), Flow, Row);
      noteComparison(I.getOperand(1), I.getOperand(0), Flow, Row);
    } else if (auto *Cases = dyn_cast<SwitchInst>(&I)) {
      for (const auto &Case : Cases->cases())
        noteComparison(Cases->getCondition(), Case.getCaseValue(), Flow, Row);
    }
}

} // namespace jitbench
