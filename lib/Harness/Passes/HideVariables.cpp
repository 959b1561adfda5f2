// Keeps the optimizer from seeing every use of a snippet's variables. The
// harness does so for those that it can name. This reaches the rest, such as
// static locals and those in headers.

#include "Transforms.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace jitbench {

bool hideVariables(Module &M) {
  if (none_of(M, [](const Function &F) {
        return isHarness(F) && F.getName().ends_with(harness::Enter);
      }))
    return false;
  SmallVector<GlobalValue *> Hidden;
  for (GlobalVariable &V : M.globals())
    if (V.hasInternalLinkage() && !V.isConstant())
      Hidden.push_back(&V);
  appendToCompilerUsed(M, Hidden);
  return true;
}

} // namespace jitbench
