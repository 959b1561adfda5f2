// Clang gives every asm statement some clobbers, and the code generator looks
// each up by name among all registers. A harness has dozens of empty
// statements.

#include "jitbench/Harness/Passes.h"
#include "jitbench/Target/Target.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace jitbench {

static void dropIdleClobbers(CallBase &Call) {
  const auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand());
  if (!Asm || !Asm->getAsmString().empty() || !Asm->hasSideEffects())
    return;
  auto [Before, After] =
      Asm->getConstraintString().split(hostTarget().idleClobbers());
  Call.setCalledOperand(
      InlineAsm::get(Asm->getFunctionType(), "", (Before + After).str(), true,
                     Asm->isAlignStack(), Asm->getDialect(), Asm->canThrow()));
}

namespace {
struct DropIdleClobbers : PassInfoMixin<DropIdleClobbers> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    for (Function &F : M)
      if (F.getName().contains(harness::Prefix))
        for (Instruction &I : instructions(F))
          if (auto *Call = dyn_cast<CallBase>(&I))
            dropIdleClobbers(*Call);
    return PreservedAnalyses::all();
  }
};
} // namespace

void registerDropIdleClobbers(PassBuilder &Passes) {
  Passes.registerOptimizerLastEPCallback(
      [](ModulePassManager &Manager, OptimizationLevel, ThinOrFullLTOPhase) {
        Manager.addPass(DropIdleClobbers());
      });
}

} // namespace jitbench
