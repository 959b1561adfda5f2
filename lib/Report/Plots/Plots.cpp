// SVG plots for the HTML report. Their colours come from its style sheet.

#include "Plots.h"
#include "Text.h"
#include "jitbench/Core/Units.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"
#include <cmath>
#include <functional>

using namespace llvm;

namespace jitbench {

constexpr double Width = 360, MinX = 56, MaxX = 330, MinY = 12, LabelRoom = 24;

namespace {
struct Axis {
  Interval Range;
  std::function<std::string(double)> Label;
  bool Logarithmic = false;

  /// From 0 to 1. Values beyond the range sit on its edge.
  double share(double Value) const {
    double Share = Logarithmic ? std::log(Value / Range.Low) /
                                     std::log(Range.High / Range.Low)
                               : (Value - Range.Low) / (Range.High - Range.Low);
    return std::isnan(Share) ? 0.5 : std::clamp(Share, 0.0, 1.0);
  }
  double valueAt(double Share) const {
    return Logarithmic ? Range.Low * std::pow(Range.High / Range.Low, Share)
                       : std::lerp(Range.Low, Range.High, Share);
  }
};

/// Opens a plot with its grid and labels, and closes it when it ends.
class SmallPlot {
public:
  SmallPlot(StringRef Title, double Height, Axis X, Axis Y, raw_ostream &Out)
      : X(X), Y(Y), Bottom(Height - LabelRoom), Out(Out) {
    Out << formatv(
        R"(<svg viewBox="0 0 {0:F0} {1:F0}" role="img" aria-label="{2}">)",
        Width, Height, Title);
    for (double Share : {0.0, 0.5, 1.0}) {
      double AtX = std::lerp(MinX, MaxX, Share),
             AtY = std::lerp(Bottom, MinY, Share);
      line("grid", AtX, MinY, AtX, Bottom);
      text("middle", AtX, Bottom + 16, X.Label(X.valueAt(Share)));
      if (!Y.Label)
        continue;
      line("grid", MinX, AtY, MaxX, AtY);
      text("end", MinX - 5, AtY + 4, Y.Label(Y.valueAt(Share)));
    }
  }
  ~SmallPlot() { Out << "</svg>\n"; }

  double x(double Value) const { return std::lerp(MinX, MaxX, X.share(Value)); }
  double y(double Value) const {
    return std::lerp(Bottom, MinY, Y.share(Value));
  }
  void line(StringRef Class, double X1, double Y1, double X2, double Y2) {
    Out << formatv(R"(<path class="{0}" d="M{1:F1} {2:F1}L{3:F1} {4:F1}"/>)",
                   Class, X1, Y1, X2, Y2);
  }
  void dot(StringRef Class, double AtX, double AtY, int Radius) {
    Out << formatv(R"(<circle class="{0}" cx="{1:F1}" cy="{2:F1}" r="{3}"/>)",
                   Class, x(AtX), y(AtY), Radius);
  }

private:
  void text(StringRef Anchor, double AtX, double AtY, const std::string &Text) {
    Out << formatv(
        R"(<text text-anchor="{0}" x="{1:F1}" y="{2:F1}">{3}</text>)", Anchor,
        AtX, AtY, Text);
  }

  Axis X, Y;
  double Bottom;
  raw_ostream &Out;
};
} // namespace

static std::string formatWhole(double Value) {
  return formatCount(std::llround(Value));
}

/// Leaves out far outliers, and is wide enough that its labels differ.
static Interval rangeOf(const std::vector<double> &Times) {
  double Low = quantile(Times, 0), High = quantile(Times, 0.95);
  double Padding = std::max({0.1 * (High - Low), 0.01 * High, 0.01});
  return {std::max(Low - Padding, 0.0), High + Padding};
}

void plotDistribution(const BenchmarkResult &B, raw_ostream &Out) {
  constexpr size_t Bins = 34;
  std::vector<double> Times = B.samples(), Counts(Bins);
  Axis X{rangeOf(Times), formatDuration};
  for (double Time : Times)
    ++Counts[std::min<size_t>(X.share(Time) * Bins, Bins - 1)];
  double Most = 2 * std::ceil(std::ranges::max(Counts) / 2);
  SmallPlot Plot("Distribution of samples", 150, X, {{0, Most}, formatWhole},
                 Out);
  for (auto [Bin, Count] : enumerate(Counts))
    if (double At = std::lerp(MinX, MaxX, (Bin + 0.5) / Bins); Count)
      Plot.line("bar s0", At, Plot.y(0), At, Plot.y(Count));
  Plot.line("mark", Plot.x(B.TimeNs), Plot.y(0), Plot.x(B.TimeNs),
            Plot.y(Most));
}

void plotTimeline(const BenchmarkResult &B, raw_ostream &Out) {
  constexpr size_t MaxDots = 500;
  size_t Count = B.Activity.size(), Stride = divideCeil(Count, MaxDots),
         SampleStride = divideCeil(B.samples().size(), MaxDots);
  SmallPlot Plot("Measurements in order", 150,
                 {{0, static_cast<double>(Count)}, formatWhole},
                 {rangeOf(B.samples()), formatDuration}, Out);
  for (auto [Index, M] : enumerate(B.Activity))
    if (bool IsSample = M.Purpose == Objective::Sample;
        Index % (IsSample ? SampleStride : Stride) == 0)
      Plot.dot(IsSample ? "s0" : "warmup s1", Index + 1, M.TimeNs, 2);
  Plot.line("mark", MinX, Plot.y(B.TimeNs), MaxX, Plot.y(B.TimeNs));
}

void plotPercentiles(const CallTimes &Times, raw_ostream &Out) {
  Chart Own{.Title = "Single calls", .XTitle = "percentile", .Curves = {{}}};
  for (const Percentile &P : Times.Percentiles) {
    double At = Own.XTicks.size();
    Own.XTicks.push_back({At, nameOfRank(P.Rank)});
    if (P.Resolved)
      Own.Curves[0].Points.push_back({At, P.TimeNs, P.IntervalNs});
  }
  if (!Own.Curves[0].Points.empty())
    drawChart(Own, Out);
}

void plotComparison(const Comparison &C, Interval Range, raw_ostream &Out) {
  SmallPlot Plot("Ratio and its interval", 56, {Range, formatRatio, true},
                 {{-1, 1}, nullptr}, Out);
  std::string Class(nameOf(C.Outcome));
  Plot.line("mark", Plot.x(1), Plot.y(-1), Plot.x(1), Plot.y(1));
  Plot.line(Class, Plot.x(C.Bounds.Low), Plot.y(0), Plot.x(C.Bounds.High),
            Plot.y(0));
  Plot.dot(Class, C.Ratio, 0, 4);
}

void plotHistory(ArrayRef<const BenchmarkResult *> Results,
                 ArrayRef<std::string> Revisions, raw_ostream &Out) {
  double Highest = 0;
  for (const BenchmarkResult *B : Results)
    Highest =
        std::max(Highest, B ? std::min(B->IntervalNs.High, 2 * B->TimeNs) : 0);
  auto Revision = [&](double At) {
    return At == std::floor(At) ? Revisions[At] : "";
  };
  SmallPlot Plot("Time by revision", 170,
                 {{0, Revisions.size() - 1.0}, Revision},
                 {{0, 1.05 * Highest}, formatDuration}, Out);
  for (auto [Index, B] : enumerate(Results)) {
    if (!B)
      continue;
    Out << "<g><title>" << Revisions[Index] << ": " << formatDuration(B->TimeNs)
        << "</title>";
    if (const BenchmarkResult *Before = Index ? Results[Index - 1] : nullptr)
      Plot.line("s0", Plot.x(Index - 1), Plot.y(Before->TimeNs), Plot.x(Index),
                Plot.y(B->TimeNs));
    Plot.line("s0", Plot.x(Index), Plot.y(B->IntervalNs.Low), Plot.x(Index),
              Plot.y(B->IntervalNs.High));
    Plot.dot(B->Warnings.empty() ? "s0" : "s1", Index, B->TimeNs, 3);
    Out << "</g>";
  }
}

} // namespace jitbench
