// What the built-in compiler's pipeline does for a harness.

#ifndef JITBENCH_HARNESS_PASSES_H
#define JITBENCH_HARNESS_PASSES_H

#include "jitbench/Harness/Unit.h"

namespace llvm {
class Module;
class PassBuilder;
} // namespace llvm

namespace jitbench {

/// The harness does this for the variables that it can name. The built-in
/// compiler also reaches the rest, such as static locals and those in headers.
void registerHideVariables(llvm::PassBuilder &Passes);

/// Takes those that cannot change the code off a harness's empty statements.
void registerDropIdleClobbers(llvm::PassBuilder &Passes);

constexpr char NoProfile[] = "__attribute__((no_profile_instrument_function)) ";

/// The built-in compiler lifts the mark once the profile has been read.
void registerLateInlining(llvm::PassBuilder &Passes);

/// The ABI copies a large trivial argument onto the stack, which would put the
/// making of an input inside the timed loop. The harness passes the address of
/// a fresh value instead, and this points such calls at a clone of the function
/// that takes one.
void registerPassByAddress(llvm::PassBuilder &Passes);

/// For each of \p Benchmarks that has made-up inputs; see Inputs/Uses.h.
void learnUses(llvm::Module &M, std::vector<FoundBenchmark> &Benchmarks);
void registerLearnUses(llvm::PassBuilder &Passes,
                       std::vector<FoundBenchmark> &Benchmarks);

} // namespace jitbench

#endif
