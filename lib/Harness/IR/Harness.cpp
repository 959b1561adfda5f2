// Benchmarks in LLVM IR, whose harness is IR too.

#include "jitbench/Harness/Harness.h"
#include "Module.h"

#include "jitbench/Inputs/Uses.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace jitbench {

/// Without parameters, and without the result that a template's symbol has.
static std::string nameOf(const Function &F) {
  ItaniumPartialDemangler Parts;
  std::string Symbol = F.getName().str();
  if (F.arg_empty() || Parts.partialDemangle(Symbol.c_str()) ||
      !Parts.isFunction())
    return StringRef(demangle(Symbol)).rsplit("()").first.str();
  std::unique_ptr<char, decltype(&std::free)> Name(
      Parts.getFunctionName(nullptr, nullptr), std::free);
  return Name.get();
}

static bool isPosted(const Function &F) {
  return !F.arg_empty() && F.getName() != "main";
}

static std::vector<Function *> findBenchmarks(Module &M, const CompileJob &Job,
                                              Unit &Result) {
  std::vector<Function *> Found, Posted;
  for (Function &F : M) {
    bool Requested = is_contained(Job.Functions, nameOf(F)) ||
                     is_contained(Job.Functions, F.getName());
    if (F.isDeclarationForLinker() || !F.hasName() ||
        (!Job.Functions.empty() && !Requested))
      continue;
    bool Used = any_of(F.users(), [&](const User *U) {
      const auto *I = dyn_cast<Instruction>(U);
      return !I || I->getFunction() != &F;
    });
    if (Requested || !Used)
      (Requested || !isPosted(F) ? Found : Posted).push_back(&F);
    if (!Requested && (Used || isPosted(F)))
      Result.Others.push_back(
          {nameOf(F),
           {Job.Path},
           (Used
                ? "is used in the module; time it all the same with --function="
                : "has parameters; call it from a function with none, or make "
                  "its inputs up with --function=") +
               nameOf(F),
           /*CanBeNamed=*/true});
  }
  if (Found.size() > 1 && Job.Functions.empty() && Job.MayMakeUp) {
    Result.DisplacesMain = is_contained(Found, M.getFunction("main"));
    erase(Found, M.getFunction("main"));
  }
  return Found.empty() && Job.MayMakeUp && !M.getFunction("main") ? Posted
                                                                  : Found;
}

static Shape parameterShape(const Argument &A) {
  const DataLayout &Layout = A.getParent()->getDataLayout();
  Shape Own = shapeOf(A.getType(), Layout, true);
  if (Type *Pointee = A.getPointeeInMemoryValueType())
    Own.Parts = {shapeOf(Pointee, Layout, true)};
  else if (Own.hasBuffer())
    Own.Form.Count = std::max<uint64_t>(
        {1, A.getDereferenceableBytes(), A.getDereferenceableOrNullBytes()});
  if (Own.hasBuffer())
    Own.Form.Align = std::max(alignmentOf(Own.Parts[0]),
                              A.getParamAlign().valueOrOne().value());
  if (std::optional<ConstantRange> Range = A.getRange();
      Range && Range->getBitWidth() <= 64)
    (Own.is(values::Kind::Array) ? Own.Parts[0] : Own)
        .narrow(Range->isSignWrappedSet()
                    ? Range->getLower().getSExtValue()
                    : Range->getSignedMin().getSExtValue(),
                Range->getSignedMax().getSExtValue());
  Own.Name = A.hasName() ? A.getName().str()
                         : "arg" + std::to_string(A.getArgNo() + 1);
  Own.Declaration = Own.Type + " %" + Own.Name;
  Own.Form.MadeUp = true;
  Own.Form.Writable =
      Own.any([](const Shape &Part) { return Part.hasBuffer(); });
  return Own;
}

static FoundBenchmark describe(Function &F, const CompileJob &Job,
                               Unit &Result) {
  FoundBenchmark B{
      .Name = is_contained(Job.Functions, F.getName()) ? F.getName().str()
                                                       : nameOf(F),
      .Where = {Job.Path},
      .Symbol = F.getName().str(),
      .Harness = Job.Prefix + std::to_string(Result.Benchmarks.size()),
      .Result = shapeOf(F.getReturnType(), F.getDataLayout(), false),
      .Posted = isPosted(F)};
  B.Result.Form.Writable = true;
  uint64_t End = 0;
  for (const Argument &A :
       make_range(F.arg_begin(), B.Posted ? F.arg_end() : F.arg_begin())) {
    Shape &Own = B.Parameters.emplace_back(parameterShape(A));
    Own.Form.Offset = alignTo(End, alignmentOf(Own));
    End = Own.Form.Offset + Own.Form.Size;
    if (is_contained(Job.SetNames, Own.Name))
      Result.Settables.push_back(
          {.Name = Own.Name, .Owner = B.Name, .MadeUp = true});
    for (const Assignment &Set : Job.Point)
      if (Set.Name == Own.Name && !fixTo(Own, Set.Value))
        B.Unsuitable = "takes '" + Own.Declaration +
                       "', which cannot be set to " + Set.Value;
    if (!Own.Form.Size || Own.is(values::Kind::Opaque) ||
        A.hasSwiftErrorAttr() || A.hasInAllocaAttr() ||
        A.hasPreallocatedAttr() ||
        (A.getType()->isPointerTy() && A.getType()->getPointerAddressSpace())) {
      B.LacksInputs = true;
      B.Unsuitable = "takes '" + Own.Declaration + "', which cannot be made up";
    }
  }
  if (F.getCallingConv() == CallingConv::X86_INTR ||
      !isCallableCC(F.getCallingConv()))
    B.Unsuitable = "has a calling convention that no call can use";

  // A pipeline must not see the harness, nor decide the inputs.
  if (B.Posted && B.Unsuitable.empty()) {
    Function *Call = writeCall(F, B);
    B.LoopDepth = learnUses(*Call, B.Parameters);
    Call->eraseFromParent();
  }
  return B;
}

Expected<std::string> addHarnessToIR(const CompileJob &Job, StringRef CPU,
                                     ArrayRef<std::string> Features,
                                     OptRunner &RunOpt, Unit &Result) {
  IRModule Edited(Job, CPU, Features, RunOpt);
  if (Job.IsLibrary)
    return Edited.withoutHarness();
  if (Error E = Edited.read())
    return E;
  Module *M = &Edited.module();

  std::vector<Function *> Benchmarks = findBenchmarks(*M, Job, Result);
  std::vector<GlobalValue *> Kept(Benchmarks.begin(), Benchmarks.end());
  for (GlobalVariable &G : M->globals())
    if (G.hasLocalLinkage() && !G.isConstant())
      Kept.push_back(&G);
  Edited.keep(std::exchange(Kept, {}));
  for (Function *F : Benchmarks)
    Result.Benchmarks.push_back(describe(*F, Job, Result));
  if (Error E = Edited.runPasses())
    return E;
  M = &Edited.module();

  for (GlobalVariable &G : M->globals())
    if (Job.Answers && !G.isConstant() && !G.isDeclarationForLinker() &&
        !G.getName().starts_with("llvm.")) {
      Shape &Own = Result.Variables.emplace_back(
          shapeOf(G.getValueType(), M->getDataLayout(), false));
      Own.Name = demangle(G.getName());
      Own.Symbol = G.getName();
      Own.Locator = Job.Prefix + ("variable" + std::to_string(Kept.size()));
      Kept.push_back(writeLocator(G, Own.Locator));
    }
  for (FoundBenchmark &B : Result.Benchmarks) {
    Function *F = M->getFunction(B.Symbol);
    if (!F || !B.Unsuitable.empty()) {
      B.Harness.clear();
      continue;
    }
    append_range(Kept, writeLoops(*F, B, Edited.features(), Job.Latency));
    if (Job.Answers)
      Kept.push_back(writeCall(*F, B));
    if (!Job.Passes.empty())
      Edited.inlineIfSmall(*F);
  }
  return Edited.finish(Kept);
}

} // namespace jitbench
