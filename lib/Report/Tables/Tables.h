// Results as rows and columns, which several formats draw.

#ifndef JITBENCH_LIB_REPORT_TABLES_TABLES_H
#define JITBENCH_LIB_REPORT_TABLES_TABLES_H

#include "Plots/Plots.h"
#include "jitbench/Core/Format.h"
#include "jitbench/Core/Result.h"
#include "jitbench/Core/Run.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"
#include <set>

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
