// Builds and times a repository's commits for the search.

#include "jitbench/Engine/History.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Engine/Bisect.h"
#include "jitbench/Engine/GoogleBenchmark.h"
#include "jitbench/Engine/MadeUpInputs.h"
#include "jitbench/Engine/Selecting.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

namespace {
struct Bisection {
  const Benchmark *at(const std::string &Hash);
  std::optional<double> ratio(const Benchmark &Before, const Benchmark &After);
  std::vector<Step> stepsAmong(ArrayRef<Commit> Commits, double Ratio);
  std::string describe(ArrayRef<Commit> Commits, const Step &Found);

  const Benchmark &Own, &Baseline;
  double FullRatio;
  const RevisionRecipes &RecipesAt;
  const Request &Asked;
  const Builder &Tools;
  const Launcher &Model;
  Programs Kept;
  /// By hash. The two ends have none.
  std::map<std::string, std::optional<Benchmark>> Built;
};
} // namespace

constexpr char Oldest[] = "oldest", WorkTree[] = "work tree";

const Benchmark *Bisection::at(const std::string &Hash) {
  if (Hash == Oldest || Hash == WorkTree)
    return Hash == Oldest ? &Baseline : &Own;
  auto [Known, IsNew] = Built.try_emplace(Hash);
  if (!IsNew || Model.Watcher.Interrupted())
    return Known->second ? &*Known->second : nullptr;

  std::vector<Recipe> Recipes =
      expectedToOptional(RecipesAt(Hash)).value_or(std::vector<Recipe>());
  erase_if(Recipes,
           [&](const Recipe &R) { return R.VersionOf != Own.Id.Variant; });
  for (Recipe &R : Recipes)
    R.How.Label = *std::exchange(R.VersionOf, std::nullopt);
  Selection Only = Asked.Choosing;
  for (Sweep &Each : Only.Sweeps)
    for (const Assignment &Set : Own.From->Point)
      if (Set.Name == Each.Name)
        Each.Values = {Set.Value};
  BuildLog Unread;
  Programs Made = expectedToOptional(Tools.build(Recipes, Only, Unread))
                      .value_or(Programs());
  append_range(Kept, Made);
  Launcher Launch = Model.forOtherPrograms();
  if (Made.empty() ||
      errorToBool(Launch.executorFor(*Made.front()).takeError()))
    return nullptr;
  for (const Benchmark &S :
       expectedToOptional(selectBenchmarks(Made, Only, [&](auto &B) {
         return listRegistered(B, Launch);
       })).value_or(std::vector<Benchmark>()))
    if (S.Id.name() == Own.Id.name() && S.Id.Occurrence == Own.Id.Occurrence)
      Known->second = S;
  if (!Known->second)
    return nullptr;
  std::vector<Benchmark> Both{Own, *Known->second};
  fitInputs(Both, {{.Own = 1, .Baseline = 0}}, Launch);
  return &(*Known->second = Both.back());
}

std::optional<double> Bisection::ratio(const Benchmark &Before,
                                       const Benchmark &After) {
  // A step has to be told from a tenth of the difference.
  constexpr double Resolution = 0.1;
  Launcher Launch = Model.forOtherPrograms();
  return timeRatio({Before, After}, Resolution * std::abs(std::log(FullRatio)),
                   Asked.Sampling, Launch);
}

std::vector<Step> Bisection::stepsAmong(ArrayRef<Commit> Commits,
                                        double Ratio) {
  auto At = [&](size_t Index) { return at(Commits[Index].Hash); };
  if (!At(0) || !At(Commits.size() - 1))
    return {};
  return findSteps(
      {Commits.size() - 1, [&](size_t Index) { return At(Index) != nullptr; },
       [&](size_t A, size_t B) { return areIdentical(*At(A), *At(B)); },
       [&](size_t A, size_t B) { return ratio(*At(A), *At(B)); }},
      Ratio);
}

static std::string nameOf(const Commit &C) {
  return C.Hash == WorkTree  ? "the changes that are not committed"
         : C.Parents.empty() ? C.ShortHash
                             : C.ShortHash + " \"" + C.Subject + "\"";
}

std::string Bisection::describe(ArrayRef<Commit> Commits, const Step &Found) {
  const Commit &Last = Commits[Found.After];
  std::string Ratio = formatFixed(Found.Ratio, 3) + " times the time";
  if (Found.After > Found.Before + 1)
    return "one of " +
           join(map_range(
                    Commits.slice(Found.Before + 1, Found.After - Found.Before),
                    [](const Commit &C) { return nameOf(C); }),
                ", ") +
           " (" + Ratio + " over them; all but the last do not build or run)";

  // A merge brings a history of its own.
  if (Last.Parents.size() > 1) {
    std::vector<Commit> Side =
        expectedToOptional(listCommits(Baseline.From->From->Tree->top(),
                                       Last.Parents[0], Last.Parents[1]))
            .value_or(std::vector<Commit>());
    if (!Side.empty() && !Side.front().Parents.empty()) {
      Side.insert(Side.begin(), {Side.front().Parents[0]});
      std::vector<Step> Steps = stepsAmong(Side, Found.Ratio);
      if (Steps.size() == 1 &&
          std::log(Steps[0].Ratio) / std::log(Found.Ratio) > 0.5)
        return describe(Side, Steps[0]) + ", merged by " + Last.ShortHash;
    }
  }
  return nameOf(Last) + " (" + Ratio +
         (Last.Hash == WorkTree  ? " of HEAD)"
          : Last.Parents.empty() ? " of that)"
                                 : " of its parent)");
}

Expected<std::string> bisectHistory(const Benchmark &Own,
                                    const Benchmark &Baseline, double FullRatio,
                                    const RevisionRecipes &RecipesAt,
                                    const Request &Asked, const Builder &Tools,
                                    const Launcher &Model) {
  const SourceTree &Tree = *Baseline.From->From->Tree;
  Expected<std::vector<Commit>> Commits =
      listCommits(Tree.top(), Tree.name(), "HEAD");
  if (!Commits)
    return createStringError("bisect: " + toString(Commits.takeError()));
  // Where the other revision has moved on since the fork, that is a step too.
  Expected<std::vector<Commit>> Beyond =
      listCommits(Tree.top(), "HEAD", Tree.name());
  if (!Beyond)
    return Beyond.takeError();
  if (!Beyond->empty() && !Beyond->front().Parents.empty())
    Commits->insert(Commits->begin(), {Beyond->front().Parents[0],
                                       "the fork from " + Tree.name()});
  Commits->insert(Commits->begin(), {Oldest});
  Commits->push_back({WorkTree});

  Bisection Search{Own, Baseline, FullRatio, RecipesAt, Asked, Tools, Model};
  std::vector<Step> Steps = Search.stepsAmong(*Commits, FullRatio);
  if (Model.Watcher.Interrupted())
    return "was interrupted";
  std::vector<std::string> Named;
  double Share = 0;
  for (const Step &Each : Steps) {
    Named.push_back(Search.describe(*Commits, Each));
    Share += std::log(Each.Ratio) / std::log(FullRatio);
  }
  constexpr double MostShare = 0.8;
  std::string Lead = FullRatio > 1 ? "became slower " : "became faster ";
  if (Steps.size() == 1 && Share >= MostShare)
    return Lead + "at " + Named.front();
  if (Steps.empty())
    return Lead + "little by little: no single commit of " +
           std::to_string(Commits->size() - 2) + " could be confirmed";
  return Lead + "over several commits; " + formatPercent(std::min(Share, 1.0)) +
         " of it is at " + join(Named, ", then ");
}

} // namespace jitbench
