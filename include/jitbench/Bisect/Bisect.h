// Finds the pass at which a variant falls behind its baseline, or the commits
// that made a difference.

#ifndef JITBENCH_BISECT_BISECT_H
#define JITBENCH_BISECT_BISECT_H

#include "jitbench/Run/Benchmark.h"

namespace jitbench {

struct Bisection {
  const Benchmark &Own, &Baseline;
  double FullRatio;
  const Builder &Tools;
  /// The second's figure over the first's, no finer than a resolution.
  std::function<std::optional<double>(const Benchmark &, const Benchmark &,
                                      double)>
      RatioOf;
  Metric By = Metric::Time;
};

/// What the pass does to the IR is added to \p Listings.
Message bisectPasses(const Bisection &Task, std::vector<Listing> &Listings);

/// Gives the same benchmark at a commit, if that builds and has it.
using CommitBuilder =
    std::function<std::optional<Benchmark>(llvm::StringRef Hash)>;
Message bisectCommits(const Bisection &Task, const CommitBuilder &BuildAt);

} // namespace jitbench

#endif
