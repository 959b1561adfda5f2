#include "Layout.h"
#include "Panels.h"
#include "Text.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Support/Names.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace jitbench {

namespace {

struct SweepWriter {
  const Comparison *comparisonOf(const BenchmarkResult &B) const;
  bool isClearlySlower(const BenchmarkResult &B,
                       const BenchmarkResult &Best) const;
  std::vector<size_t> bestAt(size_t Row) const;
  std::string cellFor(const BenchmarkResult *B, bool IsBest);
  std::vector<std::string> describeCrossings() const;
  void write(std::vector<Block> &Blocks);

  const Panel &P;
  const std::multimap<std::string, const Comparison *> &Compared;
  std::set<const Comparison *> &Shown;
};

} // namespace

/// Null unless it has exactly one.
const Comparison *SweepWriter::comparisonOf(const BenchmarkResult &B) const {
  std::string Title = displayName(B.Name, B.Variant);
  return Compared.count(Title) == 1 ? Compared.find(Title)->second : nullptr;
}

bool SweepWriter::isClearlySlower(const BenchmarkResult &B,
                                  const BenchmarkResult &Best) const {
  for (auto [Own, Other] : {std::pair(&B, &Best), {&Best, &B}})
    if (const Comparison *C = comparisonOf(*Own);
        C && C->BaselineName == Other->Name &&
        C->BaselineVariant == Other->Variant)
      return C->Outcome == Verdict::Faster || C->Outcome == Verdict::Slower;
  return B.IntervalNs.Low > Best.IntervalNs.High;
}

/// The quickest, and those that cannot be told from it.
std::vector<size_t> SweepWriter::bestAt(size_t Row) const {
  std::vector<size_t> Found;
  for (auto [Index, Each] : enumerate(P.All))
    if (const BenchmarkResult *B = Each.Results[Row];
        P.AreAlternatives && B && !B->Error && !B->warned(WarningKind::NoWork))
      Found.push_back(Index);
  if (Found.empty())
    return Found;
  const BenchmarkResult &Best =
      *P.All[std::ranges::min(Found, {}, [&](size_t Index) {
          return P.All[Index].Results[Row]->TimeNs;
        })].Results[Row];
  erase_if(Found, [&](size_t Index) {
    return isClearlySlower(*P.All[Index].Results[Row], Best);
  });
  return Found;
}

std::string SweepWriter::cellFor(const BenchmarkResult *B, bool IsBest) {
  if (!B || B->Error || B->warned(WarningKind::NoWork))
    return !B ? "-" : B->Error ? "failed" : "no work";
  std::string Cell = (IsBest ? "* " : "") + formatDuration(B->TimeNs) + " ±" +
                     formatPercent(B->RelativeMargin);
  if (const Comparison *C = comparisonOf(*B)) {
    Shown.insert(C);
    Cell += " (" + formatRatio(C->Ratio) + ", " +
            std::string(nameOf(C->Outcome)) +
            (C->Paired ? ")" : ", not paired)");
  }
  return Cell;
}

std::vector<std::string> SweepWriter::describeCrossings() const {
  std::vector<std::string> Sentences;
  std::optional<std::pair<size_t, size_t>> Leader;
  size_t Led = 0;
  for (size_t Row = 0; Row < P.Values.size(); ++Row) {
    std::vector<size_t> Best = bestAt(Row);
    if (Best.size() != 1)
      continue;
    if (Leader && Leader->first != Best.front() && P.IsNumeric)
      Sentences.push_back(
          P.Function + ": " + P.All[Best.front()].Name + " overtakes " +
          P.All[Leader->first].Name + " between " + P.Parameter + "=" +
          P.Values[Leader->second] + " and " + P.Values[Row] + ".");
    Led += !Leader || Leader->first == Best.front();
    Leader = {Best.front(), Row};
  }
  if (Leader && Led == P.Values.size())
    Sentences.push_back(P.Function + ": " + P.All[Leader->first].Name +
                        " is best at every " + P.Parameter + ".");
  return Sentences;
}

void SweepWriter::write(std::vector<Block> &Blocks) {
  constexpr size_t MaxColumns = 4;
  for (size_t First = 0; First < P.All.size(); First += MaxColumns) {
    ArrayRef<Panel::Series> Columns =
        ArrayRef(P.All).drop_front(First).take_front(MaxColumns);
    Grid Cells{{{P.Function}}, std::vector<bool>(Columns.size() + 1)};
    Cells.IsText[0] = true;
    append_range(Cells.Rows[0],
                 map_range(Columns, std::mem_fn(&Panel::Series::Name)));
    for (auto [Row, Value] : enumerate(P.Values)) {
      Cells.Rows.push_back({P.Parameter + "=" + Value});
      for (std::vector<size_t> Best = bestAt(Row);
           auto [Index, Each] : enumerate(Columns))
        Cells.Rows.back().push_back(
            cellFor(Each.Results[Row], is_contained(Best, First + Index)));
    }
    Blocks.push_back({Cells, {}, true});
  }
  Blocks.back().Remarks = describeCrossings();
}

/// All but those in which everything was identical, and nothing was timed.
static std::vector<Context> timedRuns(const RunResults &Results) {
  std::set<StringRef> Untimed;
  for (const Comparison &C : Results.Comparisons)
    if (!C.Timed)
      Untimed.insert(C.RunId);
  for (const BenchmarkResult &B : Results.Benchmarks)
    Untimed.erase(B.RunId);
  std::vector<Context> Runs;
  copy_if(Results.Contexts, std::back_inserter(Runs),
          [&](const Context &Run) { return !Untimed.contains(Run.RunId); });
  return Runs;
}

static std::vector<Block> blocksOf(const RunResults &Results,
                                   const Context &Run, const View &Options,
                                   std::set<const Comparison *> &InGrids) {
  std::multimap<std::string, const Comparison *> Compared;
  for (const Comparison &C : Results.Comparisons)
    if (C.RunId == Run.RunId)
      Compared.emplace(displayName(C.Name, C.Variant), &C);

  std::vector<Block> Blocks;
  std::set<const BenchmarkResult *> Hidden;
  bool Marks = false;
  for (const Panel &P : panelsOf(Results, Run)) {
    if (Options.Long || !P.HasSeveralParameters)
      continue;
    SweepWriter{P, Compared, InGrids}.write(Blocks);
    Marks |= P.AreAlternatives;
    // A grid has times only, so other figures keep their rows.
    for (const Panel::Series &Each : P.All)
      for (const BenchmarkResult *B : Each.Results)
        if (B && B->Counts.empty() && B->Counters.empty() && !B->HotNs &&
            !B->CompileIntervalNs && !Options.BuildCosts)
          Hidden.insert(B);
  }
  if (Marks)
    Blocks.back().Remarks.emplace_back(
        "* is the best of its row, or cannot be told from it. --long gives "
        "every figure.");
  if (Grid Rows = summaryGrid(Results, Run, Options.BuildCosts, Hidden);
      Rows.Rows.size() > 1 || Blocks.empty())
    Blocks.push_back({Rows});
  if (Grid Tails = percentileGrid(Results, Run); Tails.Rows.size() > 1)
    Blocks.push_back({Tails});
  return Blocks;
}

Layout layOut(const RunResults &Results, const View &Options) {
  Layout Whole;
  for (const Context &Run : timedRuns(Results))
    Whole.Runs.emplace_back(Run,
                            blocksOf(Results, Run, Options, Whole.InGrids));
  return Whole;
}

std::vector<std::vector<Warning>> warningsToShow(const RunResults &Results,
                                                 const View &Options) {
  constexpr size_t LeastShared = 3;
  using Key = std::tuple<std::string, WarningKind, std::string>;
  std::map<Key, std::vector<const BenchmarkResult *>> Sharing;
  for (const BenchmarkResult &B : Results.Benchmarks)
    for (const Warning &W : B.Warnings)
      if (!B.Id.Point.empty() && !Options.Long)
        Sharing[{B.RunId, W.Kind, W.Remedy}].push_back(&B);

  std::vector<std::vector<Warning>> Shown(Results.Benchmarks.size());
  for (auto [B, Own] : zip(Results.Benchmarks, Shown))
    for (Warning W : B.Warnings) {
      ArrayRef<const BenchmarkResult *> Group =
          Sharing[{B.RunId, W.Kind, W.Remedy}];
      if (Group.size() >= LeastShared && !B.Id.Point.empty()) {
        if (&B != Group.front())
          continue;
        std::vector<std::string> Others;
        for (const BenchmarkResult *Other : Group.drop_front())
          Others.push_back(displayName(Other->Name, Other->Variant));
        bool All = Group.size() ==
                   static_cast<size_t>(count_if(
                       Results.Benchmarks, [&](const BenchmarkResult &Each) {
                         return Each.RunId == B.RunId;
                       }));
        W.Message +=
            "; likewise " +
            (All ? "all " + std::to_string(Others.size()) + " other rows"
                 : listNames(Others));
      }
      Own.push_back(W);
    }
  return Shown;
}

} // namespace jitbench
