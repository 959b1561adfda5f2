// An IR source on its way to the compiler. For the built-in one it is edited in
// memory; another one gets the user's own text, through its own opt.

#ifndef JITBENCH_LIB_HARNESS_IR_MODULE_H
#define JITBENCH_LIB_HARNESS_IR_MODULE_H

#include "jitbench/Harness/Harness.h"
#include "jitbench/Harness/Unit.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"
#include <string>

namespace llvm {
class GlobalValue;
class Module;
class StringRef;
} // namespace llvm

namespace jitbench {

class IRModule {
public:
  IRModule(const CompileJob &Job, llvm::StringRef CPU,
           llvm::ArrayRef<std::string> Features, OptRunner &RunOpt);

  llvm::Error read();
  llvm::Module &module() { return *M; }
  /// Those of the processor that it is compiled for.
  llvm::StringMap<bool> features() const;

  /// No pass removes \p Values, or knows all their uses.
  void keep(llvm::ArrayRef<llvm::GlobalValue *> Values);
  /// Those of the job, if it has any. This may replace module().
  llvm::Error runPasses();
  /// Stands in for the inliner, which no longer runs after a user's pipeline.
  void inlineIfSmall(llvm::Function &Benchmark);

  /// These give what the compiler is to read.
  llvm::Expected<std::string>
  finish(llvm::ArrayRef<llvm::GlobalValue *> Harness);
  llvm::Expected<std::string> withoutHarness();

private:
  bool isExternal() const { return !Job.Compiler.empty(); }
  llvm::Error parse();
  llvm::Error runExternal(llvm::StringRef Pipeline);

  const CompileJob &Job;
  OptRunner &RunOpt;
  std::unique_ptr<llvm::TargetMachine> Machine;
  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> M;
  std::string Text;
};

/// Each gives the functions that it adds.
llvm::Function *writeCall(llvm::Function &Benchmark,
                          const FoundBenchmark &Found);
/// \p Features are the processor's. Says in \p Found how calls are made.
std::vector<llvm::Function *> writeLoops(llvm::Function &Benchmark,
                                         FoundBenchmark &Found,
                                         llvm::StringMap<bool> Features,
                                         bool Latency);
llvm::Function *writeLocator(llvm::GlobalVariable &Variable,
                             const std::string &Name);

/// Lists \p Values in llvm.compiler.used.
void keepInText(std::string &Module,
                llvm::ArrayRef<llvm::GlobalValue *> Values);

/// What the harness has added to \p M, to follow \p Original, the text that \p
/// M was read from. Nothing else of \p M is left whole.
std::string printHarness(llvm::Module &M, llvm::StringRef Original);

} // namespace jitbench

#endif
