// An IR source on its way to the compiler. For the built-in one it is edited in
// memory; another one gets the user's own text, through its own opt.

#ifndef JITBENCH_LIB_HARNESS_IR_MODULE_H
#define JITBENCH_LIB_HARNESS_IR_MODULE_H

#include "jitbench/Harness/IR.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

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

} // namespace jitbench

#endif
