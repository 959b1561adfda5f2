// The report for a terminal, or for FileCheck.

#include "Tables/Tables.h"
#include "Text.h"
#include "Writers.h"
#include "jitbench/Core/Units.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace jitbench {

static void writeDiagnostic(const Location &Where, StringRef Level,
                            raw_ostream::Colors Color,
                            const std::string &Message, raw_ostream &Out) {
  Out.changeColor(raw_ostream::SAVEDCOLOR, true)
      << printable(describe(Where)) << ": ";
  Out.changeColor(Color, true) << Level << ": ";
  Out.resetColor() << printable(Message) << '\n';
}

static void writeColored(raw_ostream::Colors Color, const std::string &Line,
                         raw_ostream &Out) {
  Out.changeColor(Color) << printable(Line);
  Out.resetColor() << '\n';
}

static void writeFailure(const BenchmarkResult &B, raw_ostream &Out) {
  if (B.Error)
    writeDiagnostic(B.Where, "error", raw_ostream::RED,
                    "'" + displayName(B.Name, B.Variant) + "' " + *B.Error,
                    Out);
}

static void writeGate(const GateResult &Gate, raw_ostream &Out) {
  constexpr raw_ostream::Colors Colors[] = {
      raw_ostream::GREEN, raw_ostream::RED, raw_ostream::YELLOW};
  writeColored(Colors[static_cast<int>(Gate.Outcome)], describe(Gate), Out);
}

void writeProblems(const RunResults &Results, raw_ostream &Out) {
  for (const BenchmarkResult &B : Results.Benchmarks)
    writeFailure(B, Out);
  for (const GateResult &Gate : Results.Gates)
    if (Gate.Outcome != GateOutcome::Held)
      writeGate(Gate, Out);
}

static void writeHistograms(const RunResults &Results, raw_ostream &Out) {
  constexpr size_t Bins = 32;
  const char *Bars[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  Grid Cells{{{"benchmark", "from", "samples", "to"}},
             {true, false, true, true}};
  for (const BenchmarkResult &B : Results.Benchmarks) {
    if (B.Error)
      continue;
    // One far outlier would squeeze all the rest into a bin.
    std::vector<double> Times = B.samples();
    double Low = quantile(Times, 0), High = quantile(Times, 0.95);
    std::vector<size_t> Counts(Bins);
    for (double Time : Times)
      ++Counts[Time >= High ? Bins - 1
                            : static_cast<size_t>((Time - Low) / (High - Low) *
                                                  (Bins - 1))];
    std::string Picture;
    for (size_t Most = std::ranges::max(Counts); size_t Count : Counts)
      Picture += Bars[divideCeil(Count * 8, Most)];
    Cells.Rows.push_back({displayName(B.Name, B.Variant), formatDuration(Low),
                          "|" + Picture + "|",
                          formatDuration(High) + " and more"});
  }
  writeAligned(Cells, Out << '\n');
}

static void writeRemarks(const RunResults &Results, const View &Options,
                         raw_ostream &Out) {
  if (!Results.Notes.empty() ||
      any_of(Results.Benchmarks, [](const BenchmarkResult &B) {
        return B.Error || !B.Warnings.empty();
      }))
    Out << '\n';
  StringSet<> Advised;
  for (auto [B, Warnings] :
       zip(Results.Benchmarks, warningsToShow(Results, Options))) {
    writeFailure(B, Out);
    for (const Warning &W : Warnings) {
      writeDiagnostic(B.Where, "warning", raw_ostream::MAGENTA,
                      "'" + displayName(B.Name, B.Variant) + "' " + W.Message +
                          " [" + std::string(nameOf(W.Kind)) + "]",
                      Out);
      if (Advised.insert(W.Remedy).second)
        writeDiagnostic(B.Where, "note", raw_ostream::CYAN, W.Remedy, Out);
    }
  }
  for (const Note &Each : Results.Notes)
    writeDiagnostic({}, "note", raw_ostream::CYAN, describe(Each), Out);
}

static void writeConclusions(const RunResults &Results, const Contents &Whole,
                             raw_ostream &Out) {
  if (!Results.Scalings.empty() ||
      Results.Comparisons.size() > Whole.InGrids.size() ||
      !Results.Gates.empty())
    Out << '\n';
  for (const Scaling &Sweep : Results.Scalings)
    Out << printable(describe(Sweep)) << '\n';
  for (const Comparison &C : Results.Comparisons)
    if (C.Answers.Outcome == Agreement::Different)
      writeColored(raw_ostream::RED,
                   "Different answer: " + displayName(C.Name, C.Variant) +
                       " does not compute what " +
                       displayName(C.BaselineName, C.BaselineVariant) +
                       " does.",
                   Out);
  for (const Comparison &C : Results.Comparisons) {
    constexpr raw_ostream::Colors Colors[] = {
        raw_ostream::GREEN, raw_ostream::RED, raw_ostream::SAVEDCOLOR,
        raw_ostream::SAVEDCOLOR, raw_ostream::YELLOW};
    if (C.Timed && !Whole.InGrids.contains(&C))
      writeColored(C.Answers.Outcome == Agreement::Different
                       ? raw_ostream::YELLOW
                       : Colors[static_cast<int>(C.Outcome)],
                   describe(C), Out);
  }
  if (!isSuite(Results))
    for (const Overall &Mean : overallRatios(Results.Comparisons))
      Out << printable(describe(Mean)) << '\n';
  for (const GateResult &Gate : Results.Gates)
    writeGate(Gate, Out);
  if (isSuite(Results))
    Out << '\n' << printable(summarize(Results));
}

void writeTable(const RunResults &Results, const View &Options,
                raw_ostream &Out) {
  Contents Whole = contentsOf(Results, Options);
  for (ListSeparator Gap("\n"); const auto &[Run, Blocks] : Whole.Runs) {
    Out << Gap << printable(headline(Results, Run)) << '\n';
    for (const TableBlock &Each : Blocks) {
      writeAligned(Each.Cells, Out << '\n');
      for (const std::string &Remark : Each.Remarks)
        Out << printable(Remark) << '\n';
    }
  }
  if (std::string Inputs = describeInputs(Results.Benchmarks); !Inputs.empty())
    Out << "\nMade-up inputs:\n" << printable(Inputs);
  if (Options.Histogram)
    writeHistograms(Results, Out);
  if (Options.Activity)
    writeActivity(Results, Out << '\n');
  for (const BenchmarkResult &B : Results.Benchmarks)
    for (const Listing &L : B.Listings) {
      if (L.PageOnly)
        continue;
      (Out << '\n').changeColor(raw_ostream::SAVEDCOLOR, true)
          << printable(displayName(B.Name, B.Variant) + ": " + L.Title);
      Out.resetColor() << '\n' << printable(L.Text);
    }
  writeRemarks(Results, Options, Out);
  writeConclusions(Results, Whole, Out);
}

void writeActivity(const RunResults &Results, raw_ostream &Out) {
  Grid Cells{{{"name", "outcome", "time", "objective", "timestamp", "host",
               "platform", "version", "run", "process"}},
             std::vector(10, true)};
  Cells.IsText[2] = false;
  for (const BenchmarkResult &B : Results.Benchmarks) {
    const Context &Run = Results.contextOf(B.RunId);
    for (const Measurement &M : B.Activity)
      Cells.Rows.push_back(
          {displayName(B.Name, B.Variant), B.Error ? "failed" : "ok",
           formatDuration(M.TimeNs), std::string(nameOf(M.Purpose)),
           formatTimestamp(M.Timestamp), Run.Host, Run.Platform, Run.Version,
           Run.RunId, std::to_string(M.Process)});
  }
  writeAligned(Cells, Out);
}

} // namespace jitbench
