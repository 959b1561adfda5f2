#include "Flow.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include <map>

using namespace llvm;

namespace jitbench {

using values::Kind;

/// A copy in which one function shows all that the call does.
static Function &inlinedCopy(Function &Call) {
  constexpr unsigned MaxInstructions = 8000, MaxRounds = 24;
  ValueToValueMapTy Mapping;
  Function &Copy = *CloneFunction(&Call, Mapping);
  SmallPtrSet<Function *, 16> Recursive;
  unsigned Size = 0, Before = 1;
  for (unsigned Round = 0;
       Round < MaxRounds && std::exchange(Before, Size) != Size; ++Round) {
    SmallVector<CallBase *> Sites;
    for (Instruction &I : instructions(Copy))
      if (auto *Site = dyn_cast<CallBase>(&I);
          Site && Site->getCalledFunction())
        Sites.push_back(Site);
    for (CallBase *Site : Sites) {
      Function *Callee = Site->getCalledFunction();
      InlineFunctionInfo Info;
      if (Callee->isDeclaration() || Recursive.contains(Callee) ||
          Size > MaxInstructions || !InlineFunction(*Site, Info).isSuccess())
        continue;
      Size += Callee->getInstructionCount();
      if (any_of(Callee->users(), [&](User *U) {
            return isa<CallBase>(U) &&
                   cast<CallBase>(U)->getFunction() == Callee;
          }))
        Recursive.insert(Callee);
    }
  }
  return Copy;
}

/// AArch64 passes a small class, such as a view, as an array of integers. Its
/// members have to be loaded as what they are.
static void loadMembersAsTheirTypes(Function &Copy) {
  for (Instruction &I : make_early_inc_range(instructions(Copy))) {
    auto *Member = dyn_cast<ExtractValueInst>(&I);
    auto *Whole = Member || isa<IntToPtrInst>(I)
                      ? dyn_cast<LoadInst>(I.getOperand(0))
                      : nullptr;
    if (!Whole || (Member && !Whole->getType()->isArrayTy()) ||
        (Member ? Member->getNumIndices() > 1
                : !Whole->getType()->isIntegerTy(64)))
      continue;
    IRBuilder<> B(Whole);
    Value *Address = Whole->getPointerOperand();
    if (Member)
      Address = B.CreateConstGEP2_64(Whole->getType(), Address, 0,
                                     Member->getIndices().front());
    I.replaceAllUsesWith(B.CreateLoad(I.getType(), Address));
    I.eraseFromParent();
  }
}

/// So that those which are made up are followed as parameters are. An array
/// stays, since its size limits lengths.
static void moveVariablesToSlot(Function &Copy, ArrayRef<Shape> Parameters) {
  IRBuilder<> Entry(&Copy.front(), Copy.front().getFirstInsertionPt());
  for (const Shape &P : Parameters)
    if (Constant *Variable = P.Symbol.empty() || P.is(Kind::Array)
                                 ? nullptr
                                 : Copy.getParent()->getNamedGlobal(P.Symbol)) {
      convertUsersOfConstantsToInstructions(Variable, &Copy);
      Variable->replaceUsesWithIf(
          Entry.CreatePtrAdd(Copy.getArg(1), Entry.getInt64(P.Form.Offset)),
          [&](Use &Each) {
            auto *User = dyn_cast<Instruction>(Each.getUser());
            return User && User->getFunction() == &Copy;
          });
    }
}

namespace {
/// Finds lengths, and how far buffers go.
struct LoopReader {
  void readExit(const Loop &L, Value *Condition);
  void readBound(const Loop &L, Value *Counter, Value *Bound);
  void readAccess(Instruction &I, Type *Accessed);
  void readCall(CallBase &Call);
  void markLength(Shape &S);
  bool scans(const Loop &L);

  InputFlow &Flow;
  ScalarEvolution &Evolution;
  Shape &Row;
  std::map<const Loop *, InputFlow::Sources> Lengths;
};
} // namespace

/// Among many elements, as in a sparse matrix's rows, lengths have to differ.
void LoopReader::markLength(Shape &S) {
  bool Repeated = Row.any([&](const Shape &Outer) {
    return (Outer.Walked || Outer.is(Kind::Array)) &&
           Outer.any([&](const Shape &Inner) { return &Inner == &S; });
  });
  if (S.is(Kind::Integer))
    S.Role = Repeated ? Shape::Index : Shape::Length;
}

/// Whether it reads the elements of a buffer, and could read many.
bool LoopReader::scans(const Loop &L) {
  constexpr unsigned FewPasses = 100;
  unsigned Most = Evolution.getSmallConstantMaxTripCount(&L);
  return (!Most || Most > FewPasses) &&
         any_of(L.blocks(), [&](BasicBlock *Block) {
           return any_of(*Block, [&](Instruction &I) {
             auto Place = isa<LoadInst>(I) ? Flow.placeOf(I.getOperand(0))
                                           : std::nullopt;
             return Place && Place->Stride && Place->Buffer->Walked;
           });
         });
}

void LoopReader::readBound(const Loop &L, Value *Counter, Value *Bound) {
  InputFlow::Sources Ends = Flow.sourcesOf(Bound),
                     Starts = Flow.sourcesOf(Counter);
  for (Shape *End : Ends)
    for (Shape *Start : Starts)
      if (Start->Form.Offset < End->Form.Offset)
        pairUp(Row, *Start, *End);
  if (scans(L))
    for (Shape *S : concat<Shape *const>(Ends, Starts))
      S->Scanned |= !S->is(Kind::Pointer);
  for (InputFlow::Sources *Each : {&Ends, &Starts})
    Each->remove_if([](Shape *S) { return !S->is(Kind::Integer); });
  for (Shape *S : Ends.empty() ? Starts : Ends) {
    markLength(*S);
    Lengths[&L].insert(S);
  }
  // A start or a step that is a parameter has to leave the loop its length.
  for (Shape *S : Starts)
    if (!Ends.empty() && S->Role == Shape::Plain) {
      S->narrow(1, 1);
      S->Bounded = true;
    }
}

void LoopReader::readExit(const Loop &L, Value *Condition) {
  using namespace PatternMatch;
  Value *A = nullptr, *B = nullptr;
  CmpPredicate How;
  if (match(Condition, m_LogicalOp(m_Value(A), m_Value(B)))) {
    readExit(L, A);
    return readExit(L, B);
  }
  if (!match(Condition, m_ICmp(How, m_Value(A), m_Value(B))))
    return;
  auto Counts = [&](Value *V) {
    const SCEV *Course = Evolution.getSCEV(V);
    while (const auto *Cast = dyn_cast<SCEVCastExpr>(Course))
      Course = Cast->getOperand();
    return isa<SCEVAddRecExpr>(Course) &&
           cast<SCEVAddRecExpr>(Course)->getLoop() == &L;
  };
  if (Counts(A) || Counts(B))
    return Counts(A) ? readBound(L, A, B) : readBound(L, B, A);

  // A loop that runs up to a zero among the elements.
  Value *Element = nullptr;
  if (!ICmpInst::isEquality(How) || !match(B, m_Zero()) ||
      !match(A, m_ZExtOrSExtOrSelf(m_Value(Element))))
    return;
  // Rotation may have left the load at the end of the pass before.
  if (auto *Carried = dyn_cast<PHINode>(Element);
      Carried && Carried->getParent() == L.getHeader() && L.getLoopLatch())
    Element = Carried->getIncomingValueForBlock(L.getLoopLatch());
  if (match(Element, m_ZExtOrSExtOrSelf(m_Value(Element))) &&
      isa<LoadInst>(Element))
    if (auto Place = Flow.placeOf(cast<LoadInst>(Element)->getPointerOperand());
        Place && Place->Stride && Place->Buffer->is(Kind::Pointer)) {
      Shape &Each = Place->Buffer->Parts[0];
      Each.narrow(1, INT64_MAX);
      Place->Buffer->Form.Terminated = Place->Buffer->Walked = true;
      Place->Buffer->Scanned |= scans(L);
      if (Each.is(Kind::Integer) && Each.Form.Size == 1)
        makeText(*Place->Buffer);
    }
}

void LoopReader::readAccess(Instruction &I, Type *Accessed) {
  constexpr int64_t MaxReach = 16 << 20;
  const DataLayout &Layout = I.getDataLayout();
  Value *Address = accessedAddress(I);
  const SCEV *Course = Evolution.getSCEV(Address);
  std::optional<InputPlace> Place = Flow.placeOf(Address);
  if (Place && Place->Buffer->is(Kind::Pointer) && Place->Buffer != &Row &&
      !Place->Buffer->Fixed) {
    values::Node &Form = Place->Buffer->Form;
    const auto *Base = dyn_cast<SCEVUnknown>(Evolution.getPointerBase(Course));
    ConstantRange Reach =
        Evolution.getSignedRange(Evolution.removePointerBase(Course));
    int64_t Each = Place->Buffer->Parts[0].Form.Size;
    if (isa<LoadInst, StoreInst>(I))
      Form.Align = std::max(Form.Align, getLoadStoreAlignment(&I).value());
    if (!Base || !isa<LoadInst>(Base->getValue()) ||
        Reach.getSignedMax().sgt(MaxReach) ||
        Reach.getSignedMin().slt(-MaxReach))
      Place->Buffer->Walked = true;
    else if (Each)
      Form.Count = std::max<int64_t>(
          Form.Count,
          divideCeilSigned(Reach.getSignedMax().getSExtValue() +
                               int64_t(Layout.getTypeStoreSize(Accessed)),
                           Each));
  }

  // A length also has to fit the program's own arrays.
  uint64_t Bytes = 0;
  if (Place ||
      !getObjectSize(getUnderlyingObject(Address), Bytes, Layout, nullptr))
    return;
  for (; const auto *Moving = dyn_cast<SCEVAddRecExpr>(Course);
       Course = Moving->getStart())
    if (const auto *Step =
            dyn_cast<SCEVConstant>(Moving->getStepRecurrence(Evolution)))
      for (Shape *Length : Lengths[Moving->getLoop()])
        Length->narrow(1, Bytes / Step->getAPInt().abs().getZExtValue() - 1);
}

void LoopReader::readCall(CallBase &Call) {
  Value *Length =
      isa<MemIntrinsic>(Call) ? cast<MemIntrinsic>(Call).getLength() : nullptr;
  if (!Call.getCalledFunction() || (isa<IntrinsicInst>(Call) && !Length))
    return;
  for (Value *Argument : Call.args()) {
    auto Place = Argument->getType()->isPointerTy() ? Flow.placeOf(Argument)
                                                    : std::nullopt;
    if (!Place || Place->Buffer == &Row || Place->Buffer->Fixed)
      continue;
    Shape &Buffer = *Place->Buffer;
    uint64_t Each = Buffer.Parts[0].Form.Size;
    if (auto *Known = dyn_cast_or_null<ConstantInt>(Length);
        Known && !Place->Stride && Each)
      Buffer.Form.Count = std::max(
          Buffer.Form.Count, divideCeil(std::max<int64_t>(Place->Offset, 0) +
                                            Known->getZExtValue(),
                                        Each));
    else
      Buffer.Walked |= Length || Place->Stride || Buffer.Parts[0].Parts.empty();
  }
  if (Length)
    for (Shape *S : Flow.sourcesOf(Length))
      markLength(*S);
}

/// What callers would go by, where the code may not show it.
static void readNames(Shape &Row) {
  static const Regex Length("^(n|m|len|length|size|count|num|hi|high|right|"
                            "width|height|rows|cols|ld[a-z])$|"
                            "_(len|length|size|count|capacity)$|^(n|num)_",
                            Regex::IgnoreCase),
      CamelLength("[a-z](Len|Length|Size|Count|Capacity)$"),
      Start("^(lo|low|left|start|begin|first|from)$", Regex::IgnoreCase),
      End("^(end|last)$", Regex::IgnoreCase),
      Step("^(stride|step|inc[xy]?)$", Regex::IgnoreCase);
  Row.visit([&](Shape &Record) {
    if (!Record.is(Kind::Record) ||
        none_of(Record.Parts, [](const Shape &Part) {
          return Part.any([](const Shape &Inner) { return Inner.Walked; });
        }))
      return;
    for (auto [Index, Part] : enumerate(Record.Parts)) {
      if (Index && End.match(Part.Name) &&
          Start.match(Record.Parts[Index - 1].Name))
        pairUp(Row, Record.Parts[Index - 1], Part);
      if (Part.is(Kind::Integer) && Part.Form.Bits >= 16 &&
          (Length.match(Part.Name) || CamelLength.match(Part.Name)))
        Part.Role = Shape::Length;
    }
    for (Shape &Part : Record.Parts)
      if (int64_t Value = Step.match(Part.Name);
          Part.is(Kind::Integer) && !Part.Fixed &&
          (Value || Start.match(Part.Name)) &&
          any_of(Record.Parts, [&](const Shape &Other) {
            return &Other != &Part && Other.Role == Shape::Length;
          })) {
        Part.Form.Low = Part.Form.High = Value;
        Part.Role = Shape::Plain;
        Part.Bounded = true;
      }
  });
}

static unsigned readLoops(Function &Call, Shape &Row,
                          FunctionAnalysisManager &Analyses) {
  InputFlow Flow(*Call.getArg(1), Row);
  LoopReader Reader{Flow, Analyses.getResult<ScalarEvolutionAnalysis>(Call),
                    Row};
  auto Loops = Analyses.getResult<LoopAnalysis>(Call).getLoopsInPreorder();
  auto ReadAccesses = [&] {
    for (Instruction &I : instructions(Call))
      if (Type *Accessed = accessedType(I);
          Accessed && !Accessed->isScalableTy())
        Reader.readAccess(I, Accessed);
      else if (auto *Site = dyn_cast<CallBase>(&I))
        Reader.readCall(*Site);
  };
  // Lengths and buffers each go by the other.
  ReadAccesses();
  unsigned Depth = 0;
  for (const Loop *L : Loops) {
    SmallVector<BasicBlock *> Exiting;
    L->getExitingBlocks(Exiting);
    for (BasicBlock *Block : Exiting)
      if (auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
          Branch && Branch->isConditional())
        Reader.readExit(*L, Branch->getCondition());
    unsigned Own = 0;
    for (const Loop *Outer = L; Outer; Outer = Outer->getParentLoop())
      Own += !Reader.Lengths[Outer].empty();
    Depth = std::max(Depth, Own);
  }
  ReadAccesses();
  return Depth;
}

unsigned learnUses(Function &Call, std::vector<Shape> &Parameters) {
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager CallGraphs;
  ModuleAnalysisManager Modules;
  PassBuilder Builder;
  Builder.registerModuleAnalyses(Modules);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, CallGraphs, Modules);
  FunctionPassManager Passes;
  cantFail(Builder.parsePassPipeline(
      Passes, "sroa,early-cse,simplifycfg,sroa,instsimplify,loop-mssa(loop-"
              "rotate),early-cse"));
  Function &Copy = inlinedCopy(Call);
  moveVariablesToSlot(Copy, Parameters);
  Copy.removeFnAttr(Attribute::OptimizeNone);
  Copy.removeFnAttr(Attribute::MinSize);
  Passes.run(Copy, Functions);
  loadMembersAsTheirTypes(Copy);
  Functions.clear();

  Shape Row = pointerShape({{.What = Kind::Record}});
  Shape &Record = Row.Parts[0];
  for (const Shape &P : Parameters)
    if (P.Form.MadeUp) {
      Record.Parts.push_back(P);
      Record.Form.Size = P.Form.Offset + P.Form.Size;
    }
  giveTypes(Copy, Row);
  findRanges(Copy, Row);
  unsigned LoopDepth = readLoops(Copy, Row, Functions);
  readNames(Row);
  InputFlow Flow(*Copy.getArg(1), Row);
  narrowRanges(Copy, Flow);
  findConstants(Copy, Flow, Row);
  findSteering(Copy, Flow, Functions.getResult<LoopAnalysis>(Copy),
               Functions.getResult<ScalarEvolutionAnalysis>(Copy));
  Row.visit([](Shape &Part) {
    if (Part.is(Kind::End))
      Part.Parts.clear();
  });

  for (auto Next = Record.Parts.begin(); Shape &P : Parameters)
    if (P.Form.MadeUp)
      P = *Next++;
  Functions.clear();
  Copy.eraseFromParent();
  return LoopDepth;
}

} // namespace jitbench
