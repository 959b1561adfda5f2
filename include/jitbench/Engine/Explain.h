// Text about a benchmark's compiled code.

#ifndef JITBENCH_ENGINE_EXPLAIN_H
#define JITBENCH_ENGINE_EXPLAIN_H

#include "jitbench/Analysis/Remarks.h"
#include "jitbench/Engine/Benchmark.h"

namespace jitbench {

/// What --asm and --ir show, and the source for an HTML report: a list for each
/// of \p All.
std::vector<std::vector<Listing>> makeListings(llvm::ArrayRef<Benchmark> All,
                                               const InsightOptions &Asked);

/// From a compilation of their own, so that the timed code is the same with and
/// without --explain.
std::vector<Remark> remarksFor(CompileJob Job, const Builder &Tools);

/// What --explain shows. \p Result has its counts, and \p Inner is the hottest
/// loop within a call, which makes so many \p Passes. \p Remarks are of the
/// source that has that loop.
Listing explain(const Benchmark &S, const BenchmarkResult &Result,
                const std::optional<CodeSpan> &Inner, uint64_t Passes,
                llvm::ArrayRef<Remark> Remarks);

} // namespace jitbench

#endif
