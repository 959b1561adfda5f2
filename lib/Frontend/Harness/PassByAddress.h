// Spares the copy of a large by-value input.

#ifndef JITBENCH_LIB_FRONTEND_HARNESS_PASSBYADDRESS_H
#define JITBENCH_LIB_FRONTEND_HARNESS_PASSBYADDRESS_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace jitbench {

/// The ABI copies a large trivial argument onto the stack, which would put the
/// making of an input inside the timed loop. The harness passes the address of
/// a fresh value instead, and this points such calls at a clone of the function
/// that takes one.
void registerPassByAddress(llvm::PassBuilder &Passes);

} // namespace jitbench

#endif
