// Rows of cells, and the summary that the table, Markdown and HTML all show.

#include "Tables.h"
#include "Text.h"
#include "jitbench/Core/Units.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Unicode.h"
#include <cmath>
#include <set>

using namespace llvm;

namespace jitbench {

static std::string formatRange(const std::vector<double> &Times) {
  auto [Min, Max] = std::ranges::minmax(Times);
  TimeUnit Unit = unitFor(Min ? Min : Max);
  return formatNumber(Min / Unit.Ns) + " … " + formatNumber(Max / Unit.Ns) +
         " " + Unit.Symbol;
}

static std::string formatCounter(double Value) {
  const char *Prefixes[] = {"n", "µ", "m", "", "k", "M", "G", "T", "P"};
  double Size = std::abs(Value);
  if (Size < 1e6 && Size == std::floor(Size))
    return (Value < 0 ? "-" : "") + formatCount(Size);
  int Power = Size < 1e6 && Size >= 0.1
                  ? 0
                  : std::clamp<int>(std::floor(std::log10(Size) / 3), -3, 5);
  return (Value < 0 ? "-" : "") + formatNumber(Size / std::pow(1000, Power)) +
         Prefixes[Power + 3];
}

static std::string headingOf(const std::string &Title, const CounterId &Id) {
  return Id.Origin != CounterOrigin::Rate
             ? Title
             : StringSwitch<std::string>(Id.Name)
                   .Case("bytes_per_second", "GB/s")
                   .Case("items_per_second", "items/s")
                   .Case("calls_per_second", "calls/s")
                   .Default(Title);
}

static std::string formatCounter(const CounterId &Id, double Value) {
  if (Id.Origin != CounterOrigin::Rate)
    return formatCounter(Value);
  if (Id.Name == "bytes_per_second")
    return Value < 0.1e9 ? formatRatio(Value / 1e9) : formatNumber(Value / 1e9);
  return Id.Name == "scaling" ? formatNumber(Value) + "×" : formatScaled(Value);
}

namespace {
/// The "relative" column: comparisons if there are any, or else each time over
/// that of the first benchmark at the same point of a sweep.
class Relatives {
public:
  Relatives(const RunResults &Results, const Context &Run) {
    std::set<std::string> Seen;
    for (const Comparison &C : Results.Comparisons)
      if (C.RunId == Run.RunId && C.Timed) {
        std::string Name = displayName(C.Name, C.Variant);
        // Where a name repeats, only the sentences can tell its ratios apart.
        if (!Seen.insert(Name + "\n" +
                         displayName(C.BaselineName, C.BaselineVariant))
                 .second)
          Cells[Name] = "-";
        Cells.try_emplace(Name, formatRatio(C.Ratio));
        Baselines.insert(displayName(C.BaselineName, C.BaselineVariant));
      }
    if (!Cells.empty())
      return;
    std::map<std::string, const BenchmarkResult *> Firsts;
    for (const BenchmarkResult &B : Results.Benchmarks) {
      if (B.RunId != Run.RunId || B.Error || B.warned(WarningKind::NoWork) ||
          B.Cycles < LeastCycles || B.Share)
        continue;
      auto [First, IsNew] = Firsts.try_emplace(
          BenchmarkId{.Arguments = B.Id.Arguments, .Point = B.Id.Point}.name(),
          &B);
      if (IsNew)
        continue;
      Cells[displayName(First->second->Name, First->second->Variant)] =
          formatNumber(1);
      double Ratio = B.TimeNs / First->second->TimeNs;
      Cells[displayName(B.Name, B.Variant)] =
          Ratio < 0.1 ? formatRatio(Ratio) : formatNumber(Ratio);
    }
  }

  bool any() const { return !Cells.empty(); }
  std::string cellFor(const std::string &Name) const {
    auto Found = Cells.find(Name);
    return Found != Cells.end()    ? Found->second
           : Baselines.count(Name) ? "baseline"
                                   : "-";
  }

private:
  static constexpr double LeastCycles = 0.1;
  std::map<std::string, std::string> Cells;
  std::set<std::string> Baselines;
};
} // namespace

/// What the time is of, where a reader could take it for another.
static std::string remarkOn(const BenchmarkResult &B) {
  return B.Shows == Shortfall::Learned           ? "learned branches"
         : B.Shows == Shortfall::UsedUp          ? "used-up input"
         : B.Shows == Shortfall::Unchecked       ? "unchecked calls"
         : B.Restored && B.Id.Function != "main" ? "restored input"
                                                 : "";
}

Grid summaryGrid(const RunResults &Results, const Context &Run, bool BuildCosts,
                 const std::set<const BenchmarkResult *> &Hidden) {
  auto Members =
      make_filter_range(Results.Benchmarks, [&](const BenchmarkResult &B) {
        return B.RunId == Run.RunId && !Hidden.contains(&B);
      });
  std::set<CallMode> Modes;
  bool Labelled = false, Remarked = false, InProgram = false;
  for (const BenchmarkResult &B : Members) {
    Modes.insert(B.Mode);
    InProgram |= B.Share.has_value();
    Labelled |= !B.Label.empty();
    Remarked |= !remarkOn(B).empty();
    BuildCosts |= B.CompileIntervalNs.has_value();
  }
  Relatives Relative(Results, Run);

  Grid Cells{
      {{"benchmark", std::string(nameOf(Run.Experiment.Reported)),
        "± " +
            formatFixed(Run.Experiment.Confidence * 100,
                        Run.Experiment.Confidence > 0.99 ? 1 : 0) +
            "%",
        Run.CyclesCounted ? "cycles" : "~cycles", "min … max", "samples"}}};
  if (Relative.any())
    Cells.Rows[0].emplace_back(countsInstructions(Results) ? "relative count"
                                                           : "relative");
  if (InProgram)
    append_range(Cells.Rows[0], std::array{"calls", "share"});
  auto Counters = counterTitles(
      to_vector_of<const BenchmarkResult *>(make_pointer_range(Members)),
      to_vector_of<StringRef>(Cells.Rows[0]));
  // The explanation gives the kinds of instruction, and the misses.
  std::erase_if(Counters, [](const auto &Each) {
    return Each.second.Origin == CounterOrigin::Model ||
           (Each.second.Origin == CounterOrigin::Steps &&
            Each.second.Name != "instructions");
  });
  using OtherTime =
      std::pair<const char *, std::optional<double> BenchmarkResult::*>;
  std::vector<OtherTime> OtherTimes{
      {"hot", &BenchmarkResult::HotNs},
      {"trained", &BenchmarkResult::TrainedNs},
      {"first call", &BenchmarkResult::FirstCallNs}};
  std::erase_if(OtherTimes, [&](const OtherTime &Each) {
    return none_of(Members, [&](const BenchmarkResult &B) {
      return (B.*Each.second).has_value();
    });
  });
  append_range(Cells.Rows[0], make_first_range(OtherTimes));
  for (const auto &[Title, Id] : Counters)
    Cells.Rows[0].push_back(headingOf(Title, Id));
  if (BuildCosts)
    append_range(Cells.Rows[0], std::array{"code", "compile"});
  Cells.IsText.resize(Cells.Rows[0].size());
  Cells.IsText[0] = true;
  for (auto [Title, Shown] :
       {std::pair("calls", Modes.size() > 1), std::pair("timed with", Remarked),
        std::pair("label", Labelled)})
    if (Shown) {
      Cells.Rows[0].emplace_back(Title);
      Cells.IsText.push_back(true);
    }

  for (const BenchmarkResult &B : Members) {
    std::string Name = displayName(B.Name, B.Variant);
    if (B.Error) {
      Cells.Rows.push_back({Name, "failed"});
      continue;
    }
    std::vector<double> Times = B.samples();
    // Near zero a percentage says nothing.
    double MarginNs =
        std::max(B.IntervalNs.High - B.TimeNs, B.TimeNs - B.IntervalNs.Low);
    bool NearZero = B.Cycles < 0.1;
    std::vector<std::string> Row{
        Name,
        formatDuration(B.TimeNs),
        NearZero ? formatDuration(MarginNs) : formatPercent(B.RelativeMargin),
        B.CyclesUnknown ? "-" : formatNumber(B.Cycles),
        formatRange(Times),
        formatCount(B.sampleCount()) + " × " + formatCount(B.Iterations)};
    if (Relative.any())
      Row.push_back(Relative.cellFor(Name));
    if (InProgram)
      append_range(
          Row, std::array{B.ProgramCalls ? formatCount(*B.ProgramCalls) : "-",
                          B.Share ? formatPercent(*B.Share) : "-"});
    for (auto Figure : make_second_range(OtherTimes))
      Row.push_back(B.*Figure ? formatDuration(*(B.*Figure)) : "-");
    for (CounterValues Own = countersOf(B);
         const CounterId &Id : make_second_range(Counters))
      Row.push_back(Own.contains(Id) ? formatCounter(Id, Own[Id]) : "-");
    if (BuildCosts)
      append_range(
          Row, std::array{B.CodeBytes ? formatCount(B.CodeBytes) + " B" : "-",
                          !B.CompileNs ? "-"
                                       : (B.CompileIntervalNs ? "" : "~") +
                                             formatDuration(B.CompileNs)});
    if (Modes.size() > 1)
      Row.emplace_back(nameOf(B.Mode));
    if (Remarked)
      Row.push_back(remarkOn(B));
    if (Labelled)
      Row.push_back(B.Label);
    Cells.Rows.push_back(std::move(Row));
  }
  return Cells;
}

static std::string oneLine(StringRef Cell) {
  std::string Text = printable(Cell);
  std::ranges::replace_if(
      Text, [](char C) { return C == '\n' || C == '\t'; }, ' ');
  return Text;
}

static size_t widthOf(StringRef Text) {
  int Width = sys::unicode::columnWidthUTF8(Text);
  return Width < 0 ? Text.size() : Width;
}

void writeAligned(const Grid &Cells, raw_ostream &Out) {
  constexpr size_t Gap = 3;
  std::vector<size_t> Widths(Cells.IsText.size());
  for (const auto &Row : Cells.Rows)
    for (auto [Cell, Width] : zip(Row, Widths))
      Width = std::max(Width, widthOf(oneLine(Cell)));

  for (const auto &Row : Cells.Rows) {
    std::string Line;
    for (auto [Cell, Width, IsText] : zip(Row, Widths, Cells.IsText)) {
      std::string Text = oneLine(Cell), Padding(Width - widthOf(Text), ' ');
      Line +=
          (IsText ? Text + Padding : Padding + Text) + std::string(Gap, ' ');
    }
    bool IsHeading = &Row == Cells.Rows.data();
    if (IsHeading)
      Out.changeColor(raw_ostream::SAVEDCOLOR, true);
    Out << StringRef(Line).rtrim();
    if (IsHeading)
      Out.resetColor();
    Out << '\n';
  }
}

static std::string cellFor(const Percentile *P) {
  if (!P)
    return "-";
  if (!P->Resolved)
    return "< " + formatDuration(P->IntervalNs.High);
  return formatDuration(P->TimeNs) + " ±" +
         formatPercent(std::max(P->IntervalNs.High - P->TimeNs,
                                P->TimeNs - P->IntervalNs.Low) /
                       P->TimeNs);
}

Grid percentileGrid(const RunResults &Results, const Context &Run) {
  Grid Cells{{{"single calls", "p50", "p90", "p99", "p99.9", "max", "calls",
               "interrupted"}},
             {true, false, false, false, false, false, false, true}};
  for (const BenchmarkResult &B : Results.Benchmarks) {
    if (B.RunId != Run.RunId || !B.Singly || B.Error)
      continue;
    const CallTimes &T = *B.Singly;
    std::vector<std::string> &Row =
        Cells.Rows.emplace_back(1, displayName(B.Name, B.Variant));
    for (double Rank : {50.0, 90.0, 99.0, 99.9, 100.0})
      Row.push_back(cellFor(T.at(Rank)));
    Row.push_back(formatCount(T.Calls));
    Row.push_back(!T.Separated ? "included"
                  : T.Delayed  ? formatCount(T.Delayed) + " left out, up to " +
                                     formatDuration(T.LongestDelayedNs)
                               : "none");
  }
  return Cells;
}

} // namespace jitbench
