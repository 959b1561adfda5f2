// A profile is read after small functions have been inlined, and has no entry
// for the harness: a copy of the benchmark that lay there by then would lose
// its branch weights. So the harness is marked as code that takes no part in
// profiles, into which nothing can be inlined.

#include "jitbench/Harness/Passes.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace jitbench {

namespace {

struct AllowInlining : PassInfoMixin<AllowInlining> {
  static bool isRequired() { return true; }

  // Callees come first, so this is before the inliner reaches a timing loop.
  PreservedAnalyses run(LazyCallGraph::SCC &Callees, CGSCCAnalysisManager &,
                        LazyCallGraph &, CGSCCUpdateResult &) {
    if (!std::exchange(Done, true))
      for (Function &F : *Callees.begin()->getFunction().getParent())
        if (F.getName().contains(harness::Prefix))
          F.removeFnAttr(Attribute::NoProfile);
    return PreservedAnalyses::all();
  }

  bool Done = false;
};

} // namespace

void registerLateInlining(PassBuilder &Passes) {
  Passes.registerCGSCCOptimizerLateEPCallback(
      [](CGSCCPassManager &Manager, OptimizationLevel) {
        Manager.addPass(AllowInlining());
      });
}

} // namespace jitbench
