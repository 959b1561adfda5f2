#include "jitbench/Core/Result.h"
#include <algorithm>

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

std::string displayName(const std::string &Name, const std::string &Variant) {
  return Variant.empty() ? Name : Name + " [" + Variant + "]";
}

} // namespace jitbench
