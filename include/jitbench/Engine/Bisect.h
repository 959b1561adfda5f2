// Finds the optimization pass at which a variant falls behind its baseline.

#ifndef JITBENCH_ENGINE_BISECT_H
#define JITBENCH_ENGINE_BISECT_H

#include "jitbench/Engine/Launcher.h"

namespace jitbench {

/// The second's time over the first's, no finer than \p Resolution.
std::optional<double> timeRatio(llvm::ArrayRef<Benchmark> Sides,
                                double Resolution, const TimingOptions &Asked,
                                Launcher &Launch);

/// Continues a sentence that starts with the benchmark's name. What the pass
/// does to the IR is added to \p Listings.
llvm::Expected<std::string>
bisect(const Benchmark &Own, const Benchmark &Baseline, double FullRatio,
       const Builder &Tools, const TimingOptions &Asked, const Launcher &Model,
       std::vector<Listing> &Listings);

} // namespace jitbench

#endif
