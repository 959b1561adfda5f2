// Writes the harness of one benchmark as IR.

#include "Module.h"
#include "jitbench/ABI/Batch.h"
#include "jitbench/Target/Target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace jitbench {

namespace {
struct Writer {
  Writer(Function &Benchmark, const FoundBenchmark &Found)
      : Benchmark(Benchmark), Found(Found), B(Benchmark.getContext()) {}

  Function *declare(const std::string &Suffix, ArrayRef<Type *> Parameters);
  char constraintFor(Type *T) const;
  Value *hide(Value *V);
  void keep(Value *Result);
  Value *place(Value *Slot, size_t Number);
  Value *load(Value *Slot, size_t Number, bool Hidden);
  /// \p Held are the first arguments, which need no load.
  CallInst *call(Value *Slot, bool Hidden, MutableArrayRef<Value *> Held = {});
  Value *temporary(Type *T);
  uint64_t slotSize() const;
  Function *writeLoop(Loop Kind, bool Steady);

  Function &Benchmark;
  const FoundBenchmark &Found;
  IRBuilder<> B;
  StringMap<bool> Features;
};
} // namespace

/// Enough for any vector.
constexpr uint64_t SlotAlignment = 64;

uint64_t Writer::slotSize() const {
  uint64_t Size = 0, Align = 1;
  for (const Shape &P : Found.Parameters) {
    Size = P.Form.Offset + P.Form.Size;
    Align = std::max(Align, alignmentOf(P));
  }
  return alignTo(Size, Align);
}

Function *Writer::declare(const std::string &Suffix,
                          ArrayRef<Type *> Parameters) {
  Function *F =
      Function::Create(FunctionType::get(B.getVoidTy(), Parameters, false),
                       GlobalValue::InternalLinkage, Found.Harness + Suffix,
                       Benchmark.getParent());
  for (StringRef Kind :
       {"target-cpu", "target-features", "tune-cpu", "min-legal-vector-width"})
    if (Benchmark.hasFnAttribute(Kind))
      F->addFnAttr(Benchmark.getFnAttribute(Kind));
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "entry", F));
  return F;
}

/// Zero unless one register holds it as it is.
char Writer::constraintFor(Type *T) const {
  using Kind = Target::ValueKind;
  unsigned Bits = T->getScalarSizeInBits();
  Type *Scalar = T->getScalarType();
  bool IsFloat = Scalar->isFloatTy() || Scalar->isDoubleTy();
  if (!T->isPointerTy() && !IsFloat &&
      !(Scalar->isIntegerTy() && is_contained({8U, 16U, 32U, 64U}, Bits)))
    return 0;
  return targetFamily().constraintFor(T->isVectorTy() ? Kind::Vector
                                      : IsFloat       ? Kind::Float
                                                      : Kind::Integer,
                                      T->getPrimitiveSizeInBits() / 8,
                                      Features);
}

Value *Writer::hide(Value *V) {
  Type *T = V->getType();
  return B.CreateCall(
      InlineAsm::get(FunctionType::get(T, T, false), "",
                     std::string{'=', constraintFor(T), ',', '0'}, true),
      V);
}

Value *Writer::temporary(Type *T) {
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  return IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(T);
}

/// Makes \p Result count, if there is one, and all of memory unknown.
void Writer::keep(Value *Result) {
  SmallVector<Value *, 1> Operands;
  SmallVector<Type *, 1> Types;
  std::string Constraints;
  if (Result && !Result->getType()->isVoidTy()) {
    if (Result->getType()->isIntegerTy() &&
        Result->getType()->getIntegerBitWidth() < 64 &&
        !constraintFor(Result->getType()))
      Result = B.CreateZExt(Result, B.getInt64Ty());
    if (!constraintFor(Result->getType()))
      Result = B.CreateStore(Result, temporary(Result->getType()))
                   ->getPointerOperand();
    Operands = {Result};
    Types = {Result->getType()};
    Constraints = {constraintFor(Result->getType()), ','};
  }
  B.CreateCall(InlineAsm::get(FunctionType::get(B.getVoidTy(), Types, false),
                              "", Constraints + "~{memory}", true),
               Operands);
}

Value *Writer::place(Value *Slot, size_t Number) {
  return B.CreatePtrAdd(Slot, B.getInt64(Found.Parameters[Number].Form.Offset));
}

Value *Writer::load(Value *Slot, size_t Number, bool Hidden) {
  Type *T = Benchmark.getArg(Number)->getType();
  Value *Loaded = B.CreateAlignedLoad(
      T, place(Slot, Number), Align(alignmentOf(Found.Parameters[Number])),
      Hidden && !constraintFor(T));
  return Hidden && constraintFor(T) ? hide(Loaded) : Loaded;
}

/// They come in the place of shared inputs, each as a pointer.
static Value *argumentOfMain(const Argument &A, IRBuilder<> &B) {
  Value *Shared = B.GetInsertBlock()->getParent()->getArg(0);
  return B.CreateBitOrPointerCast(
      B.CreateLoad(B.getPtrTy(),
                   B.CreateConstGEP1_64(B.getPtrTy(), Shared, A.getArgNo())),
      A.getType());
}

CallInst *Writer::call(Value *Slot, bool Hidden,
                       MutableArrayRef<Value *> Held) {
  SmallVector<Value *> Arguments;
  for (size_t I = 0; I < Benchmark.arg_size(); ++I)
    Arguments.push_back(Found.Parameters.empty()
                            ? argumentOfMain(*Benchmark.getArg(I), B)
                        : I < Held.size() ? Held[I] = hide(Held[I])
                                          : load(Slot, I, Hidden));
  CallInst *Call = B.CreateCall(&Benchmark, Arguments);
  Call->setCallingConv(Benchmark.getCallingConv());
  Call->setAttributes(
      Benchmark.getAttributes().removeFnAttributes(B.getContext()));
  return Call;
}

Function *Writer::writeLoop(Loop Kind, bool Steady) {
  LLVMContext &C = B.getContext();
  Function *F = declare(harness::Loops[static_cast<int>(Kind)] +
                            std::string(Steady ? harness::Steady : ""),
                        {B.getPtrTy(), B.getPtrTy(), B.getInt64Ty()});
  BasicBlock *Body = BasicBlock::Create(C, "loop", F),
             *End = BasicBlock::Create(C, "end", F);
  bool Calls = Kind != Loop::Empty;
  bool Chained = Calls && Found.Mode == CallMode::Latency;
  SmallVector<Value *> Held;
  while (Held.size() < (Steady ? Benchmark.arg_size() : Chained))
    Held.push_back(load(F->getArg(1), Held.size(), false));
  B.CreateBr(Body);

  B.SetInsertPoint(Body);
  auto Carry = [&](Value *First, StringRef Name) {
    PHINode *Carried = First ? B.CreatePHI(First->getType(), 2, Name) : nullptr;
    if (Carried)
      Carried->addIncoming(First, &F->getEntryBlock());
    return Carried;
  };
  PHINode *Left = Carry(F->getArg(2), "left"),
          *Slots = Carry(
              Calls && slotSize() && !Steady ? F->getArg(1) : nullptr, "slots");
  SmallVector<PHINode *> Inputs;
  for (Value *&Each : Held)
    Each = Inputs.emplace_back(Carry(Each, "input"));
  Value *Slot = Slots;
  for (unsigned I = 0; I < callsPerIteration(Kind); ++I) {
    Value *Result = Calls ? call(Slot, true, Held) : nullptr;
    keep(Result);
    if (Chained)
      Held[0] = Result;
    Slot = Slots ? B.CreatePtrAdd(Slot, B.getInt64(slotSize())) : nullptr;
  }
  Value *Next = B.CreateSub(Left, B.getInt64(1));
  Left->addIncoming(Next, Body);
  if (Slots)
    Slots->addIncoming(Slot, Body);
  for (auto [Input, Again] : zip(Inputs, Held))
    Input->addIncoming(Again, Body);
  MDNode *Hints = MDNode::getDistinct(
      C,
      {nullptr, MDNode::get(C, MDString::get(C, "llvm.loop.unroll.disable"))});
  Hints->replaceOperandWith(0, Hints);
  B.CreateCondBr(B.CreateIsNotNull(Next), Body, End)
      ->setMetadata(LLVMContext::MD_loop, Hints);
  IRBuilder<>(End).CreateRetVoid();
  return F;
}

Function *writeCall(Function &Benchmark, const FoundBenchmark &Found) {
  Writer W(Benchmark, Found);
  IRBuilder<> &B = W.B;
  Function *F =
      W.declare(harness::Call, {B.getPtrTy(), B.getPtrTy(), B.getPtrTy()});
  size_t Count = Found.Parameters.size();
  Value *Where = W.temporary(ArrayType::get(B.getPtrTy(), Count + 1));
  auto Tell = [&](size_t Number, Value *Address) {
    B.CreateStore(Address, B.CreateConstGEP1_64(B.getPtrTy(), Where, Number));
  };
  auto Report = [&] {
    B.CreateCall(FunctionType::get(B.getVoidTy(), B.getPtrTy(), false),
                 F->getArg(2), Where);
  };
  for (size_t I = 0; I < Count; ++I)
    Tell(I, W.place(F->getArg(1), I));
  Report();
  if (Value *Result = W.call(F->getArg(1), false);
      !Result->getType()->isVoidTy())
    Tell(Count, B.CreateStore(Result, W.temporary(Result->getType()))
                    ->getPointerOperand());
  Report();
  B.CreateRetVoid();
  return F;
}

std::vector<Function *> writeLoops(Function &Benchmark, FoundBenchmark &Found,
                                   StringMap<bool> Features, bool Latency) {
  Writer W(Benchmark, Found);
  W.Features = std::move(Features);
  for (StringRef Own : split(
           Benchmark.getFnAttribute("target-features").getValueAsString(), ','))
    W.Features[Own.substr(1)] = Own.starts_with("+");

  if (Type *Result = Benchmark.getReturnType();
      Latency && !Found.Parameters.empty() &&
      Benchmark.getArg(0)->getType() == Result && W.constraintFor(Result))
    Found.Mode = CallMode::Latency;
  for (Argument &A : Benchmark.args())
    Found.InputLoads += !Found.Parameters.empty() && !A.hasByValAttr() &&
                        W.constraintFor(A.getType()) &&
                        (A.getArgNo() || Found.Mode != CallMode::Latency);

  IRBuilder<> &B = W.B;
  Function *Enter = W.declare(harness::Enter, {B.getPtrTy()});
  B.CreateCall(FunctionType::get(B.getVoidTy(),
                                 {B.getPtrTy(), B.getInt64Ty(), B.getInt64Ty()},
                                 false),
               Enter->getArg(0),
               {ConstantPointerNull::get(B.getPtrTy()),
                B.getInt64(W.slotSize()), B.getInt64(SlotAlignment)});
  B.CreateRetVoid();
  std::vector<Function *> Added{Enter};
  for (Loop Kind : {Loop::Single, Loop::Few, Loop::Many, Loop::Empty})
    Added.push_back(W.writeLoop(Kind, false));
  if (!Found.Parameters.empty() &&
      all_of(Benchmark.args(), [&](const Argument &A) {
        return W.constraintFor(A.getType()) && !A.getType()->isPointerTy();
      }))
    for (Loop Kind : {Loop::Single, Loop::Few, Loop::Many})
      Added.push_back(W.writeLoop(Kind, true));
  return Added;
}

Function *writeLocator(GlobalVariable &Variable, const std::string &Name) {
  LLVMContext &C = Variable.getContext();
  Function *F = Function::Create(FunctionType::get(Variable.getType(), false),
                                 GlobalValue::InternalLinkage, Name,
                                 Variable.getParent());
  IRBuilder<> B(BasicBlock::Create(C, "entry", F));
  B.CreateRet(Variable.isThreadLocal() ? B.CreateThreadLocalAddress(&Variable)
                                       : static_cast<Value *>(&Variable));
  return F;
}

} // namespace jitbench
