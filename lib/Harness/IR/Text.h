// Adds to a module as text. Another version of LLVM could not read the module
// back once this one had upgraded it, but it can read a harness.

#ifndef JITBENCH_LIB_HARNESS_IR_TEXT_H
#define JITBENCH_LIB_HARNESS_IR_TEXT_H

#include "llvm/ADT/ArrayRef.h"
#include <string>

namespace llvm {
class GlobalValue;
class Module;
class StringRef;
} // namespace llvm

namespace jitbench {

/// Lists \p Values in llvm.compiler.used.
void keepInText(std::string &Module,
                llvm::ArrayRef<llvm::GlobalValue *> Values);

/// What the harness has added to \p M, to follow \p Original, the text that \p
/// M was read from. Nothing else of \p M is left whole.
std::string printHarness(llvm::Module &M, llvm::StringRef Original);

} // namespace jitbench

#endif
