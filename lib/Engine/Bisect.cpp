// Finds the optimization pass at which a variant falls behind its baseline.
// Both are cut off at the same place in their pipelines: beside a fully
// optimized baseline, every shortened pipeline would be slower.

#include "Measuring.h"
#include "Questions.h"
#include "jitbench/Analysis/Diff.h"
#include "jitbench/Analysis/ToolOutput.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Measure/Schedule.h"
#include "llvm/ADT/ScopeExit.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

namespace {
class Bisector {
public:
  Bisector(const Pairing &Slower, Options Narrowed, double Resolution,
           Workshop &Shop)
      : Slower(Slower), Resolution(Resolution), Asked(std::move(Narrowed)),
        Shop(Shop) {
    if (!Slower.Own->Hosted)
      Asked.Functions = {Slower.Own->Found.Name};
    Asked.Sweeps.clear();
    Asked.Filter.clear();
    Asked.Baseline.clear();
  }
  Expected<std::string> run(double FullRatio);

private:
  /// The baseline's build and the variant's.
  Expected<Builds> build(size_t BaselineLimit, size_t OwnLimit);
  Expected<double> ratioAt(size_t Limit);

  const Pairing &Slower;
  double Resolution;
  Options Asked;
  Workshop &Shop;
  std::vector<std::pair<size_t, size_t>> Common;
};
} // namespace

Expected<Builds> Bisector::build(size_t BaselineLimit, size_t OwnLimit) {
  std::vector<Recipe> Recipes;
  for (auto [S, Limit] : {std::pair(Slower.Baseline, BaselineLimit),
                          std::pair(Slower.Own, OwnLimit)}) {
    Recipe &R = Recipes.emplace_back(*S->From->From);
    for (auto [File, Job] : zip(R.Sources, S->From->Jobs))
      File.Text = Job.Text;
    append_range(R.Common[S->Object],
                 Flags{"-mllvm", "-opt-bisect-limit=" + std::to_string(Limit)});
  }
  return buildAll(Recipes, Asked, Shop, /*Quiet=*/true);
}

Expected<double> Bisector::ratioAt(size_t Limit) {
  // The baseline stops before the next pass that the two share.
  auto Next =
      find_if(Common, [&](auto Match) { return Match.second >= Limit; });
  size_t Skipped = Next == Common.end() ? 0 : Next->second - Limit;
  size_t Before = Next == Common.begin() ? 0 : std::prev(Next)->first + 1;
  Expected<Builds> Both = build(Next == Common.end() ? INT32_MAX
                                : Skipped            ? Before
                                                     : Next->first,
                                Limit);
  if (!Both)
    return Both.takeError();
  Launcher Launch(Asked, Shop);
  Expected<std::vector<Subject>> Subjects = findSubjects(*Both, Asked, Launch);
  if (!Subjects)
    return Subjects.takeError();
  erase_if(*Subjects, [&](const Subject &S) {
    return S.Hosted && Slower.Own->Hosted &&
           S.Hosted->Index != Slower.Own->Hosted->Index;
  });

  Questions Posed{{{.Own = &Subjects->back(), .Baseline = &Subjects->front()}}};
  CpuClaim Claim(Shop.Around.Interrupted);
  Launch.Claim = &Claim;
  scope_exit Release([&] { Launch.Claim = nullptr; });
  ContentionMonitor Core(Launch.monitor(),
                         waitingBudgetNs(Asked.Experiment, 1));
  Shop.Display.enter("bisecting");
  measure(*Subjects, Posed, Asked, Launch, Core);
  Settings Coarse = Asked.Experiment;
  Coarse.NoiseThreshold = Resolution;
  Coarse.Margin = Coarse.NoiseThreshold;
  compare(Posed.Pairings, Coarse, Launch, Core);
  if (const std::optional<Comparison> &Outcome = Posed.Pairings.front().Outcome)
    return Outcome->Ratio;
  return createStringError(
      "--bisect: '" + Slower.Own->title() +
      "' cannot be compared with -mllvm -opt-bisect-limit=" + Twine(Limit));
}

Expected<std::string> Bisector::run(double FullRatio) {
  Expected<Builds> Whole = build(INT32_MAX, INT32_MAX);
  if (!Whole)
    return Whole.takeError();
  std::vector<std::string>
      Old = readPasses(
          Whole->front()->Units[Slower.Baseline->Object].Diagnostics),
      New = readPasses(Whole->back()->Units[Slower.Own->Object].Diagnostics);
  Common = alignLines(std::vector<StringRef>(Old.begin(), Old.end()),
                      std::vector<StringRef>(New.begin(), New.end()));
  std::string Opening = "bisect: " + Slower.Own->title();

  // "Slower" means by at least half of the whole difference.
  size_t Good = 0, Bad = New.size();
  double BadRatio = FullRatio;
  for (size_t Limit = 0;; Limit = (Good + Bad) / 2) {
    Expected<double> Ratio = ratioAt(Limit);
    if (!Ratio)
      return Ratio.takeError();
    bool IsSlower = *Ratio > std::sqrt(FullRatio);
    if (!Limit && (IsSlower || New.empty()))
      return Opening + " is slower before any optional pass has run; look at "
                       "the front end and instruction selection";
    (IsSlower ? Bad : Good) = Limit;
    BadRatio = IsSlower ? *Ratio : BadRatio;
    if (Good + 1 >= Bad)
      break;
  }
  return Opening + " becomes slower at pass " + std::to_string(Bad) + " of " +
         std::to_string(New.size()) + ", " + New[Bad - 1] + " (" +
         formatNumber(BadRatio) + " times the baseline's time at that point)";
}

std::vector<std::string> bisect(const Questions &Posed, const Options &Asked,
                                Workshop &Shop) {
  std::vector<std::string> Notes;
  for (const Pairing &P : Posed.Pairings) {
    if (!P.Baseline || P.Baseline->Result.Name != P.Own->Result.Name ||
        !P.Outcome || P.Outcome->Outcome != Verdict::Slower)
      continue;
    // A step has only to tell no difference from the whole of it.
    double Resolution = std::max(std::pow(P.Outcome->Ratio, 0.25) - 1,
                                 Asked.Experiment.NoiseThreshold);
    if (Error E = Bisector(P, Asked, Resolution, Shop)
                      .run(P.Outcome->Ratio)
                      .moveInto(Notes.emplace_back()))
      Notes.back() = toString(std::move(E));
  }
  if (Notes.empty())
    Notes.emplace_back(
        "bisect: the variant is not slower, so there is no pass to find");
  return Notes;
}

} // namespace jitbench
