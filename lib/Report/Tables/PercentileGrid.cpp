#include "Tables.h"
#include "jitbench/Core/Units.h"

namespace jitbench {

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
