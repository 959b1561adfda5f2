// Searches lists of passes or of versions, given ways to time them.

#ifndef JITBENCH_BISECT_SEARCH_H
#define JITBENCH_BISECT_SEARCH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <functional>
#include <optional>
#include <string>

namespace jitbench {

using PassList = llvm::ArrayRef<std::string>;

/// The first count of passes at which \p Holds, given that it does at \p Count
/// and not at zero. Nothing if it cannot be told.
std::optional<size_t>
findFirst(size_t Count, llvm::function_ref<std::optional<bool>(size_t)> Holds);

/// Whether step \p InOld of \p Old comes no later than step \p InNew of \p New,
/// going by the passes that the two share. Steps count from one.
bool comesFirst(PassList Old, size_t InOld, PassList New, size_t InNew);

/// Gives the variant's time over the baseline's, when each has run so many of
/// its passes.
using PassRatio = llvm::function_ref<std::optional<double>(size_t BaselineLimit,
                                                           size_t OwnLimit)>;
/// At the largest int, an older Clang would not list its passes.
constexpr size_t NoLimit = INT32_MAX - 1;

/// Stops both pipelines at the same place, and gives the step at which the
/// variant has lost half of the difference; zero if it has from the start.
std::optional<size_t> findSlowingPass(PassList Baseline, PassList Own,
                                      double FullRatio, PassRatio RatioAt);

/// Versions go by their places in a history: 0 is the oldest.
struct Timeline {
  size_t Last = 0;
  /// False if it does not build, or lacks the benchmark.
  std::function<bool(size_t)> Builds;
  std::function<bool(size_t, size_t)> AreIdentical;
  /// The second's time over the first's; nothing if one of them fails.
  std::function<std::optional<double>(size_t, size_t)> Ratio;
};

/// None of the versions between these two can be timed.
struct Step {
  size_t Before, After;
  double Ratio;
};

/// The steps that make up most of \p FullRatio, oldest first. Each has been
/// measured by itself.
std::vector<Step> findSteps(const Timeline &History, double FullRatio);

} // namespace jitbench

#endif
