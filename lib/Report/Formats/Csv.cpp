// RFC 4180, a row for each benchmark or, if it has several, each comparison.

#include "Tables/Tables.h"
#include "Text.h"
#include "Writers.h"
#include "jitbench/Core/Units.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include <charconv>
#include <set>

using namespace llvm;

namespace jitbench {

/// A spreadsheet would run a cell that starts like a formula.
static std::string textCell(StringRef Text) {
  std::string Cell = Text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (char C : validText(Text))
    Cell.append(C == '"' ? 2 : 1, C);
  return Cell + "\"";
}

static std::string figureCell(double Value) {
  char Text[32];
  return {Text, std::to_chars(Text, std::end(Text), Value).ptr};
}

namespace {

/// Those that only some results have.
struct Columns {
  std::map<std::string, CounterId> Counters;
  SetVector<std::string, std::vector<std::string>, std::set<std::string>> Times,
      Parameters;
  bool Metric = false;
};

} // namespace

static auto furtherFigures(const BenchmarkResult &B) {
  auto Figures = furtherTimes(B);
  if (B.ProgramCalls && B.Share)
    Figures.insert(Figures.end(),
                   {{"calls", *B.ProgramCalls}, {"share", *B.Share}});
  return Figures;
}

static void writeRow(const BenchmarkResult &B, const Comparison *C,
                     const Columns &Further, raw_ostream &Out) {
  std::vector<std::string> Row{textCell(B.Name), textCell(B.Variant),
                               textCell(B.Where.File),
                               B.Error          ? "failed"
                               : C && !C->Timed ? "untimed"
                                                : "ok"};
  if (std::vector<double> Times = B.samples(); !B.Error && !Times.empty())
    for (double Figure : {B.TimeNs, B.IntervalNs.Low, B.IntervalNs.High,
                          B.Cycles, quantile(Times, 0), quantile(Times, 1),
                          static_cast<double>(B.sampleCount()),
                          static_cast<double>(B.Iterations)})
      Row.push_back(figureCell(Figure));
  constexpr size_t CyclesColumn = 7, BaselineColumn = 12, WarningsColumn = 17;
  Row.resize(BaselineColumn);
  if (B.CyclesUnknown)
    Row[CyclesColumn].clear();
  if (C)
    Row.insert(Row.end(),
               {textCell(displayName(C->BaselineName, C->BaselineVariant)),
                figureCell(C->Ratio), figureCell(C->Bounds.Low),
                figureCell(C->Bounds.High), std::string(nameOf(C->Outcome))});
  Row.resize(WarningsColumn);
  Row.insert(Row.end(), {join(map_range(B.Warnings,
                                        [](const Warning &W) {
                                          return StringRef(nameOf(W.Kind));
                                        }),
                              " "),
                         textCell(B.Label), textCell(B.Error.value_or(""))});
  for (CounterValues Own = countersOf(B);
       const CounterId &Id : make_second_range(Further.Counters))
    Row.push_back(Own.contains(Id) ? figureCell(Own[Id]) : "");
  for (double Figure : {static_cast<double>(B.CodeBytes), B.CompileNs})
    Row.push_back(Figure ? figureCell(Figure) : "");
  auto Times = furtherFigures(B);
  for (std::map<std::string, double> Own(Times.begin(), Times.end());
       const std::string &Title : Further.Times)
    Row.push_back(Own.contains(Title) ? figureCell(Own[Title]) : "");
  for (const std::string &Name : Further.Parameters) {
    auto Set = std::ranges::find(B.Id.Point, Name, &Assignment::Name);
    // A negative number is no formula.
    Row.push_back(
        Set == B.Id.Point.end() ? ""
        : parseNumber(StringRef(Set->Value).substr(Set->Value.starts_with('-')))
            ? Set->Value
            : textCell(Set->Value));
  }
  if (Further.Metric)
    Row.emplace_back(C ? nameOf(C->By) : "");
  Out << join(Row, ",") << '\n';
}

void writeCsv(const RunResults &Results, raw_ostream &Out) {
  constexpr StringLiteral Heading =
      "name,variant,file,status,time_ns,low_ns,high_ns,cycles,min_ns,max_ns,"
      "samples,iterations,baseline,ratio,ratio_low,ratio_high,verdict,"
      "warnings,label,error";
  constexpr StringLiteral Costs = ",code_bytes,compile_ns";
  auto Taken = to_vector(split(Heading, ','));
  append_range(Taken, split(Costs, ','));
  Columns Further{.Metric = countsInstructions(Results)};
  if (Further.Metric)
    Taken.push_back("metric");
  for (const BenchmarkResult &B : Results.Benchmarks) {
    Further.Times.insert_range(make_first_range(furtherFigures(B)));
    Further.Parameters.insert_range(
        map_range(B.Id.Point, std::mem_fn(&Assignment::Name)));
  }
  append_range(Taken, Further.Times);
  Further.Counters = counterTitles(to_vector_of<const BenchmarkResult *>(
                                       make_pointer_range(Results.Benchmarks)),
                                   Taken);
  std::map<std::tuple<StringRef, StringRef, StringRef>,
           std::vector<const Comparison *>>
      Compared;
  for (const Comparison &C : Results.Comparisons)
    Compared[{C.RunId, C.Name, C.Variant}].push_back(&C);

  Out << Heading;
  for (const std::string &Name : make_first_range(Further.Counters))
    Out << ',' << textCell(Name);
  Out << Costs;
  for (const std::string &Title : Further.Times)
    Out << ',' << Title;
  for (const std::string &Name : Further.Parameters)
    Out << ','
        << textCell(is_contained(Taken, Name) || Further.Counters.contains(Name)
                        ? "parameter:" + Name
                        : Name);
  Out << (Further.Metric ? ",metric\n" : "\n");
  for (const BenchmarkResult &B : Results.Benchmarks) {
    std::vector<const Comparison *> Own =
        Compared[{B.RunId, B.Name, B.Variant}];
    Own.resize(std::max<size_t>(Own.size(), 1));
    for (const Comparison *C : Own)
      writeRow(B, C, Further, Out);
  }
  for (const Comparison &C : Results.Comparisons)
    if (!C.Timed)
      writeRow(
          {C.Name, C.Variant, {join(Results.contextOf(C.RunId).Inputs, " ")}},
          &C, Further, Out);
}

} // namespace jitbench
