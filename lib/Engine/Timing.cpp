#include "Measuring.h"
#include "Explain.h"
#include "jitbench/Measure/Schedule.h"
#include "jitbench/Stats/Complexity.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace jitbench {

/// Where a comparison is the question, a time by itself is worth no more.
constexpr double ComparedLimitNs = 100e6;

void measure(MutableArrayRef<Subject> Subjects, const Questions &Posed,
             const Options &Asked, Launcher &Launch, ContentionMonitor &Core) {
  DenseSet<const Subject *> Paired;
  for (const Pairing &P : Posed.Pairings)
    if (P.Baseline)
      Paired.insert_range(std::array{P.Own, P.Baseline});

  std::vector<Task> Tasks;
  for (Subject &S : Subjects) {
    Task Each{.Benchmark = Launch.startable(S),
              .Experiment = S.Experiment,
              .Enough = sufficiencyFor(S, Posed),
              .Links = Launch.linksFor(S),
              .Blank = S.Result};
    if (Paired.contains(&S) && !Each.Enough && !Asked.TimeLimitGiven &&
        !S.Experiment.MinTimeNs && S.Experiment.Preset == Experiment::Auto)
      Each.Experiment.BriefLimitNs = ComparedLimitNs;
    if (!S.Repetitions)
      Tasks.push_back(Each);
    for (unsigned Number = 0; Number < S.Repetitions; ++Number)
      Tasks.emplace_back(Each).OnlyLayout = Number;
  }

  std::vector<std::optional<Sampled>> All =
      sampleAll(Tasks, Core, Launch.monitor());
  for (auto Next = All.begin(); Subject &S : Subjects) {
    std::vector<BenchmarkResult> Finished;
    for (unsigned Left = std::max(S.Repetitions, 1U); Left; --Left)
      if (std::optional<Sampled> &One = *Next++) {
        S.Known = One->Used;
        S.Replicated = One->Replicated;
        Finished.push_back(std::move(One->Result));
      }
    if (S.Known)
      S.Result = combineRepetitions(Finished, S.Experiment);
    if (S.measured())
      checkForWork(S);
  }
}

std::vector<Scaling> findScalings(ArrayRef<Subject> Subjects) {
  std::vector<Scaling> Sweeps;
  auto Add = [&](const Subject &S, const std::string &Name,
                 const std::string &Parameter, double Size) {
    auto Same = [&](const Scaling &Known) {
      return std::tie(Known.Name, Known.Variant, Known.Parameter) ==
             std::tie(Name, S.Result.Variant, Parameter);
    };
    auto Known = find_if(Sweeps, Same);
    Scaling &Sweep =
        Known != Sweeps.end()
            ? *Known
            : Sweeps.emplace_back(Scaling{Name, S.Result.Variant, Parameter});
    Sweep.Points.push_back({Size, S.Result.TimeNs});
  };
  for (const Subject &S : Subjects) {
    if (!S.measured() || S.Result.warned(WarningKind::NoWork))
      continue;
    if (S.ComplexityN)
      Add(S, S.Family, "N", *S.ComplexityN);
    for (const Assignment &Set : S.Point) {
      std::string Name = S.Result.Name, Part = "/" + Set.Name + "=" + Set.Value;
      if (std::optional<double> Size = sizeOf(Set.Value); Size && *Size >= 1)
        Add(S, Name.erase(Name.rfind(Part), Part.size()), Set.Name, *Size);
    }
  }
  for (Scaling &Sweep : Sweeps)
    std::ranges::sort(Sweep.Points, {}, &Scaling::Point::Size);
  erase_if(Sweeps, [](Scaling &Sweep) { return !fitComplexity(Sweep); });
  return Sweeps;
}

} // namespace jitbench
