// Readies functions to be followed in their program. This comes before any
// inlining, so it holds wherever their code ends up.

#include "jitbench/ABI/Probes.h"
#include "Transforms.h"
#include "jitbench/Harness/FunctionNames.h"
#include "jitbench/Support/Files.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/EscapeEnumerator.h"

using namespace llvm;

namespace jitbench {

static std::vector<Function *> functionsNamed(Module &M, StringRef Name) {
  std::vector<Function *> Found;
  for (Function &F : M)
    if (!F.isDeclaration() && !isHarness(F) &&
        !F.hasFnAttribute(Attribute::Naked) && !F.isPresplitCoroutine() &&
        (Name == AnyFunction
             ? F.getSubprogram() &&
                   !isSystemFile(realPath(F.getSubprogram()->getFilename()))
             : isNamed(F.getName(), Name)))
      Found.push_back(&F);
  return Found;
}

bool keepOnStack(Module &M, StringRef Name) {
  for (Function *F : functionsNamed(M, Name)) {
    bool Recurses = false;
    for (Instruction &I : instructions(*F))
      if (auto *Call = dyn_cast<CallInst>(&I);
          Call && Call->getCalledFunction() == F)
        Recurses = true;
      else if (Call && !Call->isMustTailCall() && !Call->getIntrinsicID())
        Call->setTailCallKind(CallInst::TCK_NoTail);
    // This covers the calls that inlining brings, but would keep a recursion
    // from becoming a loop.
    if (!Recurses)
      F->addFnAttr("disable-tail-calls", "true");
  }
  return true;
}

template <typename... Types>
static FunctionCallee hook(Module &M, StringRef Name, Type *Result,
                           Types... Parameters) {
  return M.getOrInsertFunction(
      Name, AttributeList().addFnAttribute(M.getContext(), Attribute::NoUnwind),
      Result, Parameters...);
}

static void probe(Function &F, bool SharesGroup) {
  Module &M = *F.getParent();
  IRBuilder<> B(&F.front(), F.front().getFirstNonPHIOrDbgOrAlloca());
  Constant *Fields = ConstantStruct::getAnon({B.CreateGlobalString(F.getName()),
                                              B.getInt64(SharesGroup),
                                              B.getInt64(0), B.getInt64(0)});
  auto *Own = new GlobalVariable(M, Fields->getType(), false,
                                 GlobalValue::PrivateLinkage, Fields);
  // A source may have said that it has no effects.
  F.removeFnAttr(Attribute::Memory);
  for (User *Each : F.users())
    if (auto *Call = dyn_cast<CallBase>(Each))
      Call->removeFnAttr(Attribute::Memory);
  B.CreateCall(hook(M, probes::Enter, B.getVoidTy(), B.getPtrTy()), Own);
  EscapeEnumerator Ends(F, "leave",
                        /*HandleExceptions=*/F.getName().contains("_Z") ||
                            F.hasPersonalityFn());
  while (IRBuilder<> *End = Ends.Next())
    End->CreateCall(hook(M, probes::Leave, B.getVoidTy()));
}

bool addProbes(Module &M, StringRef Name) {
  for (Function *F : functionsNamed(M, Name))
    probe(*F, Name != AnyFunction);
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->canReturnTwice()) {
        IRBuilder<> B(&F.front(), F.front().begin());
        Value *Saved = B.CreateAlloca(B.getInt64Ty());
        B.SetInsertPoint(Call);
        B.CreateStore(B.CreateCall(hook(M, probes::Mark, B.getInt64Ty())),
                      Saved, /*isVolatile=*/true);
        B.SetInsertPoint(Call->getNextNode());
        B.CreateCall(hook(M, probes::Resume, B.getVoidTy(), B.getInt64Ty()),
                     B.CreateLoad(B.getInt64Ty(), Saved, /*isVolatile=*/true));
      }
  return true;
}

} // namespace jitbench
