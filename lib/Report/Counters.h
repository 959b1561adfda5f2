// Titles for counters, whose names alone may collide.

#ifndef JITBENCH_LIB_REPORT_COUNTERS_H
#define JITBENCH_LIB_REPORT_COUNTERS_H

#include "jitbench/Core/Result.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace jitbench {

/// The benchmark's own, and jitbench's.
CounterValues countersOf(const BenchmarkResult &B);

/// A title for each counter that any of \p All has: its name or, if that is
/// \p Taken or another counter's, "origin:name". A user's goes first.
std::map<std::string, CounterId>
counterTitles(llvm::ArrayRef<const BenchmarkResult *> All,
              llvm::ArrayRef<llvm::StringRef> Taken = {});

/// countersOf(), by their titles.
std::map<std::string, double> titledCounters(const BenchmarkResult &B);

/// Times beside the main one, in order: "hot_ns", "p99_ns" and their like.
std::vector<std::pair<std::string, double>>
furtherTimes(const BenchmarkResult &B);

} // namespace jitbench

#endif
