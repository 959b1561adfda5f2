// Keeps the optimizer from seeing every use of a snippet's variables.

#include "jitbench/Harness/Passes.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace jitbench {

namespace {
struct HideVariables : PassInfoMixin<HideVariables> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    if (none_of(M, [](const Function &F) {
          return F.getName().contains(harness::Prefix) &&
                 F.getName().ends_with(harness::Enter);
        }))
      return PreservedAnalyses::all();
    SmallVector<GlobalValue *> Hidden;
    for (GlobalVariable &V : M.globals())
      if (V.hasInternalLinkage() && !V.isConstant())
        Hidden.push_back(&V);
    appendToCompilerUsed(M, Hidden);
    return PreservedAnalyses::none();
  }
};
} // namespace

void registerHideVariables(PassBuilder &Passes) {
  Passes.registerPipelineStartEPCallback(
      [](ModulePassManager &Manager, OptimizationLevel) {
        Manager.addPass(HideVariables());
      });
}

} // namespace jitbench
