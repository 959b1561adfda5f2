#include "Measuring.h"
#include "Explain.h"
#include "jitbench/Stats/Complexity.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace jitbench {

/// Where a comparison is the question, a time by itself is worth no more.
constexpr double ComparedLimitNs = 100e6;

/// Processes are the independent unit, so the interval comes from their
/// results.
static BenchmarkResult combine(ArrayRef<BenchmarkResult> Repetitions,
                               const Settings &S) {
  BenchmarkResult All = Repetitions.front();
  if (Repetitions.size() == 1)
    return All;
  std::vector<double> Cycles;
  All.Activity.clear();
  for (const BenchmarkResult &One : Repetitions) {
    if (One.Error)
      return One;
    All.RepetitionsNs.push_back(One.TimeNs);
    Cycles.push_back(One.Cycles);
    append_range(All.Activity, One.Activity);
    copy_if(One.Warnings, std::back_inserter(All.Warnings),
            [&](const Warning &W) { return !All.warned(W.Kind); });
  }
  Estimate Time = estimate(All.RepetitionsNs, S.Reported, S.Confidence),
           InCycles = estimate(Cycles, S.Reported, S.Confidence);
  All.CpuNs = All.TimeNs ? All.CpuNs / All.TimeNs * Time.Value : Time.Value;
  All.RawNs = Time.Value + All.Overhead.SubtractedNs;
  All.TimeNs = Time.Value;
  All.IntervalNs = Time.Bounds;
  All.RelativeMargin = Time.relativeMargin();
  All.Cycles = InCycles.Value;
  All.IntervalCycles = InCycles.Bounds;
  return All;
}

void measure(MutableArrayRef<Subject> Subjects, const Questions &Posed,
             const Options &Asked, Launcher &Launch) {
  DenseSet<const Subject *> Paired;
  for (const Pairing &P : Posed.Pairings)
    if (P.Baseline)
      Paired.insert_range(std::array{P.Own, P.Baseline});

  std::vector<std::vector<BenchmarkResult>> Results;
  std::vector<Task> Tasks;
  Results.reserve(Subjects.size());
  for (Subject &S : Subjects) {
    Task Each{[&] { return Launch.start(S); }, S.Experiment,
              sufficiencyFor(S, Posed)};
    if (Paired.contains(&S) && !Each.Enough && !Asked.TimeLimitGiven &&
        !S.Experiment.MinTimeNs && S.Experiment.Preset == Experiment::Auto)
      Each.Experiment.BriefLimitNs = ComparedLimitNs;
    for (BenchmarkResult &One : Results.emplace_back(S.Repetitions, S.Result))
      Tasks.emplace_back(Each).Result = &One;
  }

  std::vector<std::optional<Plan>> Plans =
      measureInTurns(Tasks, Launch.monitor());
  auto Next = Plans.begin();
  for (auto [S, Repetitions] : zip(Subjects, Results)) {
    std::vector<BenchmarkResult> Finished;
    for (BenchmarkResult &One : Repetitions)
      if (const std::optional<Plan> &Used = *Next++) {
        S.Known = Used;
        Finished.push_back(std::move(One));
      }
    if (S.Known)
      S.Result = combine(Finished, S.Experiment);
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
