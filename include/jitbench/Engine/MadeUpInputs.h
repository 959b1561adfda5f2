// Settles on the inputs that are made up for a benchmark, and describes them.

#ifndef JITBENCH_ENGINE_MADEUPINPUTS_H
#define JITBENCH_ENGINE_MADEUPINPUTS_H

#include "jitbench/Engine/Launcher.h"

namespace jitbench {

/// What a trial of some parameters has come to.
struct Trial {
  /// How the benchmark failed; empty if it did not.
  std::string Error;
  values::Findings Seen;
  /// It crashed as it would on an address that is not aligned.
  bool MayNeedAlignment = false;
  /// The calls that were made.
  uint64_t Calls = 0;
};

/// \p Patient says that there is nothing left to try after a timeout.
using TrialRunner =
    llvm::function_ref<Trial(const std::vector<Shape> &, bool Patient)>;

/// Looks for sizes and ranges on which \p Try succeeds, the widest first, and
/// leaves the last that it tried in \p Parameters.
Trial searchInputs(std::vector<Shape> &Parameters, unsigned LoopDepth,
                   TrialRunner Try);

/// Gives each of \p All its inputs, or the reason why none suits it. Those that
/// are compared get the same. Returns notes.
std::vector<std::string> fitInputs(llvm::MutableArrayRef<Benchmark> All,
                                   llvm::ArrayRef<Pairing> Pairings,
                                   Launcher &Launch);

std::vector<MadeUpInput> describeInputs(llvm::ArrayRef<Shape> Parameters,
                                        bool Steady = false);

inline bool haveSameValues(llvm::ArrayRef<MadeUpInput> A,
                           llvm::ArrayRef<MadeUpInput> B) {
  return std::ranges::equal(A, B, {}, &MadeUpInput::Value, &MadeUpInput::Value);
}

} // namespace jitbench

#endif
