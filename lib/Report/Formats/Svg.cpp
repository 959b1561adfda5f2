// Chooses the charts for results, and puts them side by side in one file.

#include "Plots/Plots.h"
#include "Writers.h"
#include "jitbench/Stats/Summary.h"
#include "jitbench/Support/Sizes.h"
#include "jitbench/Support/SortBy.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>
#include <set>

using namespace llvm;

namespace jitbench {

static bool isPowerOfTwo(double Value) {
  return Value >= 1 && Value == std::exp2(std::round(std::log2(Value)));
}

static std::string formatSizeTick(double Value, bool Binary) {
  size_t Power = 0;
  for (double Base = Binary ? 1024 : 1000; Value >= Base && Power < 4; ++Power)
    Value /= Base;
  return StringRef(formatFixed(Value, 6)).rtrim('0').rtrim('.').str() +
         (Binary ? std::array{"", "Ki", "Mi", "Gi", "Ti"}
                 : std::array{"", "k", "M", "G", "T"})[Power];
}

static void chooseAxis(const std::vector<double> &Sizes, Chart &C) {
  constexpr double LeastSpan = 4, MaxSteps = 6;
  auto [Low, High] = std::ranges::minmax(Sizes);
  double Middle = median(Sizes);
  // Geometric sizes have their middle nearer to that kind of mean.
  C.IsLogarithmic = Low > 0 && High >= LeastSpan * Low &&
                    (Sizes.size() == 2 || Middle - std::sqrt(Low * High) <
                                              (Low + High) / 2 - Middle);
  bool Binary = C.IsLogarithmic && all_of(Sizes, isPowerOfTwo),
       Whole =
           all_of(Sizes, [](double Size) { return Size == std::floor(Size); });
  std::vector<double> Ticks =
      Binary ? std::vector{Low} : roundTicks({Low, High}, C.IsLogarithmic);
  for (double Step = std::exp2(std::ceil(std::log2(High / Low) / MaxSteps));
       Binary && Ticks.back() < High;)
    Ticks.push_back(Ticks.back() * Step);
  for (double Value : Ticks)
    if (!Whole || Value == std::floor(Value))
      C.XTicks.push_back({Value, formatSizeTick(Value, Binary)});
}

static bool hasTime(const BenchmarkResult *B) {
  return B && !B->Error && !B->warned(WarningKind::NoWork);
}

static Chart curvesOf(const Panel &P, const std::string &Title) {
  Chart C{Title, P.Parameter};
  std::vector<double> Sizes;
  Sizes.reserve(P.Values.size());
  for (const std::string &Value : P.Values)
    Sizes.push_back(sizeOf(Value).value_or(0));
  chooseAxis(Sizes, C);
  for (const Panel::Series &Each : P.All) {
    Curve &Own = C.Curves.emplace_back(Each.Name);
    for (auto [Size, B] : zip(Sizes, Each.Results))
      if (hasTime(B))
        Own.Points.push_back({Size, B->TimeNs, B->IntervalNs});
    sortBy(Own.Points, &Curve::Point::X);
  }
  return C;
}

/// Puts each function that is compared with another into that one's panel.
static std::vector<Panel> sharedPanelsOf(const RunResults &Results,
                                         const Context &Run) {
  std::vector<Panel> All = panelsOf(Results, Run);
  StringMap<size_t> PanelOf;
  for (auto [Index, P] : enumerate(All))
    for (const Panel::Series &Each : P.All)
      for (const BenchmarkResult *B : make_filter_range(Each.Results, hasTime))
        PanelOf[B->Name] = Index;
  std::map<size_t, std::set<size_t>> Rivals;
  std::set<size_t> Moved;
  for (const Comparison &C : Results.Comparisons) {
    if (C.RunId != Run.RunId || !PanelOf.contains(C.Name) ||
        !PanelOf.contains(C.BaselineName))
      continue;
    size_t Own = PanelOf[C.Name], Base = PanelOf[C.BaselineName];
    if (Own != Base && All[Own].IsNumeric &&
        All[Own].Parameter == All[Base].Parameter &&
        All[Own].Values == All[Base].Values && !Moved.contains(Base) &&
        !Rivals.contains(Own) && Moved.insert(Own).second)
      Rivals[Base].insert(Own);
  }
  auto NameSeries = [](Panel &P) {
    for (Panel::Series &Each : P.All)
      Each.Name = P.Function + (Each.Name.empty() ? "" : ", " + Each.Name);
  };
  for (const auto &[Base, Others] : Rivals) {
    NameSeries(All[Base]);
    for (size_t Own : Others) {
      NameSeries(All[Own]);
      All[Base].Function += ", " + All[Own].Function;
      append_range(All[Base].All, std::exchange(All[Own].All, {}));
    }
  }
  return All;
}

std::vector<Chart> chartsOf(const RunResults &Results) {
  constexpr size_t MaxBars = 25;
  std::vector<Chart> Charts;
  std::vector<Curve> Bars;
  for (const Context &Run : Results.Contexts)
    for (const Panel &P : sharedPanelsOf(Results, Run)) {
      std::vector<Curve> Own;
      for (const Panel::Series &Each : P.All)
        for (const BenchmarkResult *B :
             make_filter_range(Each.Results, hasTime))
          Own.push_back({Results.uniqueName(B->Name, B->Variant, B->RunId),
                         {{0, B->TimeNs, B->IntervalNs}}});
      if (P.IsNumeric && !Own.empty())
        Charts.push_back(
            curvesOf(P, Results.uniqueName(P.Function, "", Run.RunId)));
      else
        append_range(Bars, Own);
    }
  std::vector<double> Ends;
  for (const Curve &Each : Bars)
    if (const Curve::Point &P = Each.Points.front(); Bars.size() > MaxBars)
      append_range(Ends, std::array{std::max(P.IntervalNs.Low, P.TimeNs / 2),
                                    std::min(P.IntervalNs.High, 2 * P.TimeNs)});
  for (size_t First = 0; First < Bars.size(); First += MaxBars)
    Charts.push_back(
        {.Title = "Time of a call",
         .Curves = ArrayRef(Bars).drop_front(First).take_front(MaxBars),
         .AlsoCovers = Ends});
  return Charts;
}

void writeSvg(const RunResults &Results, raw_ostream &Out) {
  std::vector<Chart> Charts = chartsOf(Results);
  size_t Columns =
      std::clamp<size_t>(std::ceil(std::sqrt(Charts.size())), 1, 4);
  std::string Body;
  raw_string_ostream Inner(Body);
  double Height = 0;
  for (size_t First = 0; First < Charts.size(); First += Columns) {
    double RowHeight = 0;
    for (auto [Index, Each] :
         enumerate(ArrayRef(Charts).drop_front(First).take_front(Columns))) {
      drawChart(
          Each, Inner,
          formatv(R"( x="{0:F0}" y="{1:F0}" width="{2:F0}" height="{3:F0}")",
                  Index * ChartWidth, Height, ChartWidth, heightOf(Each))
              .str());
      RowHeight = std::max(RowHeight, heightOf(Each));
    }
    Height += RowHeight;
  }
  if (Charts.empty()) {
    Inner << "<text x=\"20\" y=\"25\">There is no time to draw.</text>\n";
    Height = 40;
  }
  Out << formatv(
             R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0:F0} {1:F0}" width="{0:F0}" height="{1:F0}" color="#1c2128">)",
             Columns * ChartWidth, Height)
      << "\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n"
      << Body << "</svg>\n";
}

} // namespace jitbench
