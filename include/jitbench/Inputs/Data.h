// Chooses the kind of made-up data by what a function does with it.

#ifndef JITBENCH_INPUTS_DATA_H
#define JITBENCH_INPUTS_DATA_H

#include "jitbench/Inputs/Search.h"

namespace jitbench {

/// How far each of the benchmarks that share the parameters gets on them.
/// Nothing if any fails. A brief look gives only the instructions.
using ReachFinder = llvm::function_ref<std::vector<Reach>(
    const std::vector<Shape> &, bool Brief)>;

/// Why a time would not be that of a function's work.
enum class Unreached { Nothing, Input, Code };

struct ChosenData {
  /// Of the parameters as they have been chosen.
  Trial Tried;
  Unreached Left = Unreached::Nothing;
  /// For the benchmark that gets least far.
  Reach Furthest;
};

/// \p Parameters have passed \p Plain. Gives them the plainest data that takes
/// every benchmark through its input and most of its code.
ChosenData chooseData(std::vector<Shape> &Parameters, const Trial &Plain,
                      TrialRunner Try, ReachFinder Find);

/// Lets calls in a row write the same buffers, where what those hold cannot
/// change the time. The timer's cost is then spread over many calls.
Trial reuseBuffers(std::vector<Shape> &Parameters, const Trial &Fresh,
                   TrialRunner Try);

} // namespace jitbench

#endif
