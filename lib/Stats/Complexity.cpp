// How time grows with size.

#include "jitbench/Stats/Series.h"
#include "jitbench/Stats/Summary.h"
#include <cmath>
#include <set>

namespace jitbench {

namespace {
struct Curve {
  const char *Name;
  double Power;
  bool Logarithmic;
};
} // namespace

constexpr Curve Curves[] = {{"O(1)", 0, false},   {"O(log N)", 0, true},
                            {"O(N)", 1, false},   {"O(N log N)", 1, true},
                            {"O(N^2)", 2, false}, {"O(N^3)", 3, false}};

bool fitComplexity(Scaling &Sweep) {
  std::set<double> Sizes;
  for (auto [Size, TimeNs] : Sweep.Points) {
    if (Size < 1 || TimeNs <= 0)
      return false;
    Sizes.insert(Size);
  }
  if (Sizes.size() < 3)
    return false;

  // Fitting logarithms weighs every size alike; plain least squares would hear
  // only the largest.
  Sweep.Complexity.clear();
  for (const Curve &C : Curves) {
    std::vector<double> Logarithms;
    for (auto [Size, TimeNs] : Sweep.Points)
      Logarithms.push_back(
          std::log(TimeNs /
                   (C.Logarithmic ? std::log2(std::max(Size, 2.0)) : 1)) -
          C.Power * std::log(Size));
    double Misfit = standardDeviation(Logarithms);
    if (!Sweep.Complexity.empty() && Misfit >= Sweep.Misfit)
      continue;
    Sweep.Complexity = C.Name;
    Sweep.CoefficientNs = std::exp(mean(Logarithms));
    Sweep.Misfit = Misfit;
  }
  return true;
}

} // namespace jitbench
