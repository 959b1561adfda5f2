#include "jitbench/Judge/Judge.h"
#include "jitbench/Stats/Series.h"

using namespace llvm;

namespace jitbench {

std::vector<Scaling> findScalings(ArrayRef<BenchmarkResult> Results) {
  std::vector<Scaling> Sweeps;
  auto Add = [&](const BenchmarkResult &R, const std::string &Name,
                 const std::string &Parameter, double Size) {
    auto Known = find_if(Sweeps, [&](const Scaling &Other) {
      return std::tie(Other.Name, Other.Variant, Other.Parameter) ==
             std::tie(Name, R.Variant, Parameter);
    });
    Scaling &Sweep =
        Known != Sweeps.end()
            ? *Known
            : Sweeps.emplace_back(Scaling{Name, R.Variant, Parameter});
    Sweep.Points.push_back({Size, R.TimeNs});
  };
  for (const BenchmarkResult &R : Results) {
    if (R.Error || R.warned(WarningKind::NoWork))
      continue;
    if (R.Complexity)
      Add(R, R.Id.family(), "N", R.Complexity->Size);
    for (const Assignment &Set : R.Id.Point) {
      // Threads have a column of their own, and no complexity.
      if (Set.Name == "threads" &&
          R.Counts.contains({CounterOrigin::Rate, "calls_per_second"}))
        continue;
      BenchmarkId Rest = R.Id;
      erase(Rest.Point, Set);
      if (std::optional<double> Size = sizeOf(Set.Value); Size && *Size >= 1)
        Add(R, Rest.name(), Set.Name, *Size);
    }
  }
  for (Scaling &Sweep : Sweeps)
    std::ranges::sort(Sweep.Points, {}, &Scaling::Point::Size);
  erase_if(Sweeps, [](Scaling &Sweep) { return !fitComplexity(Sweep); });
  return Sweeps;
}

} // namespace jitbench
