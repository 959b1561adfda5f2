// One page that needs no network and runs no script.

#include "Plots/Plots.h"
#include "Tables/Tables.h"
#include "Text.h"
#include "Writers.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Support/SortBy.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

constexpr char Head[] = R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --ink: #1c2128; --paper: #fff;
  --faint: #59636e; --rule: #d8dee4; --panel: #f4f6f8; --blue: #0b62c4;
  --orange: #b35900; --green: #187a35; --red: #c9252d;  }
@media (prefers-color-scheme: dark) { :root { --ink: #e3e9ef; --paper: #10141a;
  --faint: #9ba6b2; --rule: #333b45; --panel: #1a2029; --blue: #62aaff;
  --orange: #f2a154; --green: #56c76c; --red: #ff7b75;  } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink);
  background: var(--paper); max-width: 68rem; margin: 0 auto; padding: 1rem;
  overflow-wrap: anywhere; }
h2 { border-top: 1px solid var(--rule); padding-top: 1rem; font-size: 1.2rem; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; margin-bottom: .8rem; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .7rem; text-align: right; white-space: nowrap;
  border-bottom: 1px solid var(--rule); }
.text { text-align: left; }
.pair { display: grid; gap: 0 1.5rem; align-items: start;
  grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)); }
figure { margin: .5rem 0; min-width: 0; }
figcaption, .context { color: var(--faint); }
pre { background: var(--panel); padding: .7rem; overflow: auto; margin: 0;
  max-height: 28rem; font-size: 12.5px; }
svg { width: 100%; max-width: 32rem; }
text { fill: var(--faint); font-size: 10.5px; }
path { stroke: currentColor; stroke-width: 2; }
circle { fill: currentColor; }
.grid { color: var(--rule); stroke-width: 1; }
.mark { stroke-width: 1; stroke-dasharray: 3 3; }
.bar { stroke-width: 7; }
.warmup { fill: none; stroke: currentColor; }
.s0 { color: var(--blue); }
.s1, .inconclusive, .undecided, .warning { color: var(--orange); }
.faster, .held { color: var(--green); }
.slower, .failed { color: var(--red); }
.frames { display: flex; }
.frames p { margin: 0; font-size: 12px; white-space: nowrap; overflow: hidden;
  text-indent: 3px; outline: 1px solid var(--paper); }
.shaded { grid-column: 1 / -1; }
</style>
)";

static std::string escaped(StringRef Text) {
  std::string Result;
  raw_string_ostream Out(Result);
  printHTMLEscaped(printable(Text), Out);
  return Result;
}

static void writeParagraph(StringRef Class, StringRef Text, raw_ostream &Out) {
  Out << "<p class=\"" << Class << "\">" << escaped(Text) << "</p>\n";
}

static void writeGrid(const Grid &Cells, raw_ostream &Out) {
  Out << "<div class=\"wide\"><table>\n";
  for (const auto &Row : Cells.Rows) {
    const char *Tag = &Row == Cells.Rows.data() ? "th" : "td";
    Out << "<tr>";
    for (auto [Cell, IsText] : zip(Row, Cells.IsText))
      Out << '<' << Tag << (IsText ? " class=\"text\">" : ">") << escaped(Cell)
          << "</" << Tag << '>';
    Out << "</tr>\n";
  }
  Out << "</table></div>\n";
}

static void writeComparisons(const RunResults &Results, raw_ostream &Out) {
  constexpr double LeastReach = 1.02;
  double Reach = LeastReach;
  for (const Comparison &C : Results.Comparisons)
    Reach = std::max({Reach, C.Bounds.High, 1 / C.Bounds.Low});

  for (const Comparison &C : Results.Comparisons) {
    if (!C.Timed)
      continue;
    writeParagraph(nameOf(C.Outcome), describe(C),
                   Out << "<div class=\"pair\">");
    plotComparison(C, {1 / Reach, Reach}, Out);
    Out << "</div>\n";
  }
  for (const Overall &Mean : overallRatios(Results.Comparisons))
    writeParagraph("overall", describe(Mean), Out);
}

static void writeVerdict(const RunResults &Results, raw_ostream &Out) {
  if (Results.Comparisons.empty() && Results.Gates.empty())
    return;
  std::string Verdict = verdictOf(Results);
  Out << "<h2>" << escaped(StringRef(Verdict).rtrim(": ")) << "</h2>\n";
  if (isSuite(Results))
    Out << "<pre>" << escaped(summarize(Results)) << "</pre>\n";
  for (const Comparison &C : Results.Comparisons)
    if (!describeAnswer(C).empty())
      writeParagraph("failed", describeAnswer(C), Out);
  for (const GateResult &Gate : Results.Gates)
    writeParagraph(nameOf(Gate.Outcome), describe(Gate), Out);
  writeComparisons(Results, Out);
}

static void writeCharts(ArrayRef<Chart> Charts, bool OfBars, raw_ostream &Out) {
  Out << "<div class=\"pair\">";
  for (const Chart &Each : Charts)
    if (Each.XTicks.empty() == OfBars)
      drawChart(Each, Out);
  Out << "</div>\n";
}

/// By their numbers if all are numbers, and otherwise by their first runs.
static std::vector<std::string> revisionsOf(std::vector<Context> Runs) {
  auto Number = [](const Context &Run) { return parseNumber(Run.Revision); };
  erase_if(Runs, [](const Context &Run) { return Run.Revision.empty(); });
  sortBy(Runs, &Context::Timestamp);
  if (all_of(Runs, Number))
    sortBy(Runs, Number);
  std::vector<std::string> Revisions;
  for (const Context &Run : Runs)
    if (!is_contained(Revisions, Run.Revision))
      Revisions.push_back(Run.Revision);
  return Revisions;
}

static void writeHistory(const RunResults &Results,
                         ArrayRef<std::string> Revisions, raw_ostream &Out) {
  constexpr size_t LabelLength = 10;
  MapVector<std::string, std::vector<const BenchmarkResult *>,
            StringMap<unsigned>>
      Series;
  for (const BenchmarkResult &B : Results.Benchmarks)
    if (const auto *At = find(Revisions, Results.contextOf(B.RunId).Revision);
        At != Revisions.end() && !B.Error) {
      std::vector<const BenchmarkResult *> &Own =
          Series[Results.uniqueName(B.Name, B.Variant, B.RunId)];
      Own.resize(Revisions.size());
      Own[At - Revisions.begin()] = &B;
    }
  std::vector<std::string> Labels;
  for (StringRef Revision : Revisions)
    Labels.push_back(escaped(Revision.take_front(
        all_of(Revision, isHexDigit) ? LabelLength : SIZE_MAX)));
  Out << "<h2>History</h2>\n<p class=\"context\">Time by revision, with its "
         "interval; orange results have a warning.</p>\n<div class=\"pair\">";
  for (const auto &[Name, Own] : Series) {
    plotHistory(Own, Labels,
                Out << "<figure><figcaption>" << escaped(Name)
                    << "</figcaption>");
    Out << "</figure>\n";
  }
  Out << "</div>\n";
}

static const BenchmarkResult *profiledBaseline(const BenchmarkResult &B,
                                               const RunResults &Results) {
  for (const Comparison &C : Results.Comparisons)
    if (std::tie(C.RunId, C.Name, C.Variant) ==
        std::tie(B.RunId, B.Name, B.Variant))
      for (const BenchmarkResult &Other : Results.Benchmarks)
        if (std::tie(C.RunId, C.BaselineName, C.BaselineVariant) ==
                std::tie(Other.RunId, Other.Name, Other.Variant) &&
            !Other.Stacks.empty())
          return &Other;
  return nullptr;
}

static void writeListing(const Listing &L, raw_ostream &Out) {
  Out << (L.Shares.empty() ? "<figure>" : "<figure class=\"shaded\">")
      << "<figcaption>" << escaped(L.Title) << "</figcaption><pre>";
  for (auto [Index, Line] :
       enumerate(to_vector(split(StringRef(L.Text).rtrim('\n'), '\n'))))
    if (Index < L.Shares.size() && L.Shares[Index])
      Out << "<span style=\"background:color-mix(in srgb,var(--orange) "
          << std::lround(70 * std::sqrt(std::min(L.Shares[Index], 1.0)))
          << "%,transparent)\">" << escaped(Line) << "</span>\n";
    else
      Out << escaped(Line) << '\n';
  Out << "</pre></figure>\n";
}

static void writeBenchmark(const BenchmarkResult &B, const RunResults &Results,
                           raw_ostream &Out) {
  Out << "<h2>" << escaped(displayName(B.Name, B.Variant)) << "</h2>\n";
  for (const Warning &W : B.Warnings)
    writeParagraph("warning",
                   std::string(nameOf(W.Kind)) + ": it " + W.Message + "; " +
                       W.Remedy + ".",
                   Out);
  if (!B.Inputs.empty())
    Out << "<figure><figcaption>Made-up inputs</figcaption><pre>"
        << escaped(describeInputs(B)) << "</pre></figure>\n";
  if (B.Error) {
    Out << "<pre class=\"failed\">" << escaped(*B.Error) << "</pre>\n";
  } else {
    plotDistribution(
        B, Out << "<div class=\"pair\"><figure><figcaption>Samples by time; "
                  "the dashed line is the result</figcaption>");
    plotTimeline(B, Out << "</figure><figure><figcaption>Measurements in "
                           "order; rings are warm-up</figcaption>");
    Out << "</figure></div>\n";
  }
  if (B.Singly)
    plotPercentiles(*B.Singly, Out);
  if (!B.Stacks.empty())
    writeFlameGraph(B, profiledBaseline(B, Results), Out);
  Out << "<div class=\"pair\">";
  for (const Listing &L : B.Listings)
    writeListing(L, Out);
  Out << "</div>\n";
}

void writeHtml(const RunResults &Results, const View &Options,
               raw_ostream &Out) {
  std::string Title =
      escaped("jitbench: " + join(Results.Contexts.front().Inputs, " "));
  Out << Head << "<title>" << Title << "</title></head><body>\n<h1>" << Title
      << "</h1>\n";
  writeVerdict(Results, Out);
  std::vector<std::string> Revisions = revisionsOf(Results.Contexts);
  if (Revisions.size() > 1)
    writeHistory(Results, Revisions, Out);

  std::vector<Chart> Charts;
  if (Revisions.size() < 2 && Results.Benchmarks.size() > 1)
    Charts = chartsOf(Results);
  writeCharts(Charts, /*OfBars=*/false, Out);
  View Whole = Options;
  Whole.BuildCosts = true;
  for (const auto &[Run, Blocks] : contentsOf(Results, Whole).Runs) {
    writeParagraph("context",
                   (Run.Revision.empty() ? "" : Run.Revision + " · ") +
                       headline(Results, Run) + " · " + Run.Host + " · " +
                       formatTimestamp(Run.Timestamp),
                   Out);
    for (const TableBlock &Each : Blocks) {
      writeGrid(Each.Cells, Out);
      for (const std::string &Remark : Each.Remarks)
        writeParagraph("context", Remark, Out);
    }
  }

  for (const Note &Each : Results.Notes)
    writeParagraph("context", "Note: " + describe(Each), Out);
  for (const Scaling &Sweep : Results.Scalings)
    writeParagraph("context", describe(Sweep), Out);
  writeCharts(Charts, /*OfBars=*/true, Out);

  // Of a history, the samples of the latest revision suffice.
  for (const BenchmarkResult &B : Results.Benchmarks)
    if (Revisions.size() < 2 ||
        !is_contained(ArrayRef(Revisions).drop_back(),
                      Results.contextOf(B.RunId).Revision))
      writeBenchmark(B, Results, Out);
  Out << "</body></html>\n";
}

} // namespace jitbench
