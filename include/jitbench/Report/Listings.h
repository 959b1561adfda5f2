// The text for findings that results hold as text.

#ifndef JITBENCH_REPORT_LISTINGS_H
#define JITBENCH_REPORT_LISTINGS_H

#include "jitbench/Core/Findings.h"
#include "jitbench/Harness/Unit.h"
#include "llvm/ADT/ArrayRef.h"

namespace jitbench {

/// \p Result has its counts.
Listing listExplanation(const Explanation &Found,
                        const BenchmarkResult &Result);

/// So many changes were \p Tried.
Listing listSuggestions(llvm::ArrayRef<Suggestion> Found, size_t Tried);

/// A screenful, and for the HTML page the whole of the hot code.
std::vector<Listing> listProfile(const Profiled &Found);
/// What has gained and lost, in time per call. Each side has at least so many
/// \p Samples.
Listing listProfileChange(const BenchmarkResult &Own,
                          const BenchmarkResult &Baseline, size_t Samples);

std::string tabulate(llvm::ArrayRef<CalledFunction> All);

/// All that is made up for it.
std::vector<MadeUpInput> describeInputs(const FoundBenchmark &Found,
                                        bool Steady);

} // namespace jitbench

#endif
