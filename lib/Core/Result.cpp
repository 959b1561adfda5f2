#include "jitbench/Core/Result.h"
#include "jitbench/Core/Units.h"
#include <algorithm>
#include <cmath>

namespace jitbench {

void BenchmarkResult::moveTo(double NewNs) {
  if (!TimeNs || !NewNs)
    return;
  double Factor = NewNs / TimeNs;
  for (double *Figure : {&TimeNs, &Cycles, &CpuNs})
    *Figure *= Factor;
  RawNs = TimeNs + Overhead.SubtractedNs;
  for (Interval *Bounds : {&IntervalNs, &IntervalCycles})
    *Bounds = {Bounds->Low * std::min(Factor, 1.0),
               Bounds->High * std::max(Factor, 1.0)};
  RelativeMargin =
      std::max(TimeNs - IntervalNs.Low, IntervalNs.High - TimeNs) / TimeNs;
}

bool BenchmarkResult::warned(WarningKind Kind) const {
  return std::ranges::any_of(Warnings,
                             [&](const Warning &W) { return W.Kind == Kind; });
}

std::vector<double>
BenchmarkResult::samples(double Measurement::*Figure) const {
  std::vector<double> Values;
  for (const Measurement &M : Activity)
    if (M.Purpose == Objective::Sample)
      Values.push_back(M.*Figure);
  return Values;
}

std::string nameOfRank(double Rank) {
  return Rank == 100 ? "max" : formatFixed(Rank, Rank != std::floor(Rank));
}

const Percentile *CallTimes::at(double Rank) const {
  auto Found = std::ranges::find(Percentiles, Rank, &Percentile::Rank);
  return Found == Percentiles.end() ? nullptr : &*Found;
}

} // namespace jitbench
