// Finds the made-up data on which a function's course depends.

#include "Flow.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace jitbench {

using values::Kind;

/// What \p V is computed from, short of memory.
static SetVector<Instruction *> stepsTo(Value *V) {
  constexpr size_t MaxSteps = 64;
  SetVector<Instruction *> Steps;
  if (auto *Last = dyn_cast<Instruction>(V))
    Steps.insert(Last);
  for (size_t I = 0; I < std::min(Steps.size(), MaxSteps); ++I)
    for (Value *Operand : Steps[I]->operand_values())
      if (isa<Instruction>(Operand) && !isa<LoadInst, CmpInst>(Steps[I]))
        Steps.insert(cast<Instruction>(Operand));
  return Steps;
}

namespace {
struct SteeringFinder {
  bool readsMiddle(LoadInst &Load) const;
  void visitComparison(CmpInst &Comparison);
  void visitCall(CallBase &Call);
  void run();

  Function &Whole;
  InputFlow &Flow;
  LoopInfo &Loops;
  ScalarEvolution &Evolution;
  SmallPtrSet<Shape *, 4> Written;
  /// A recursive function has been inlined only once.
  bool Recurses = false;
};
} // namespace

static void markBisected(Shape &Number) {
  if (Number.is(Kind::Integer) || Number.is(Kind::Float))
    Number.Bisected = Number.Form.Sorted = true;
}

/// Whether its address comes from halving a range that the code narrows.
bool SteeringFinder::readsMiddle(LoadInst &Load) const {
  std::optional<InputPlace> Place = Flow.placeOf(Load.getPointerOperand());
  if (!Place || Written.contains(Place->Buffer))
    return false;
  const Loop *Around = Loops.getLoopFor(Load.getParent());
  return any_of(stepsTo(Load.getPointerOperand()), [&](Instruction *Step) {
    Value *Range = nullptr;
    if (!match(Step, m_CombineOr(m_Shr(m_Value(Range), m_One()),
                                 m_IDiv(m_Value(Range), m_SpecificInt(2)))))
      return false;
    return Around
               ? !Around->isLoopInvariant(Range) &&
                     !isa<SCEVAddRecExpr>(Evolution.getSCEV(Range)) &&
                     any_of(stepsTo(Range),
                            [&](Instruction *From) {
                              return isa<PHINode>(From) &&
                                     From->getParent() == Around->getHeader() &&
                                     Evolution.isSCEVable(From->getType()) &&
                                     !isa<SCEVAddRecExpr>(
                                         Evolution.getSCEV(From));
                            })
               : Recurses;
  });
}

void SteeringFinder::visitComparison(CmpInst &Comparison) {
  for (Value *Operand : Comparison.operand_values())
    for (Instruction *Step : stepsTo(Operand))
      if (auto *Load = dyn_cast<LoadInst>(Step))
        if (auto Place = Flow.placeOf(Load->getPointerOperand());
            Place && Place->Buffer->Walked) {
          Place->Buffer->Steers = true;
          if (Comparison.isRelational() && readsMiddle(*Load))
            for (Shape *Number : Flow.readBy(*Load))
              markBisected(*Number);
        }
}

void SteeringFinder::visitCall(CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (Call.getIntrinsicID() == Intrinsic::sqrt ||
      (Callee && Callee->isDeclaration() && !Callee->isIntrinsic()))
    for (Value *Argument : Call.args())
      for (Shape *S : Flow.sourcesOf(Argument))
        S->Divided |= S->is(Kind::Float);
  if (isa<IntrinsicInst>(Call))
    return;
  for (Value *Argument : Call.args())
    if (auto Place = Argument->getType()->isPointerTy() ? Flow.placeOf(Argument)
                                                        : std::nullopt;
        Place && Place->Buffer->Walked) {
      Place->Buffer->Steers = true;
      if (Callee && Callee->getName() == "bsearch")
        markBisected(Place->Buffer->Parts[0]);
    }
}

void SteeringFinder::run() {
  for (Instruction &I : instructions(Whole))
    if (auto *Store = dyn_cast<StoreInst>(&I)) {
      if (auto Place = Flow.placeOf(Store->getPointerOperand()))
        Written.insert(Place->Buffer);
    } else if (auto *Call = dyn_cast<CallBase>(&I);
               Call && Call->getCalledFunction()) {
      Recurses |= !Call->getCalledFunction()->isDeclaration();
    }
  for (Instruction &I : instructions(Whole))
    if (auto *Comparison = dyn_cast<CmpInst>(&I)) {
      visitComparison(*Comparison);
    } else if (auto *Call = dyn_cast<CallBase>(&I)) {
      visitCall(*Call);
    } else if (auto *Cases = dyn_cast<SwitchInst>(&I)) {
      for (Instruction *Step : stepsTo(Cases->getCondition()))
        if (auto Place = isa<LoadInst>(Step) ? Flow.placeOf(Step->getOperand(0))
                                             : std::nullopt)
          Place->Buffer->Steers |= Place->Buffer->Walked;
    } else if ((I.isIntDivRem() || I.getOpcode() == Instruction::FDiv) &&
               !isa<Constant>(I.getOperand(1))) {
      for (Shape *S : Flow.sourcesOf(&I))
        S->Divided = true;
    }
}

void findSteering(Function &Call, InputFlow &Flow, LoopInfo &Loops,
                  ScalarEvolution &Evolution) {
  SteeringFinder{Call, Flow, Loops, Evolution}.run();
}

} // namespace jitbench
