// Clang gives every asm statement some clobbers, and the code generator looks
// each up by name among all registers. A harness has dozens of empty
// statements. This takes off those that cannot change the code.

#include "Transforms.h"
#include "jitbench/Target/Target.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace jitbench {

static void dropFrom(CallBase &Call) {
  const auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand());
  if (!Asm || !Asm->getAsmString().empty() || !Asm->hasSideEffects())
    return;
  auto [Before, After] =
      Asm->getConstraintString().split(targetFamily().idleClobbers());
  Call.setCalledOperand(
      InlineAsm::get(Asm->getFunctionType(), "", (Before + After).str(), true,
                     Asm->isAlignStack(), Asm->getDialect(), Asm->canThrow()));
}

bool dropIdleClobbers(Module &M) {
  for (Function &F : make_filter_range(M, isHarness))
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        dropFrom(*Call);
  return false;
}

} // namespace jitbench
