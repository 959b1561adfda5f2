// A profile is read after small functions have been inlined, and has no entry
// for the harness: a copy of the benchmark that lay there by then would lose
// its branch weights. So the harness is marked as code that takes no part in
// profiles, into which nothing can be inlined.

#ifndef JITBENCH_LIB_FRONTEND_HARNESS_LATEINLINING_H
#define JITBENCH_LIB_FRONTEND_HARNESS_LATEINLINING_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace jitbench {

constexpr char NoProfile[] = "__attribute__((no_profile_instrument_function)) ";

/// The built-in compiler lifts the mark once the profile has been read.
void registerLateInlining(llvm::PassBuilder &Passes);

} // namespace jitbench

#endif
