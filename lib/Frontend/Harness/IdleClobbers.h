// Clang gives every asm statement some clobbers, and the code generator looks
// each up by name among all registers. A harness has dozens of empty
// statements.

#ifndef JITBENCH_LIB_FRONTEND_HARNESS_IDLECLOBBERS_H
#define JITBENCH_LIB_FRONTEND_HARNESS_IDLECLOBBERS_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace jitbench {

/// Takes those that cannot change the code off a harness's empty statements.
void registerDropIdleClobbers(llvm::PassBuilder &Passes);

} // namespace jitbench

#endif
