// Spares the copy of a large by-value input.

#include "jitbench/Harness/Passes.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace jitbench {

static SmallVector<unsigned> passedByAddress(const CallBase &Call,
                                             const Function &Callee) {
  SmallVector<unsigned> Numbers;
  for (const Argument &A : Callee.args())
    if (A.hasByValAttr() &&
        !Call.getAttributes().hasParamAttr(A.getArgNo(), Attribute::ByVal))
      Numbers.push_back(A.getArgNo());
  return Numbers;
}

namespace {
struct PassByAddress : PassInfoMixin<PassByAddress> {
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    DenseMap<Function *, Function *> Clones;
    for (Function &Caller : M) {
      if (!Caller.getName().contains(harness::Prefix))
        continue;
      for (Instruction &I : instructions(Caller)) {
        auto *Call = dyn_cast<CallBase>(&I);
        Function *Callee = Call ? Call->getCalledFunction() : nullptr;
        if (!Callee || Callee->isDeclaration() ||
            passedByAddress(*Call, *Callee).empty())
          continue;
        Function *&Clone = Clones[Callee];
        if (!Clone) {
          ValueToValueMapTy Mapping;
          Clone = CloneFunction(Callee, Mapping);
          Clone->setComdat(nullptr);
          Clone->setLinkage(GlobalValue::InternalLinkage);
          for (unsigned Number : passedByAddress(*Call, *Callee)) {
            Clone->removeParamAttr(Number, Attribute::ByVal);
            Clone->removeParamAttr(Number, Attribute::Alignment);
            Clone->addParamAttr(Number, Attribute::NoAlias);
          }
        }
        Call->setCalledFunction(Clone);
      }
    }
    return Clones.empty() ? PreservedAnalyses::all()
                          : PreservedAnalyses::none();
  }
};
} // namespace

void registerPassByAddress(PassBuilder &Passes) {
  Passes.registerPipelineStartEPCallback(
      [](ModulePassManager &Manager, OptimizationLevel) {
        Manager.addPass(PassByAddress());
      });
}

} // namespace jitbench
