// What --cold, --percentiles, --threads, --bytes and --items add to a time.

#ifndef JITBENCH_ENGINE_REGIMES_H
#define JITBENCH_ENGINE_REGIMES_H

#include "jitbench/Engine/Launcher.h"
#include "jitbench/Engine/Timing.h"

namespace jitbench {

/// Evaluates --bytes and --items for each of \p All.
llvm::Error findWork(llvm::MutableArrayRef<Benchmark> All,
                     const RegimeOptions &Asked, Launcher &Launch);

/// Adds hot times beside cold ones, and the times of single calls. Gives notes.
std::vector<std::string>
measureRegimes(llvm::ArrayRef<Benchmark> All,
               llvm::MutableArrayRef<TimedBenchmark> Times,
               const Request &Asked, TimingContext &Machine);

/// Adds throughput and scaling, once the times are final.
void addRates(llvm::ArrayRef<Benchmark> All,
              llvm::MutableArrayRef<TimedBenchmark> Times);

} // namespace jitbench

#endif
