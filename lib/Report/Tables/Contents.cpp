// The tables and warnings that the terminal, Markdown and HTML all show.

#include "Tables.h"
#include "jitbench/Report/Wording/Messages.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace jitbench {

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

static std::vector<TableBlock> blocksOf(const RunResults &Results,
                                        const Context &Run, const View &Options,
                                        std::set<const Comparison *> &InGrids) {
  RunIndex Index(Results, Run);
  std::vector<TableBlock> Blocks;
  std::set<const BenchmarkResult *> Hidden;
  bool Marks = false, BySize = false;
  for (const Panel &P : panelsOf(Results, Run)) {
    if (Options.Long || !P.HasSeveralParameters)
      continue;
    append_range(Blocks, sweepGrids(P, Index, InGrids));
    Marks |= P.AreAlternatives;
    BySize |= !P.All.front().Sizes.empty();
    // A grid has times only, so other figures keep their rows.
    for (const Panel::Series &Each : P.All)
      for (const BenchmarkResult *B : Each.Results)
        if (B && B->Counts.empty() && B->Counters.empty() && !B->HotNs &&
            B->Shows == Shortfall::None && !B->CompileIntervalNs &&
            !Options.BuildCosts)
          Hidden.insert(B);
  }
  if (Marks)
    Blocks.back().Remarks.push_back(
        "* is the best of its row" + std::string(BySize ? " and sizes" : "") +
        ", or cannot be told from it. --long gives every figure.");
  if (Grid Rows = summaryGrid(Results, Run, Options.BuildCosts, Hidden);
      Rows.Rows.size() > 1 || Blocks.empty())
    Blocks.push_back({Rows});
  if (Grid Tails = percentileGrid(Results, Run); Tails.Rows.size() > 1)
    Blocks.push_back({Tails});
  return Blocks;
}

Contents contentsOf(const RunResults &Results, const View &Options) {
  Contents Whole;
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
  std::set<const BenchmarkResult *> InGrids;
  for (const Context &Run : Results.Contexts)
    for (const Panel &P : panelsOf(Results, Run))
      for (const Panel::Series &Each : P.All)
        if (P.HasSeveralParameters && !Options.Long)
          InGrids.insert(Each.Results.begin(), Each.Results.end());
  // How an answer differs is particular to each.
  for (const BenchmarkResult &B : Results.Benchmarks)
    for (const Warning &W : B.Warnings)
      if (InGrids.contains(&B) && W.Kind != WarningKind::DifferentResult)
        Sharing[{B.RunId, W.Kind, W.Remedy}].push_back(&B);

  std::vector<std::vector<Warning>> Shown(Results.Benchmarks.size());
  for (auto [B, Own] : zip(Results.Benchmarks, Shown))
    for (Warning W : B.Warnings) {
      ArrayRef<const BenchmarkResult *> Group =
          Sharing[{B.RunId, W.Kind, W.Remedy}];
      if (Group.size() >= LeastShared && InGrids.contains(&B)) {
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
