// A sweep over several parameters: sizes down, alternatives across.

#include "Tables.h"
#include "Text.h"
#include "jitbench/Core/Units.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitbench {

RunIndex::RunIndex(const RunResults &Results, const Context &Run) {
  for (const BenchmarkResult &B : Results.Benchmarks)
    if (B.RunId == Run.RunId)
      Benchmarks.emplace(displayName(B.Name, B.Variant), &B);
  for (const Comparison &C : Results.Comparisons)
    if (C.RunId == Run.RunId && C.By == Metric::Time)
      Comparisons.emplace(displayName(C.Name, C.Variant), &C);
}

namespace {

/// What sets a comparison's baseline apart.
struct Baseline {
  bool Elsewhere = false;
  std::string Name;
  auto operator<=>(const Baseline &) const = default;
};

struct SweepWriter {
  auto comparisonsOf(const BenchmarkResult &B) const {
    return make_second_range(make_range(
        Run.Comparisons.equal_range(displayName(B.Name, B.Variant))));
  }
  Baseline baselineOf(const BenchmarkResult &B, const Comparison &C) const;
  void chooseBaseline();
  bool isClearlySlower(const BenchmarkResult &B,
                       const BenchmarkResult &Other) const;
  std::vector<size_t> bestAt(size_t Row) const;
  std::string cellFor(const BenchmarkResult *B, bool IsBest);
  std::vector<std::string> describeCrossings(const std::string &Sizes) const;
  std::vector<TableBlock> write();

  const Panel &P;
  const RunIndex &Run;
  std::set<const Comparison *> &Shown;
  std::set<std::string> Doubts;
  /// All ratios in the cells are to this. Other comparisons keep their
  /// sentences.
  std::optional<Baseline> Against;
  /// The best series of each row.
  std::vector<std::vector<size_t>> Best;
};

} // namespace

Baseline SweepWriter::baselineOf(const BenchmarkResult &B,
                                 const Comparison &C) const {
  auto Known =
      Run.Benchmarks.find(displayName(C.BaselineName, C.BaselineVariant));
  if (Known == Run.Benchmarks.end())
    return {true, C.BaselineVariant};
  const BenchmarkId &Id = Known->second->Id;
  bool Elsewhere = Id.family() != B.Id.family();
  std::vector<std::string> Parts(Elsewhere, Id.family());
  for (const Assignment &Set : Id.Point)
    if (!is_contained(B.Id.Point, Set)) {
      Parts.push_back(Set.Name + "=" + Set.Value);
      Elsewhere |= Set.Name == P.Parameter;
    }
  if (Id.Variant != B.Id.Variant)
    Parts.push_back("[" + Id.Variant + "]");
  return {Elsewhere, join(Parts, " ")};
}

/// One in the same row, if there is any.
void SweepWriter::chooseBaseline() {
  for (const Panel::Series &Each : P.All)
    for (const BenchmarkResult *B : Each.Results)
      if (B)
        for (const Comparison *C : comparisonsOf(*B))
          if (Baseline Own = baselineOf(*B, *C); !Against || Own < *Against)
            Against = Own;
}

/// A paired verdict says more than two times that were taken apart.
bool SweepWriter::isClearlySlower(const BenchmarkResult &B,
                                  const BenchmarkResult &Other) const {
  for (auto [Own, Base] : {std::pair(&B, &Other), {&Other, &B}})
    for (const Comparison *C : comparisonsOf(*Own))
      if (C->BaselineName == Base->Name && C->BaselineVariant == Base->Variant)
        return C->Outcome == (Own == &B ? Verdict::Slower : Verdict::Faster);
  return B.IntervalNs.Low > Other.IntervalNs.High;
}

/// Those that no rival clearly beats.
std::vector<size_t> SweepWriter::bestAt(size_t Row) const {
  std::vector<size_t> Timed, Found;
  for (auto [Index, Each] : enumerate(P.All))
    if (const BenchmarkResult *B = Each.Results[Row];
        P.AreAlternatives && B && !B->Error && !B->warned(WarningKind::NoWork))
      Timed.push_back(Index);
  copy_if(Timed, std::back_inserter(Found), [&](size_t Own) {
    return none_of(Timed, [&](size_t Rival) {
      return P.All[Own].Sizes == P.All[Rival].Sizes &&
             isClearlySlower(*P.All[Own].Results[Row],
                             *P.All[Rival].Results[Row]);
    });
  });
  return Found;
}

std::string SweepWriter::cellFor(const BenchmarkResult *B, bool IsBest) {
  if (!B || B->Error || B->warned(WarningKind::NoWork))
    return !B ? "-" : B->Error ? "failed" : "no work";
  std::string Cell = (IsBest ? "* " : "") + formatDuration(B->TimeNs) + " ±" +
                     formatPercent(B->RelativeMargin);
  for (const Comparison *C : comparisonsOf(*B))
    if (baselineOf(*B, *C) == Against) {
      Shown.insert(C);
      std::string Doubt = describeDoubt(C->Answers);
      if (!Doubt.empty())
        Doubts.insert(P.Function + ": " + Doubt);
      // Two sizes of one problem need no mark in every cell.
      bool Marked =
          !Doubt.empty() && C->Paired &&
          (!Against->Elsewhere || Against->Name.find('=') == std::string::npos);
      return Cell + " (" + formatRatio(C->Ratio) + ", " +
             std::string(nameOf(C->Outcome)) +
             (C->Paired ? ")" : ", not paired)") +
             (!Marked                 ? ""
              : C->Answers.OtherInput ? " other inputs"
                                      : " unchecked");
    }
  return Cell;
}

std::vector<std::string>
SweepWriter::describeCrossings(const std::string &Sizes) const {
  std::vector<std::string> Sentences;
  std::optional<std::pair<size_t, size_t>> Leader;
  size_t Led = 0;
  for (size_t Row = 0; Row < P.Values.size(); ++Row) {
    std::vector<size_t> Own = Best[Row];
    erase_if(Own, [&](size_t Index) { return P.All[Index].Sizes != Sizes; });
    if (Own.size() != 1)
      continue;
    if (Leader && Leader->first != Own.front() && P.IsNumeric)
      Sentences.push_back(
          P.Function + ": " + P.All[Own.front()].Name + " overtakes " +
          P.All[Leader->first].Name + " between " + P.Parameter + "=" +
          P.Values[Leader->second] + " and " + P.Values[Row] + ".");
    Led += !Leader || Leader->first == Own.front();
    Leader = {Own.front(), Row};
  }
  if (Leader && Led == P.Values.size())
    Sentences.push_back(P.Function + ": " + P.All[Leader->first].Name +
                        " is best at every " + P.Parameter + ".");
  return Sentences;
}

std::vector<TableBlock> SweepWriter::write() {
  constexpr size_t MaxColumns = 4;
  chooseBaseline();
  for (size_t Row = 0; Row < P.Values.size(); ++Row)
    Best.push_back(bestAt(Row));
  std::vector<TableBlock> Blocks;
  for (size_t First = 0; First < P.All.size(); First += MaxColumns) {
    ArrayRef<Panel::Series> Columns =
        ArrayRef(P.All).drop_front(First).take_front(MaxColumns);
    Grid Cells{{{P.Function}}, std::vector<bool>(Columns.size() + 1)};
    Cells.IsText[0] = true;
    append_range(Cells.Rows[0],
                 map_range(Columns, std::mem_fn(&Panel::Series::Name)));
    for (auto [Row, Value] : enumerate(P.Values)) {
      Cells.Rows.push_back({P.Parameter + "=" + Value});
      for (auto [Index, Each] : enumerate(Columns))
        Cells.Rows.back().push_back(
            cellFor(Each.Results[Row], is_contained(Best[Row], First + Index)));
    }
    Blocks.push_back({Cells, {}, true});
  }
  std::vector<std::string> &Remarks = Blocks.back().Remarks;
  for (std::set<std::string> Seen; const Panel::Series &Each : P.All)
    if (Seen.insert(Each.Sizes).second)
      append_range(Remarks, describeCrossings(Each.Sizes));
  if (Against && Against->Elsewhere)
    Remarks.push_back(P.Function + ": the ratios are to " + Against->Name +
                      ".");
  constexpr size_t MaxDoubts = 3;
  std::ranges::copy_n(Doubts.begin(), std::min(Doubts.size(), MaxDoubts),
                      std::back_inserter(Remarks));
  return Blocks;
}

std::vector<TableBlock> sweepGrids(const Panel &P, const RunIndex &Run,
                                   std::set<const Comparison *> &Shown) {
  return SweepWriter{P, Run, Shown}.write();
}

} // namespace jitbench
