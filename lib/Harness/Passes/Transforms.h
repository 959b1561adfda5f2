// Each changes a module, and gives whether analyses of it
// are now out of date.

#ifndef JITBENCH_LIB_HARNESS_PASSES_TRANSFORMS_H
#define JITBENCH_LIB_HARNESS_PASSES_TRANSFORMS_H

#include "jitbench/ABI/Harness.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace jitbench {

inline bool isHarness(const llvm::Function &F) {
  return F.getName().contains(harness::Prefix);
}

bool passByAddress(llvm::Module &M);
bool hideVariables(llvm::Module &M);
bool dropIdleClobbers(llvm::Module &M);
bool addChecks(llvm::Module &M);
/// See FunctionNames.h for \p Name.
bool keepOnStack(llvm::Module &M, llvm::StringRef Name);
bool addProbes(llvm::Module &M, llvm::StringRef Name);

} // namespace jitbench

#endif
