#include "Module.h"

#include "Module.h"
#include "jitbench/Target/Processor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace jitbench {

IRModule::IRModule(const CompileJob &Job, StringRef CPU,
                   ArrayRef<std::string> Features, OptRunner &RunOpt)
    : Job(Job), RunOpt(RunOpt), Text(Job.Text) {
  Triple Host(targetProcessor().Triple);
  std::string Problem;
  Machine.reset(TargetRegistry::lookupTarget(Host, Problem)
                    ->createTargetMachine(Host, CPU, join(Features, ","), {},
                                          Reloc::PIC_));
}

Error IRModule::parse() {
  SMDiagnostic Diagnostic;
  std::string Problem;
  raw_string_ostream Out(Problem);
  // Types keep their names only where no earlier module has taken them.
  if (M)
    for (StructType *Old : M->getIdentifiedStructTypes())
      Old->setName("");
  M = parseIR({Text, Job.Path}, Diagnostic, Context);
  if (!M)
    Diagnostic.print(nullptr, Out, false);
  else if (verifyModule(*M, &Out))
    Problem.insert(0, Job.Path + ": error: the module is not valid: ");
  if (!Problem.empty())
    return createStringError(StringRef(Problem).rtrim());
  M->setTargetTriple(Machine->getTargetTriple());
  M->setDataLayout(Machine->createDataLayout());
  return Error::success();
}

Error IRModule::runExternal(StringRef Pipeline) {
  return RunOpt(Job, Text, Pipeline,
                {"-mtriple=" + Machine->getTargetTriple().str(),
                 "-mcpu=" + Machine->getTargetCPU().str(),
                 "-mattr=" + Machine->getTargetFeatureString().str()})
      .moveInto(Text);
}

Error IRModule::read() {
  if (isExternal() && identify_magic(Text) == file_magic::bitcode)
    if (Error E = runExternal("verify"))
      return E;
  return parse();
}

StringMap<bool> IRModule::features() const {
  StringMap<bool> Enabled;
  for (const SubtargetFeatureKV &Feature :
       Machine->getMCSubtargetInfo()->getEnabledProcessorFeatures())
    Enabled[Feature.Key] = true;
  return Enabled;
}

void IRModule::keep(ArrayRef<GlobalValue *> Values) {
  if (isExternal())
    keepInText(Text, Values);
  appendToCompilerUsed(*M, Values);
}

Error IRModule::runPasses() {
  if (Job.Passes.empty())
    return Error::success();
  if (isExternal()) {
    Error Problem = runExternal(Job.Passes);
    return Problem ? std::move(Problem) : parse();
  }
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager CallGraphs;
  ModuleAnalysisManager Modules;
  PassInstrumentationCallbacks Callbacks;
  OptPassGateInstrumentation Bisection(Context);
  Bisection.registerCallbacks(Callbacks);
  PassBuilder Builder(Machine.get(), {}, {}, &Callbacks);
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(CallGraphs);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, CallGraphs, Modules);
  ModulePassManager Passes;
  if (Error E = Builder.parsePassPipeline(Passes, Job.Passes))
    return createStringError("error: --passes: " + toString(std::move(E)));
  Passes.run(*M, Modules);
  return Error::success();
}

void IRModule::inlineIfSmall(Function &Benchmark) {
  constexpr unsigned MaxInstructions = 50;
  if (Benchmark.getInstructionCount() > MaxInstructions ||
      Benchmark.hasFnAttribute(Attribute::NoInline))
    return;
  for (User *U : to_vector(Benchmark.users())) {
    auto *Call = dyn_cast<CallInst>(U);
    if (!Call || !Call->getFunction()->getName().starts_with(harness::Prefix))
      continue;
    if (InlineFunctionInfo Info; isExternal())
      Call->addFnAttr(Attribute::AlwaysInline);
    else
      InlineFunction(*Call, Info);
  }
}

Expected<std::string> IRModule::finish(ArrayRef<GlobalValue *> Harness) {
  keep(Harness);
  if (!isExternal()) {
    raw_string_ostream Out(Text = "");
    WriteBitcodeToFile(*M, Out);
    return Text;
  }
  Text += printHarness(*M, Text);
  if (Error E =
          Job.Passes.empty() ? Error::success() : runExternal("always-inline"))
    return E;
  return Text;
}

Expected<std::string> IRModule::withoutHarness() {
  if (isExternal() && Job.Passes.empty())
    return Text;
  if (Error E = read())
    return E;
  if (Error E = runPasses())
    return E;
  return isExternal() ? Text : finish({});
}

} // namespace jitbench
