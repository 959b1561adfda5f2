// Times against a parameter, as an SVG element that needs no style sheet.

#include "Plots.h"
#include "Text.h"
#include "jitbench/Core/Units.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

constexpr double Left = 58, Right = ChartWidth - 22, Top = 32, Bottom = 222,
                 AxisRoom = 44, LegendRow = 17, BarRow = 32;

/// Okabe and Ito's colours, for any colour vision. The counts of these, of the
/// dashes and of the markers share no factor.
constexpr const char *Colors[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                  "#e69f00", "#56b4e9", "#7f7f7f"};
constexpr const char *Dashes[] = {"none", "6 3", "2 3", "8 3 2 3"};
constexpr const char *Markers[] = {
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", "m-3-3h6v6h-6z",
    "m0-4.5l4 7.5h-8z", "m0-4.5l4.5 4.5-4.5 4.5-4.5-4.5z", "m0 4.5l4-7.5h-8z"};

std::vector<double> roundTicks(Interval Range, bool IsLogarithmic) {
  constexpr size_t MaxTicks = 7;
  constexpr double Slack = 1e-9;
  std::vector<double> Ticks;
  if (!IsLogarithmic) {
    double Least = std::max(Range.High - Range.Low, Slack) / (MaxTicks - 2),
           Step = std::pow(10, std::floor(std::log10(Least)));
    Step *= Least > 5 * Step ? 10 : Least > 2 * Step ? 5 : Least > Step ? 2 : 1;
    for (double Index = std::floor(Range.Low / Step + Slack);
         Ticks.size() < 2 || Ticks.back() < Range.High - Slack * Step; ++Index)
      Ticks.push_back(Index * Step);
    return Ticks;
  }
  // Thirds of a decade are 1, 2 and 5.
  auto ValueOf = [](int Thirds) {
    return std::array{1, 2, 5}[(Thirds % 3 + 3) % 3] *
           std::pow(10, std::floor(Thirds / 3.0));
  };
  for (int Step = 1; Ticks.empty() || Ticks.size() > MaxTicks;
       Step = Step / 3 * 3 + 3) {
    int At = Step *
             static_cast<int>(std::floor(3 * std::log10(Range.Low) / Step + 1));
    while (ValueOf(At) > Range.Low * (1 + Slack))
      At -= Step;
    for (Ticks.clear();
         Ticks.size() < 2 || Ticks.back() < Range.High * (1 - Slack);
         At += Step)
      Ticks.push_back(ValueOf(At));
  }
  return Ticks;
}

namespace {

struct Scale {
  double operator()(double Value) const {
    double Share =
        IsLogarithmic
            ? std::log(Value / Range.Low) / std::log(Range.High / Range.Low)
            : (Value - Range.Low) / (Range.High - Range.Low);
    return std::lerp(From, To,
                     std::isnan(Share) ? 0.5 : std::clamp(Share, 0.0, 1.0));
  }

  Interval Range;
  bool IsLogarithmic;
  double From, To;
};

struct Painter {
  void text(double X, double Y, StringRef Text, StringRef Anchor,
            size_t MaxLength = 62, StringRef More = "") const;
  void path(const std::string &Steps, const std::string &Style) const {
    Out << "<path d=\"" << Steps << "\" style=\"" << Style << "\"/>\n";
  }
  void rule(double X1, double Y1, double X2, double Y2) const;
  void line(const std::string &Steps, size_t Index) const;
  void marker(double X, double Y, size_t Index) const;
  void drawCurves() const;
  void drawBars() const;

  const Chart &C;
  raw_ostream &Out;
};

} // namespace

static std::string at(double X, double Y) {
  return formatv("{0:F1} {1:F1}", X, Y);
}
static std::string colorOf(size_t Index) {
  return Colors[Index % std::size(Colors)];
}

/// A long name loses its middle.
void Painter::text(double X, double Y, StringRef Text, StringRef Anchor,
                   size_t MaxLength, StringRef More) const {
  Out << formatv(
      R"(<text x="{0:F1}" y="{1:F1}" text-anchor="{2}" style="fill:currentColor;font:11px sans-serif{3}">)",
      X, Y, Anchor, More);
  printHTMLEscaped(printable(Text.size() > MaxLength
                                 ? (Text.take_front(MaxLength / 2) + "…" +
                                    Text.take_back(MaxLength / 2 - 1))
                                       .str()
                                 : Text.str()),
                   Out);
  Out << "</text>\n";
}

void Painter::rule(double X1, double Y1, double X2, double Y2) const {
  path("M" + at(X1, Y1) + "L" + at(X2, Y2),
       "stroke:currentColor;stroke-opacity:.18;stroke-width:1");
}

void Painter::line(const std::string &Steps, size_t Index) const {
  path(Steps, "fill:none;stroke-width:1.6;stroke:" + colorOf(Index) +
                  ";stroke-dasharray:" + Dashes[Index % std::size(Dashes)]);
}

void Painter::marker(double X, double Y, size_t Index) const {
  path("M" + at(X, Y) + Markers[Index % std::size(Markers)],
       "stroke:none;fill:" + colorOf(Index));
}

static size_t legendColumns(const Chart &C) {
  size_t Longest = 0;
  for (const Curve &Each : C.Curves)
    Longest = std::max(Longest, Each.Name.size());
  return !Longest ? 0 : Longest <= 11 ? 3 : Longest <= 21 ? 2 : 1;
}

double heightOf(const Chart &C) {
  if (C.XTicks.empty())
    return Top + BarRow * C.Curves.size() + AxisRoom / 2 + 4;
  size_t Columns = legendColumns(C);
  return Bottom + AxisRoom +
         (Columns ? LegendRow * divideCeil(C.Curves.size(), Columns) + 4 : 0);
}

static std::string formatTick(double Ns) {
  TimeUnit Unit = unitFor(Ns);
  return Ns ? StringRef(formatFixed(Ns / Unit.Ns, 3))
                      .rtrim('0')
                      .rtrim('.')
                      .str() +
                  " " + Unit.Symbol
            : "0";
}

/// Logarithmic if the other axis is, or if the least time would be lost.
static std::pair<std::vector<double>, bool> timeTicks(const Chart &C) {
  constexpr double LeastNs = 0.01, WideRange = 50;
  Interval Times{HUGE_VAL, LeastNs};
  for (const Curve &Each : C.Curves)
    for (const Curve::Point &P : Each.Points)
      Times = {std::min(Times.Low,
                        std::max({P.IntervalNs.Low, P.TimeNs / 2, LeastNs})),
               std::max(Times.High, std::min(P.IntervalNs.High, 2 * P.TimeNs))};
  for (double Ns : C.AlsoCovers)
    Times = {std::min(Times.Low, std::max(Ns, LeastNs)),
             std::max(Times.High, Ns)};
  bool IsLogarithmic =
      Times.High > (C.IsLogarithmic ? 4 : WideRange) * Times.Low;
  return {
      roundTicks({IsLogarithmic ? Times.Low : 0, Times.High}, IsLogarithmic),
      IsLogarithmic};
}

void Painter::drawCurves() const {
  auto [Ticks, IsLogarithmic] = timeTicks(C);
  Scale X{{C.XTicks.front().Value, C.XTicks.back().Value},
          C.IsLogarithmic,
          Left + 8,
          Right - 8},
      Y{{Ticks.front(), Ticks.back()}, IsLogarithmic, Bottom, Top};
  for (double Ns : Ticks) {
    rule(Left, Y(Ns), Right, Y(Ns));
    text(Left - 6, Y(Ns) + 4, formatTick(Ns), "end");
  }
  for (const Tick &Each : C.XTicks) {
    rule(X(Each.Value), Top, X(Each.Value), Bottom);
    text(X(Each.Value), Bottom + 16, Each.Label, "middle");
  }
  text((Left + Right) / 2, Bottom + 33, C.XTitle, "middle");

  size_t Columns = legendColumns(C);
  for (auto [Index, Each] : enumerate(C.Curves)) {
    std::string Steps, Bars;
    for (const Curve::Point &P : Each.Points) {
      Steps += (Steps.empty() ? "M" : "L") + at(X(P.X), Y(P.TimeNs));
      Bars += "M" + at(X(P.X) - 3, Y(P.IntervalNs.Low)) + "h6h-3L" +
              at(X(P.X), Y(P.IntervalNs.High)) + "h-3h6";
      marker(X(P.X), Y(P.TimeNs), Index);
    }
    line(Steps, Index);
    path(Bars, "fill:none;stroke-width:1;stroke:" + colorOf(Index));
    if (!Columns)
      continue;
    size_t Row = Index / Columns;
    double AtX = 24 + (Right - 24) * (Index % Columns) / Columns,
           AtY = Bottom + AxisRoom + 8 + LegendRow * Row;
    line("M" + at(AtX, AtY) + "h32", Index);
    marker(AtX + 16, AtY, Index);
    text(AtX + 38, AtY + 4, Each.Name, "start", 54);
  }
}

/// On a logarithmic axis a bar's length would mean nothing, so each is a dot.
void Painter::drawBars() const {
  auto [Ticks, IsLogarithmic] = timeTicks(C);
  Scale X{{Ticks.front(), Ticks.back()}, IsLogarithmic, 24, Right};
  double End = Top + BarRow * C.Curves.size();
  for (double Ns : Ticks) {
    rule(X(Ns), Top, X(Ns), End);
    text(X(Ns), End + 16, formatTick(Ns), "middle");
  }
  for (auto [Index, Each] : enumerate(C.Curves)) {
    const Curve::Point &P = Each.Points.front();
    double AtY = Top + BarRow * Index + 23;
    text(X.From + 3, AtY - 10, Each.Name, "start", 48);
    text(Right - 3, AtY - 10, formatDuration(P.TimeNs), "end");
    if (IsLogarithmic)
      marker(X(P.TimeNs), AtY, 0);
    else
      path("M" + at(X.From, AtY) + "L" + at(X(P.TimeNs), AtY),
           "stroke-width:10;stroke:" + colorOf(0));
    path("M" + at(X(P.IntervalNs.Low), AtY - 3) + "v6v-3L" +
             at(X(P.IntervalNs.High), AtY) + "v-3v6",
         "fill:none;stroke:currentColor;stroke-width:1");
  }
}

void drawChart(const Chart &C, raw_ostream &Out, StringRef Attributes) {
  Out << formatv(R"(<svg viewBox="0 0 {0:F0} {1:F0}" role="img"{2}><title>)",
                 ChartWidth, heightOf(C), Attributes);
  printHTMLEscaped(printable(C.Title), Out);
  Out << "</title>\n";
  Painter Own{C, Out};
  Own.text(ChartWidth / 2, 18, C.Title, "middle", 50,
           ";font-size:13px;font-weight:bold");
  C.XTicks.empty() ? Own.drawBars() : Own.drawCurves();
  Out << "</svg>\n";
}

} // namespace jitbench
