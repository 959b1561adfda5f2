#include "jitbench/Engine/Bisect.h"
#include "jitbench/Analysis/Diff.h"
#include "jitbench/Analysis/Remarks.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Engine/GoogleBenchmark.h"
#include "jitbench/Engine/Selecting.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

constexpr size_t NoLimit = INT32_MAX;

Expected<std::string> findSlowingPass(ArrayRef<std::string> Old,
                                      ArrayRef<std::string> New,
                                      double FullRatio, PassRatio RatioAt) {
  auto Common =
      alignLines(to_vector_of<StringRef>(Old), to_vector_of<StringRef>(New));
  // Beside a fully optimized baseline, every shortened pipeline would be
  // slower. So the baseline stops before the next pass that the two share.
  auto BaselineLimit = [&](size_t Limit) {
    auto Next =
        find_if(Common, [&](auto Match) { return Match.second >= Limit; });
    size_t Before = Next == Common.begin() ? 0 : std::prev(Next)->first + 1;
    return Next == Common.end()   ? NoLimit
           : Next->second > Limit ? Before
                                  : Next->first;
  };

  // "Slower" means by at least half of the whole difference.
  size_t Good = 0, Bad = New.size();
  double BadRatio = FullRatio;
  for (size_t Limit = 0;; Limit = (Good + Bad) / 2) {
    Expected<double> Ratio = RatioAt(BaselineLimit(Limit), Limit);
    if (!Ratio)
      return Ratio.takeError();
    bool IsSlower = *Ratio > std::sqrt(FullRatio);
    if (!Limit && (IsSlower || New.empty()))
      return "is slower before any optional pass has run; look at "
             "the front end and instruction selection";
    (IsSlower ? Bad : Good) = Limit;
    BadRatio = IsSlower ? *Ratio : BadRatio;
    if (Good + 1 >= Bad)
      break;
  }
  return "becomes slower at pass " + std::to_string(Bad) + " of " +
         std::to_string(New.size()) + ", " + New[Bad - 1] + " (" +
         formatNumber(BadRatio) + " times the baseline's time at that point)";
}

std::optional<double> timeRatio(ArrayRef<Benchmark> Sides, double Resolution,
                                const TimingOptions &Asked, Launcher &Launch) {
  Settings Coarse = Asked.Experiment;
  Coarse.Margin = Coarse.NoiseThreshold =
      std::max(Resolution, Coarse.NoiseThreshold);
  ComparisonPlan Planned{{{.Own = Sides.size() - 1, .Baseline = 0}}};
  TimingContext Machine = Launch.claimCpu(1);
  Launch.Watcher.EnterPhase("bisecting");
  std::optional<Comparison> Found =
      compareAll(Sides, timeEach(Sides, Planned, Asked, Machine),
                 Planned.Pairings, Coarse, Machine)
          .Ratios.front();
  return Found ? std::optional(Found->Ratio) : std::nullopt;
}

static Recipe limited(const Benchmark &S, size_t Limit) {
  Recipe R = *S.From->From;
  for (auto [File, Job] : zip(R.Sources, S.From->Jobs))
    File.Text = Job.Text;
  append_range(R.Common[S.Source],
               Flags{"-mllvm", "-opt-bisect-limit=" + std::to_string(Limit)});
  return R;
}

Expected<std::string> bisect(const Benchmark &Own, const Benchmark &Baseline,
                             double FullRatio, const Builder &Tools,
                             const TimingOptions &Asked,
                             const Launcher &Model) {
  Selection Only{.Latency = Own.Found.Mode == CallMode::Latency};
  if (!Own.Registered)
    Only.Functions = {Own.Found.Name};
  // The inputs are taken over, and name functions of the harness.
  Only.Answers = Own.From->Jobs.front().Answers;
  auto Build = [&](size_t BaselineLimit, size_t OwnLimit) {
    BuildLog Unread;
    return Tools.build(
        {limited(Baseline, BaselineLimit), limited(Own, OwnLimit)}, Only,
        Unread);
  };
  auto RatioAt = [&](size_t BaselineLimit,
                     size_t OwnLimit) -> Expected<double> {
    Expected<Programs> Both = Build(BaselineLimit, OwnLimit);
    if (!Both)
      return Both.takeError();
    Launcher Launch = Model.forOtherPrograms();
    auto Sides = selectBenchmarks(
        *Both, Only, [&](auto &B) { return listRegistered(B, Launch); });
    if (!Sides)
      return Sides.takeError();
    erase_if(*Sides, [&](const Benchmark &S) {
      return S.Registered &&
             S.Registered->Order.Index != Own.Registered->Order.Index;
    });
    for (auto [Side, Model] : zip(*Sides, std::array{&Baseline, &Own})) {
      Side.Found.Parameters = Model->Found.Parameters;
      Side.InputPeriod = Model->InputPeriod;
      Side.SteadyInputs = Model->SteadyInputs;
    }
    // A step has only to tell no difference from the whole of it.
    if (std::optional<double> Found =
            timeRatio(*Sides, std::pow(FullRatio, 0.25) - 1, Asked, Launch))
      return *Found;
    return createStringError(
        "--bisect: '" + Own.Id.title() +
        "' cannot be compared with -mllvm -opt-bisect-limit=" +
        Twine(OwnLimit));
  };
  Expected<Programs> Whole = Build(NoLimit, NoLimit);
  if (!Whole)
    return Whole.takeError();
  return findSlowingPass(
      readPasses(Whole->front()->Units[Baseline.Source].Diagnostics),
      readPasses(Whole->back()->Units[Own.Source].Diagnostics), FullRatio,
      RatioAt);
}

} // namespace jitbench
