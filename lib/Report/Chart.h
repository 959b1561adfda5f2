// Times against a parameter, as an SVG element that needs no style sheet.

#ifndef JITBENCH_LIB_REPORT_CHART_H
#define JITBENCH_LIB_REPORT_CHART_H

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

} // namespace jitbench

#endif
