// Results as SVG, for the plot format and the HTML page.

#ifndef JITBENCH_LIB_REPORT_PLOTS_PLOTS_H
#define JITBENCH_LIB_REPORT_PLOTS_PLOTS_H

#include "jitbench/Core/Run.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace jitbench {

struct Tick {
  double Value;
  std::string Label;
};

struct Curve {
  struct Point {
    double X, TimeNs;
    Interval IntervalNs;
  };
  /// For the legend, if it is not empty.
  std::string Name;
  /// In order.
  std::vector<Point> Points;
};

struct Chart {
  std::string Title, XTitle;
  bool IsLogarithmic = false;
  /// The first and the last are the ends of the axis. With none, the chart is a
  /// list of bars, one for the point of each curve.
  std::vector<Tick> XTicks;
  std::vector<Curve> Curves;
  /// Times that its axis covers beside its own, so that neighbours share one.
  std::vector<double> AlsoCovers;
};

/// Curves for each function that is swept over a size, and bars for the rest.
std::vector<Chart> chartsOf(const RunResults &Results);

constexpr double ChartWidth = 400;
double heightOf(const Chart &C);
/// \p Attributes can place it within another SVG element.
void drawChart(const Chart &C, llvm::raw_ostream &Out,
               llvm::StringRef Attributes = "");

/// Round values from at most \p Range.Low to at least \p Range.High.
std::vector<double> roundTicks(Interval Range, bool IsLogarithmic);

struct Panel {
  struct Series {
    /// The values of the other parameters, and the variant.
    std::string Name;
    /// For each of Values; null where there is none.
    std::vector<const BenchmarkResult *> Results;
    /// Its values of further sizes. Series compete only where these agree.
    std::string Sizes;
  };

  std::string Function;
  /// The size, if anything is one. Empty if nothing varies but the variant.
  std::string Parameter;
  std::vector<std::string> Values;
  bool IsNumeric = false;
  std::vector<Series> All;
  /// Whether --set or --threads varies more than one thing.
  bool HasSeveralParameters = false;
  /// Whether one would choose among the series.
  bool AreAlternatives = true;
};

std::vector<Panel> panelsOf(const RunResults &Results, const Context &Run);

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
