// Finds the commits that made a difference.

#ifndef JITBENCH_ENGINE_HISTORY_H
#define JITBENCH_ENGINE_HISTORY_H

#include "jitbench/Engine/Launcher.h"

namespace jitbench {

/// Versions go by their places in a history: 0 is the oldest.
struct Versions {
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
std::vector<Step> findSteps(const Versions &History, double FullRatio);

/// Gives the recipes for a revision, as --against would.
using RevisionRecipes = std::function<llvm::Expected<std::vector<Recipe>>(
    llvm::StringRef Revision)>;

/// Continues a sentence that starts with the benchmark's name.
llvm::Expected<std::string>
bisectHistory(const Benchmark &Own, const Benchmark &Baseline, double FullRatio,
              const RevisionRecipes &RecipesAt, const Request &Asked,
              const Builder &Tools, const Launcher &Model);

} // namespace jitbench

#endif
