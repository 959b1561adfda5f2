// Rows of cells, and the summary that the table, Markdown and HTML all show.

#ifndef JITBENCH_LIB_REPORT_GRID_H
#define JITBENCH_LIB_REPORT_GRID_H

#include "jitbench/Core/Run.h"
#include "llvm/Support/raw_ostream.h"
#include <set>

namespace jitbench {

struct Grid {
  /// The first is the heading. Others may have fewer cells.
  std::vector<std::vector<std::string>> Rows;
  /// For each column; text is flush left and figures flush right.
  std::vector<bool> IsText;
};

/// The benchmarks of one run, one a row. Code size and compile time are there
/// with \p BuildCosts, or if the run asked for them.
Grid summaryGrid(const RunResults &Results, const Context &Run, bool BuildCosts,
                 const std::set<const BenchmarkResult *> &Hidden);

/// Their percentiles. It has only its heading if there are none.
Grid percentileGrid(const RunResults &Results, const Context &Run);

void writeAligned(const Grid &Cells, llvm::raw_ostream &Out);

} // namespace jitbench

#endif
