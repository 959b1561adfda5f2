#include "jitbench/Core/Result.h"
#include "jitbench/Core/Units.h"
#include <algorithm>
#include <cmath>

namespace jitbench {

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
