// Settles on the inputs that are made up for a benchmark.

#ifndef JITBENCH_INPUTS_SEARCH_H
#define JITBENCH_INPUTS_SEARCH_H

#include "jitbench/Core/BenchmarkId.h"
#include "jitbench/Inputs/Shape.h"
#include "llvm/ADT/ArrayRef.h"

namespace jitbench {

/// Made-up inputs repeat after no more calls, which no predictor remembers.
constexpr uint64_t MaxInputPeriod = 1 << 18;

/// Whether \p Test holds for any part of a parameter that is made up.
inline bool anyMadeUp(llvm::ArrayRef<Shape> Parameters,
                      llvm::function_ref<bool(const Shape &)> Test) {
  return llvm::any_of(
      Parameters, [&](const Shape &P) { return P.Form.MadeUp && P.any(Test); });
}

/// How far some calls get. It depends on no clock.
struct Reach {
  /// Of a call.
  double Instructions = 0;
  /// The program's code that has run, and all of the functions that hold it.
  double CodeBytes = 0, EnteredBytes = 0;
  /// Whether every call takes each branch equally often.
  bool OnePath = false;
  /// The user's lines in those functions, where much code has not run.
  size_t Lines = 0;
  std::vector<Location> Missed;
};

/// What a trial of some parameters has come to.
struct Trial {
  /// How the benchmark failed; empty if it did not.
  std::string Error;
  values::Findings Seen;
  /// It crashed as it would on an address that is not aligned.
  bool MayNeedAlignment = false;
  /// The calls that were made.
  uint64_t Calls = 0;
  /// It ran out of time or of stack, as right code may on a large number.
  bool TooLarge = false;
  /// Of several benchmarks that were tried together, another did not fail.
  bool OthersPassed = false;
  /// From a search: the first parameters that it gave up for such a failure.
  std::vector<Shape> Disputed;
  /// No input can help, as where the processor lacks an instruction.
  bool Hopeless = false;
  /// For each benchmark, if it has passed and could be followed.
  std::vector<Reach> Sides;
};

/// \p Patient says that there is nothing left to try after a timeout.
using TrialRunner =
    llvm::function_ref<Trial(const std::vector<Shape> &, bool Patient)>;

/// Looks for sizes and ranges on which \p Try succeeds, the widest first, and
/// leaves the last that it tried in \p Parameters.
Trial searchInputs(std::vector<Shape> &Parameters, unsigned LoopDepth,
                   TrialRunner Try);

/// Grows buffers, and makes them fresh, as the crashes of \p Try say.
Trial tryAndMend(std::vector<Shape> &Parameters, bool Patient, TrialRunner Try);

/// Elements that take no more vary from call to call, as scalars do.
constexpr uint64_t SmallBytes = 64;
/// All that the pointers in \p S lead to.
double bytesBehind(const Shape &S);

// Sharing.cpp

/// Whether one set of made-up values serves both lists of parameters.
bool canShareValues(llvm::ArrayRef<Shape> A, llvm::ArrayRef<Shape> B);
/// Makes \p Joint suit \p Other too.
void mergeValues(std::vector<Shape> &Joint, llvm::ArrayRef<Shape> Other);
/// The names and the harness's functions of \p Own stay.
void adoptValues(std::vector<Shape> &Own, llvm::ArrayRef<Shape> Chosen);
bool haveSameValues(llvm::ArrayRef<Shape> A, llvm::ArrayRef<Shape> B);

} // namespace jitbench

#endif
