// Fits made-up inputs to the code, before that is optimized.

#include "jitbench/Harness/Passes.h"
#include "jitbench/Inputs/Uses.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace jitbench {

void learnUses(Module &M, std::vector<FoundBenchmark> &Benchmarks) {
  for (FoundBenchmark &B : Benchmarks)
    // A name from an asm label carries a mark that keeps it from being mangled.
    for (const char *Mark : {"", "\1"})
      if (Function *Call = M.getFunction(Mark + B.Harness + harness::Call);
          Call && B.hasMadeUpInputs())
        B.LoopDepth = learnUses(*Call, B.Parameters);
}

namespace {
struct LearnUses : PassInfoMixin<LearnUses> {
  static bool isRequired() { return true; }
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    learnUses(M, Benchmarks);
    return PreservedAnalyses::all();
  }
  std::vector<FoundBenchmark> &Benchmarks;
};
} // namespace

void registerLearnUses(PassBuilder &Passes,
                       std::vector<FoundBenchmark> &Benchmarks) {
  Passes.registerPipelineStartEPCallback(
      [&](ModulePassManager &Manager, OptimizationLevel) {
        Manager.addPass(LearnUses{{}, Benchmarks});
      });
}

} // namespace jitbench
