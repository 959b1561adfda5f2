// The tables and warnings that the terminal, Markdown and HTML all show.

#ifndef JITBENCH_LIB_REPORT_CONTENTS_H
#define JITBENCH_LIB_REPORT_CONTENTS_H

#include "Grid.h"
#include "jitbench/Core/Format.h"
#include <set>

namespace jitbench {

struct TableBlock {
  Grid Cells;
  /// Sentences that follow it.
  std::vector<std::string> Remarks;
  /// Whether it is a sweep's grid, which has its verdicts in it.
  bool IsSweep = false;
};

struct Contents {
  /// For each run in which anything was timed.
  std::vector<std::pair<Context, std::vector<TableBlock>>> Runs;
  /// Those that a grid shows, and that need no sentence.
  std::set<const Comparison *> InGrids;
};

Contents contentsOf(const RunResults &Results, const View &Options);

/// Those to show with each benchmark. One that many points of a sweep share is
/// given at the first of them, and names the others.
std::vector<std::vector<Warning>> warningsToShow(const RunResults &Results,
                                                 const View &Options);

} // namespace jitbench

#endif
