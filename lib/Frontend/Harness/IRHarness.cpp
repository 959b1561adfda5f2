#include "IRHarness.h"
#include "jitbench/ABI/Batch.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace jitbench {

static std::string nameOf(const Function &F) {
  std::string Name = demangle(F.getName());
  return StringRef(Name).rsplit("()").first.str();
}

static std::string whyNotBenchmark(const Function &F, bool Requested) {
  if (!F.arg_empty() && F.getName() != "main")
    return "has parameters; call it from a function with none";
  bool Used = any_of(F.users(), [&](const User *U) {
    const auto *I = dyn_cast<Instruction>(U);
    return !I || I->getFunction() != &F;
  });
  if (Used && !Requested)
    return "is used in the module; time it all the same with --function=" +
           nameOf(F);
  return "";
}

static std::vector<Function *> findBenchmarks(Module &M, const CompileJob &Job,
                                              Unit &Result) {
  std::vector<Function *> Found;
  for (Function &F : M) {
    bool Requested = is_contained(Job.Functions, nameOf(F));
    if (F.isDeclarationForLinker() || (!Job.Functions.empty() && !Requested))
      continue;
    if (std::string Reason = whyNotBenchmark(F, Requested); Reason.empty())
      Found.push_back(&F);
    else
      Result.Others.push_back({nameOf(F), {Job.Path}, Reason});
  }
  if (Found.size() > 1 && Job.Functions.empty())
    erase(Found, M.getFunction("main"));
  return Found;
}

/// Makes \p Result count, if there is one, and all of memory unknown.
static void keep(IRBuilder<> &B, Value *Result) {
  Type *T = Result ? Result->getType() : B.getVoidTy();
  auto Barrier = [&](StringRef Constraint, ArrayRef<Value *> Operands) {
    auto *Signature = FunctionType::get(
        B.getVoidTy(),
        map_to_vector(Operands, [](Value *V) { return V->getType(); }), false);
    B.CreateCall(
        InlineAsm::get(Signature, "", (Constraint + "~{memory}").str(), true),
        Operands);
  };
  if (T->isVoidTy())
    return Barrier("", {});
  if (T->isPointerTy() || (T->isIntegerTy() && T->getIntegerBitWidth() <= 64))
    return Barrier("r,", Result);
  if (T->isFloatTy() || T->isDoubleTy() ||
      (T->isVectorTy() && T->getPrimitiveSizeInBits() == 128))
    return Barrier("x,", Result);
  Value *Slot =
      IRBuilder<>(&B.GetInsertBlock()->getParent()->getEntryBlock().front())
          .CreateAlloca(T);
  B.CreateStore(Result, Slot);
  Barrier("r,", Slot);
}

static Function *declare(Function &Benchmark, const Twine &Name,
                         ArrayRef<Type *> Parameters) {
  LLVMContext &C = Benchmark.getContext();
  Function *F = Function::Create(
      FunctionType::get(Type::getVoidTy(C), Parameters, false),
      GlobalValue::InternalLinkage, Name, Benchmark.getParent());
  for (StringRef Kind : {"target-cpu", "target-features", "tune-cpu"})
    if (Benchmark.hasFnAttribute(Kind))
      F->addFnAttr(Benchmark.getFnAttribute(Kind));
  BasicBlock::Create(C, "entry", F);
  return F;
}

static SmallVector<Value *> argumentsFor(Function &Benchmark, IRBuilder<> &B) {
  if (Benchmark.arg_empty())
    return {};
  Constant *Null = ConstantPointerNull::get(B.getPtrTy());
  Constant *List = ConstantArray::get(ArrayType::get(B.getPtrTy(), 2),
                                      {B.CreateGlobalString("snippet"), Null});
  SmallVector<Value *> Arguments(
      Benchmark.arg_size(),
      new GlobalVariable(*Benchmark.getParent(), List->getType(), false,
                         GlobalValue::PrivateLinkage, List));
  Arguments.front() = B.getInt32(1);
  return Arguments;
}

static Function *writeLoop(Function &Benchmark, StringRef Prefix, Loop Kind) {
  LLVMContext &C = Benchmark.getContext();
  IRBuilder<> B(C);
  Function *F =
      declare(Benchmark, Prefix + harness::Loops[static_cast<int>(Kind)],
              {B.getPtrTy(), B.getPtrTy(), B.getInt64Ty()});
  BasicBlock *Body = BasicBlock::Create(C, "loop", F),
             *End = BasicBlock::Create(C, "end", F);
  B.SetInsertPoint(&F->getEntryBlock());
  SmallVector<Value *> Arguments = argumentsFor(Benchmark, B);
  B.CreateBr(Body);

  B.SetInsertPoint(Body);
  PHINode *Left = B.CreatePHI(B.getInt64Ty(), 2, "left");
  for (unsigned I = 0; I < callsPerIteration(Kind); ++I) {
    CallInst *Call =
        Kind == Loop::Empty ? nullptr : B.CreateCall(&Benchmark, Arguments);
    if (Call)
      Call->setCallingConv(Benchmark.getCallingConv());
    keep(B, Call);
  }
  Value *Next = B.CreateSub(Left, B.getInt64(1));
  Left->addIncoming(F->getArg(2), &F->getEntryBlock());
  Left->addIncoming(Next, Body);
  MDNode *Hints = MDNode::getDistinct(
      C,
      {nullptr, MDNode::get(C, MDString::get(C, "llvm.loop.unroll.disable"))});
  Hints->replaceOperandWith(0, Hints);
  B.CreateCondBr(B.CreateIsNotNull(Next), Body, End)
      ->setMetadata(LLVMContext::MD_loop, Hints);
  IRBuilder<>(End).CreateRetVoid();
  return F;
}

static void writeHarness(Function &Benchmark, StringRef Prefix,
                         std::vector<GlobalValue *> &Kept) {
  IRBuilder<> B(Benchmark.getContext());
  Function *Enter = declare(Benchmark, Prefix + harness::Enter, {B.getPtrTy()});
  B.SetInsertPoint(&Enter->getEntryBlock());
  B.CreateCall(
      FunctionType::get(B.getVoidTy(),
                        {B.getPtrTy(), B.getInt64Ty(), B.getInt64Ty()}, false),
      Enter->getArg(0),
      {ConstantPointerNull::get(B.getPtrTy()), B.getInt64(0), B.getInt64(1)});
  B.CreateRetVoid();
  Kept.push_back(Enter);
  for (Loop Kind : {Loop::Single, Loop::Few, Loop::Many, Loop::Empty})
    Kept.push_back(writeLoop(Benchmark, Prefix, Kind));
}

static Error runPasses(Module &M, StringRef Pipeline, StringRef CPU) {
  std::string Problem;
  Triple Host(sys::getDefaultTargetTriple());
  std::unique_ptr<TargetMachine> Machine(
      TargetRegistry::lookupTarget(Host, Problem)
          ->createTargetMachine(Host, CPU, "", {}, Reloc::PIC_));
  M.setTargetTriple(Host);
  M.setDataLayout(Machine->createDataLayout());

  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager CallGraphs;
  ModuleAnalysisManager Modules;
  PassBuilder Builder(Machine.get());
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(CallGraphs);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, CallGraphs, Modules);
  ModulePassManager Passes;
  if (Error E = Builder.parsePassPipeline(Passes, Pipeline))
    return createStringError("error: --passes: " + toString(std::move(E)));
  Passes.run(M, Modules);
  return Error::success();
}

/// Stands in for the inliner, which no longer runs after a user's pipeline.
static void inlineIfSmall(Function &Benchmark) {
  constexpr unsigned MaxInstructions = 50;
  if (Benchmark.getInstructionCount() > MaxInstructions ||
      Benchmark.hasFnAttribute(Attribute::NoInline))
    return;
  for (User *U : to_vector(Benchmark.users()))
    if (auto *Call = dyn_cast<CallInst>(U);
        Call && Call->getFunction()->getName().starts_with(harness::Prefix)) {
      InlineFunctionInfo Info;
      InlineFunction(*Call, Info);
    }
}

Expected<std::string> addHarnessToIR(const CompileJob &Job, StringRef CPU,
                                     Unit &Result) {
  LLVMContext Context;
  SMDiagnostic Diagnostic;
  std::string Text;
  raw_string_ostream Out(Text);
  std::unique_ptr<Module> M =
      parseIR({Job.Text, Job.Path}, Diagnostic, Context);
  if (!M)
    Diagnostic.print(nullptr, Out, false);
  else if (verifyModule(*M, &Out))
    Text.insert(0, Job.Path + ": error: the module is not valid: ");
  if (!Text.empty())
    return createStringError(StringRef(Text).rtrim());

  std::vector<Function *> Benchmarks = findBenchmarks(*M, Job, Result);
  std::vector<GlobalValue *> Kept(Benchmarks.begin(), Benchmarks.end());
  for (GlobalVariable &G : M->globals())
    if (G.hasLocalLinkage() && !G.isConstant())
      Kept.push_back(&G);
  appendToCompilerUsed(*M, std::exchange(Kept, {}));
  for (Function *F : Benchmarks)
    Result.Benchmarks.push_back({.Name = nameOf(*F),
                                 .Where = {Job.Path},
                                 .Symbol = F->getName().str()});
  if (!Job.Passes.empty())
    if (Error E = runPasses(*M, Job.Passes, CPU))
      return E;

  for (auto [Index, B] : enumerate(Result.Benchmarks)) {
    Function *F = M->getFunction(B.Symbol);
    if (!F)
      continue;
    B.Harness = harness::Prefix + std::to_string(Index);
    writeHarness(*F, B.Harness, Kept);
    if (!Job.Passes.empty())
      inlineIfSmall(*F);
  }
  appendToCompilerUsed(*M, Kept);
  WriteBitcodeToFile(*M, Out);
  return Text;
}

} // namespace jitbench
