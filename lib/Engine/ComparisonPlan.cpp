#include "jitbench/Engine/ComparisonPlan.h"
#include "jitbench/Support/Names.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitbench {

void ComparisonPlan::noteOneSided(const std::string &Side,
                                  ArrayRef<std::string> Names) {
  if (!Names.empty())
    Notes.push_back("only in " + (Side.empty() ? "this version" : Side) +
                    ", and so not compared: " + join(Names, ", "));
}

namespace {
struct Planner {
  Pairing &pair(size_t Own, size_t Baseline);
  Error pairWithBaseline();
  Error pairWithValue(const Assignment &Base);
  Error pairVariants(const std::string &Own, const std::string &Baseline);
  Error addChecks(const Gate &Condition);
  Error plan();

  ArrayRef<Benchmark> All;
  const ComparisonOptions &Asked;
  ComparisonPlan &Plan;
};
} // namespace

Pairing &Planner::pair(size_t Own, size_t Baseline) {
  auto Known = find_if(Plan.Pairings, [&](const Pairing &P) {
    return P.Own == Own && P.Baseline == Baseline;
  });
  return Known != Plan.Pairings.end()
             ? *Known
             : Plan.Pairings.emplace_back(Pairing{Own, Baseline});
}

Error Planner::pairWithValue(const Assignment &Base) {
  std::map<std::pair<std::string, unsigned>, size_t> ByTitle;
  std::vector<std::string> Values;
  for (auto [Index, S] : enumerate(All)) {
    ByTitle[{S.Id.title(), S.Id.Occurrence}] = Index;
    for (const Assignment &Set : S.Id.Point)
      if (Set.Name == Base.Name && !is_contained(Values, Set.Value))
        Values.push_back(Set.Value);
  }
  if (Values.size() < 2 || !is_contained(Values, Base.Value))
    return createStringError(
        "nothing to compare with --baseline " + Asked.Baseline + ": " +
        (Values.empty()
             ? "no benchmark has that name, and no sweep is over " + Base.Name
             : "the values of " + Base.Name + " are " + listNames(Values)));
  for (auto [Index, S] : enumerate(All))
    if (auto Found =
            ByTitle.find({withValue(S.Id, Base).title(), S.Id.Occurrence});
        Found != ByTitle.end() && Found->second != Index && !S.isOtherVersion())
      pair(Index, Found->second).SharesAnswer =
          Asked.CheckResults || !sizeOf(Base.Value);
  return Error::success();
}

Error Planner::pairWithBaseline() {
  Expected<std::vector<size_t>> Baselines = lookUp(Asked.Baseline, All);
  if (std::optional<Assignment> Base = baselineValue(Asked.Baseline);
      Base && !Baselines) {
    consumeError(Baselines.takeError());
    return pairWithValue(*Base);
  }
  if (!Baselines)
    return createStringError("--baseline " + toString(Baselines.takeError()));
  std::vector<std::string> Alone;
  size_t Before = Plan.Pairings.size();
  for (auto [Index, S] : enumerate(All)) {
    if (S.isOtherVersion() || is_contained(*Baselines, Index))
      continue;
    if (std::optional<size_t> Partner = partnerOf(Index, *Baselines, All))
      pair(Index, *Partner);
    else
      Alone.push_back(S.Id.title());
  }
  if (!Alone.empty())
    Plan.Notes.push_back("the baseline has no counterpart for " +
                         join(Alone, ", "));
  return Plan.Pairings.size() == Before
             ? createStringError("nothing to compare: no other benchmark goes "
                                 "with --baseline=" +
                                 Asked.Baseline)
             : Error::success();
}

Error Planner::pairVariants(const std::string &Own,
                            const std::string &Baseline) {
  using Key = std::pair<std::string, unsigned>;
  MapVector<Key, std::array<std::optional<size_t>, 2>, std::map<Key, unsigned>>
      ByName;
  for (auto [Index, S] : enumerate(All))
    if (S.Id.Variant == Own || S.Id.Variant == Baseline)
      ByName[{S.Id.name(), S.Id.Occurrence}][S.Id.Variant == Baseline] = Index;
  std::vector<std::string> OnlyOwn, OnlyBaseline;
  for (const auto &[Name, Sides] : ByName)
    if (Sides[0] && Sides[1])
      pair(*Sides[0], *Sides[1]);
    else
      (Sides[0] ? OnlyOwn : OnlyBaseline).push_back(Name.first);
  if (OnlyOwn.size() + OnlyBaseline.size() == ByName.size() &&
      !Asked.MayBeEmpty)
    return createStringError(
        "nothing to compare: " + Baseline + " has " +
        (OnlyBaseline.empty() ? "no benchmark" : join(OnlyBaseline, ", ")) +
        ", and none of " + join(OnlyOwn, ", "));
  Plan.noteOneSided(Own, OnlyOwn);
  Plan.noteOneSided(Baseline, OnlyBaseline);
  return Error::success();
}

Error Planner::addChecks(const Gate &Condition) {
  Expected<std::vector<size_t>> Named = lookUp(Condition.Name, All);
  if (!Named)
    return Named.takeError();
  std::vector<size_t> Others;
  if (Error E = Condition.Other.empty()
                    ? Error::success()
                    : lookUp(Condition.Other, All).moveInto(Others))
    return E;
  // One benchmark against a sweep is checked against every point of it.
  bool Spread = Named->size() == 1 && Others.size() > 1;
  for (size_t Index : Spread ? Others : *Named) {
    Check C = Spread ? Check{Condition, Named->front(), Index}
                     : Check{Condition, Index, partnerOf(Index, Others, All)};
    if (Condition.Rank != Condition.OtherRank &&
        Condition.Name == Condition.Other)
      C.Other = C.Own;
    else if (!Others.empty() && C.Other.value_or(C.Own) == C.Own)
      return createStringError("has nothing to compare '" +
                               All[C.Own].Id.title() + "' with");
    for (size_t Side : {C.Own, C.Other.value_or(C.Own)})
      if (Condition.isOfHeap() && All[Side].From->Linked.HasOwnAllocator)
        return createStringError("cannot be decided: the program brings its "
                                 "own malloc, whose calls are not counted");
    if (C.Other && Condition.isTimed())
      pair(C.Own, *C.Other).Thresholds.push_back(Condition.Limit);
    Plan.Checks.push_back(C);
  }
  return Error::success();
}

Error Planner::plan() {
  if (Error E = Asked.Baseline.empty() ? Error::success() : pairWithBaseline())
    return E;
  for (size_t Later = 1; Later < Asked.Variants.size(); ++Later)
    if (Error E = pairVariants(Asked.Variants[Later], Asked.Variants.front()))
      return E;
  for (Pairing &P : Plan.Pairings)
    P.MustAgree = P.Baseline && !Asked.CheckResults &&
                  All[P.Own].Id.name() == All[*P.Baseline].Id.name();
  Plan.RequiresAnswers = Asked.CheckResults == ResultCheck::Require;
  StringSet<> Versions;
  for (const Benchmark &S : All)
    if (S.isOtherVersion() && Versions.insert(S.Id.Variant).second)
      if (Error E = pairVariants(*S.From->From->VersionOf, S.Id.Variant))
        return E;
  if (!Asked.Against.empty() && !isResultsFile(Asked.Against) &&
      Versions.empty())
    return createStringError("nothing to compare: " + Asked.Against +
                             " has none of these benchmarks");

  if (Asked.FailIfSlower && Plan.Pairings.empty() && !Asked.MayBeEmpty)
    return createStringError("--fail-if-slower has nothing to compare; add "
                             "--baseline, --variant or --against");
  if (Asked.FailIfSlower)
    for (Pairing &P : Plan.Pairings) {
      P.FailIfSlower = Asked.FailIfSlower;
      P.Thresholds.push_back(1 + (*Asked.FailIfSlower
                                      ? *Asked.FailIfSlower
                                      : Settings().NoiseThreshold));
    }
  for (const Gate &Condition : Asked.Gates)
    if (Error E = addChecks(Condition))
      return createStringError("the gate '" + Condition.Text + "' " +
                               toString(std::move(E)));
  if (Plan.RequiresAnswers && Plan.Pairings.empty() && !Asked.MayBeEmpty)
    return createStringError("--check-results=require has nothing to compare; "
                             "add --baseline, --variant or --against");
  return Error::success();
}

Expected<ComparisonPlan> planComparisons(ArrayRef<Benchmark> All,
                                         const ComparisonOptions &Asked,
                                         ComparisonPlan Start) {
  if (Error E = Planner{All, Asked, Start}.plan())
    return E;
  return Start;
}

} // namespace jitbench
