// Keeps the optimizer from seeing every use of a snippet's variables.

#ifndef JITBENCH_LIB_FRONTEND_HARNESS_HIDEVARIABLES_H
#define JITBENCH_LIB_FRONTEND_HARNESS_HIDEVARIABLES_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace jitbench {

/// The harness does this for the variables that it can name. The built-in
/// compiler also reaches the rest, such as static locals and those in headers.
void registerHideVariables(llvm::PassBuilder &Passes);

} // namespace jitbench

#endif
