// A sweep over several parameters: sizes down, alternatives across.

#ifndef JITBENCH_LIB_REPORT_SWEEPGRID_H
#define JITBENCH_LIB_REPORT_SWEEPGRID_H

#include "Contents.h"
#include "Panels.h"

namespace jitbench {

/// The benchmarks of one run and their comparisons, by name and variant.
struct RunIndex {
  RunIndex(const RunResults &Results, const Context &Run);

  std::map<std::string, const BenchmarkResult *> Benchmarks;
  std::multimap<std::string, const Comparison *> Comparisons;
};

/// Adds to \p Shown the comparisons that its cells give.
std::vector<TableBlock> sweepGrids(const Panel &P, const RunIndex &Run,
                                   std::set<const Comparison *> &Shown);

} // namespace jitbench

#endif
