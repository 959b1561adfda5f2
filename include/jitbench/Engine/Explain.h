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

/// This keeps an explanation quick.
constexpr uint64_t MaxExplainedSteps = 300'000;

/// From a compilation of their own, so that the timed code is the same with and
/// without --explain.
std::vector<Remark> remarksFor(CompileJob Job, const Builder &Tools);

/// What --explain shows. \p Result has its counts, and \p Inner is the hottest
/// loop within a call.
Listing explain(const Benchmark &S, const BenchmarkResult &Result,
                const std::optional<CodeSpan> &Inner,
                llvm::ArrayRef<Remark> Remarks);

} // namespace jitbench

#endif
