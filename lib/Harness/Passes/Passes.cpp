#include "Transforms.h"
#include "jitbench/Harness/FunctionNames.h"
#include "jitbench/Harness/Harness.h"
#include "jitbench/Inputs/Uses.h"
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

/// The runtime that records profiles looks for a build ID in the ELF header. A
/// program that ORC links has none, and zeros say so.
static bool addEmptyHeader(Module &M) {
  constexpr char Name[] = "__ehdr_start";
  if (!M.getNamedValue("__llvm_profile_raw_version") || M.getNamedValue(Name))
    return false;
  auto *Header = ArrayType::get(Type::getInt64Ty(M.getContext()), 8);
  M.insertGlobalVariable(
      new GlobalVariable(Header, true, GlobalValue::WeakAnyLinkage,
                         Constant::getNullValue(Header), Name));
  return true;
}

namespace {
/// A limit on passes stops one that is not \p Required.
template <bool Required> struct Transform : PassInfoMixin<Transform<Required>> {
  static bool isRequired() { return Required; }
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    return Apply(M) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
  std::function<bool(Module &)> Apply;
};

/// A profile is read after small functions have been inlined, and has no entry
/// for the harness: a copy of the benchmark that lay there by then would lose
/// its branch weights. So the harness is marked as code that takes no part in
/// profiles, into which nothing can be inlined. This lifts the mark.
struct AllowInlining : PassInfoMixin<AllowInlining> {
  static bool isRequired() { return true; }

  // Callees come first, so this is before the inliner reaches a timing loop.
  PreservedAnalyses run(LazyCallGraph::SCC &Callees, CGSCCAnalysisManager &,
                        LazyCallGraph &, CGSCCUpdateResult &) {
    if (!std::exchange(Done, true))
      for (Function &F : *Callees.begin()->getFunction().getParent())
        if (isHarness(F))
          F.removeFnAttr(Attribute::NoProfile);
    return PreservedAnalyses::all();
  }

  bool Done = false;
};
} // namespace

void registerPasses(PassBuilder &Passes, const CompileJob &Job,
                    std::vector<FoundBenchmark> &Benchmarks) {
  Passes.registerPipelineStartEPCallback([&](ModulePassManager &Manager, auto) {
    Manager.addPass(Transform<true>{{}, passByAddress});
    Manager.addPass(Transform<false>{{}, hideVariables});
    for (const std::string &Name : Job.Sampled)
      if (Name != AnyFunction)
        Manager.addPass(Transform<true>{
            {}, [&](Module &M) { return keepOnStack(M, Name); }});
    if (!Job.Probed.empty())
      Manager.addPass(Transform<true>{
          {}, [&](Module &M) { return addProbes(M, Job.Probed); }});
    if (Job.Checked)
      Manager.addPass(Transform<true>{{}, addChecks});
    else if (Job.Kind != Language::IR)
      Manager.addPass(Transform<true>{{}, [&](Module &M) {
                                        learnUses(M, Benchmarks);
                                        return false;
                                      }});
  });
  Passes.registerCGSCCOptimizerLateEPCallback(
      [](CGSCCPassManager &Manager, auto) {
        Manager.addPass(AllowInlining());
      });
  Passes.registerOptimizerLastEPCallback(
      [](ModulePassManager &Manager, auto, auto) {
        Manager.addPass(Transform<true>{{}, addEmptyHeader});
      });
  // Whoever reads the IR should find it as Clang makes it.
  if (!Job.KeepIR && !Job.EmitIR)
    Passes.registerOptimizerLastEPCallback(
        [](ModulePassManager &Manager, auto, auto) {
          Manager.addPass(Transform<false>{{}, dropIdleClobbers});
        });
}

} // namespace jitbench
