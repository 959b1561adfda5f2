// Finds the optimization pass at which a variant falls behind its baseline.

#ifndef JITBENCH_ENGINE_BISECT_H
#define JITBENCH_ENGINE_BISECT_H

#include "jitbench/Engine/Launcher.h"

namespace jitbench {

/// Gives the variant's time over the baseline's, when each has run so many of
/// its passes.
using PassRatio = llvm::function_ref<llvm::Expected<double>(
    size_t BaselineLimit, size_t OwnLimit)>;

/// Continues a sentence that starts with the benchmark's name.
llvm::Expected<std::string>
findSlowingPass(llvm::ArrayRef<std::string> BaselinePasses,
                llvm::ArrayRef<std::string> OwnPasses, double FullRatio,
                PassRatio RatioAt);

/// The second's time over the first's, no finer than \p Resolution.
std::optional<double> timeRatio(llvm::ArrayRef<Benchmark> Sides,
                                double Resolution, const TimingOptions &Asked,
                                Launcher &Launch);

/// findSlowingPass(), by building and timing.
llvm::Expected<std::string>
bisect(const Benchmark &Own, const Benchmark &Baseline, double FullRatio,
       const Builder &Tools, const TimingOptions &Asked, const Launcher &Model);

} // namespace jitbench

#endif
