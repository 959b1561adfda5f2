// SVG plots for the HTML report. Their colours come from its style sheet.

#ifndef JITBENCH_LIB_REPORT_PLOTS_H
#define JITBENCH_LIB_REPORT_PLOTS_H

#include "jitbench/Core/Run.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace jitbench {

void plotDistribution(const BenchmarkResult &B, llvm::raw_ostream &Out);
void plotTimeline(const BenchmarkResult &B, llvm::raw_ostream &Out);
void plotPercentiles(const CallTimes &Times, llvm::raw_ostream &Out);

/// \p Range is the axis that all comparisons share.
void plotComparison(const Comparison &C, Interval Range,
                    llvm::raw_ostream &Out);
/// One for each of \p Revisions, which are escaped; null where it has no time.
void plotHistory(llvm::ArrayRef<const BenchmarkResult *> Results,
                 llvm::ArrayRef<std::string> Revisions, llvm::raw_ostream &Out);

} // namespace jitbench

#endif
