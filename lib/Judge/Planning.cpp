// Ties the names in a request to cases. Unknown names, and having nothing to
// compare, are errors.

#include "Names.h"
#include "jitbench/Options/Snippet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace jitbench {

static Pair &pair(Case *Own, Case *Baseline, ComparisonPlan &Plan) {
  auto Known = find_if(Plan.Pairs, [&](const Pair &P) {
    return P.Own == Own && P.Baseline == Baseline;
  });
  return Known != Plan.Pairs.end()
             ? *Known
             : Plan.Pairs.emplace_back(Pair{Own, Baseline});
}

static Error pairWithValue(const Assignment &Base, Planner Work) {
  auto [All, Asked, Plan, Results] = Work;
  std::map<std::pair<std::string, unsigned>, Case *> ByTitle;
  std::vector<std::string> Values;
  for (Case &S : All) {
    ByTitle[{S.id().title(), S.id().Occurrence}] = &S;
    for (const Assignment &Set : S.id().Point)
      if (Set.Name == Base.Name && !is_contained(Values, Set.Value))
        Values.push_back(Set.Value);
  }
  if (Values.size() < 2 || !is_contained(Values, Base.Value))
    return createStringError(
        "nothing to compare with --baseline " + Asked.Baseline + ": " +
        (Values.empty()
             ? "no benchmark has that name, and no sweep is over " + Base.Name
             : "the values of " + Base.Name + " are " + listNames(Values)));
  for (Case &S : All)
    if (auto Found =
            ByTitle.find({withValue(S.id(), Base).title(), S.id().Occurrence});
        Found != ByTitle.end() && Found->second != &S && !S.VersionOf)
      pair(&S, Found->second, Plan).SharesAnswer =
          Asked.CheckResults || !sizeOf(Base.Value);
  return Error::success();
}

Error Planner::pairWithBaseline() {
  if (Asked.Baseline.empty())
    return Error::success();
  Expected<std::vector<Case *>> Baselines = lookUp(Asked.Baseline, All);
  if (std::optional<Assignment> Base = baselineValue(Asked.Baseline);
      Base && !Baselines) {
    consumeError(Baselines.takeError());
    return pairWithValue(*Base, *this);
  }
  if (!Baselines)
    return createStringError("--baseline " + toString(Baselines.takeError()));
  std::vector<std::string> Alone;
  size_t Before = Plan.Pairs.size();
  for (Case &S : All) {
    if (S.VersionOf || is_contained(*Baselines, &S))
      continue;
    if (Case *Partner = partnerOf(S, *Baselines))
      pair(&S, Partner, Plan);
    else
      Alone.push_back(S.id().title());
  }
  if (!Alone.empty())
    Results.note({msg::NoCounterpart, join(Alone, ", ")});
  return Plan.Pairs.size() == Before
             ? createStringError("nothing to compare: no other benchmark goes "
                                 "with --baseline=" +
                                 Asked.Baseline)
             : Error::success();
}

static Error pairVariants(const std::string &Own, const std::string &Baseline,
                          Planner Work) {
  auto [All, Asked, Plan, Results] = Work;
  using Key = std::pair<std::string, unsigned>;
  MapVector<Key, std::array<Case *, 2>, std::map<Key, unsigned>> ByName;
  for (Case &S : All)
    if (S.id().Variant == Own || S.id().Variant == Baseline)
      ByName[{S.id().name(), S.id().Occurrence}][S.id().Variant == Baseline] =
          &S;
  std::vector<std::string> OnlyOwn, OnlyBaseline;
  auto IsSupplemented = [&](const Case *One) {
    return any_of(Plan.Pairs, [&](const Pair &P) {
      return P.Own == One && P.Baseline->Supplements;
    });
  };
  for (const auto &[Name, Sides] : ByName)
    if (Sides[0] && Sides[1])
      pair(Sides[0], Sides[1], Plan);
    else if (!IsSupplemented(Sides[0]))
      (Sides[0] ? OnlyOwn : OnlyBaseline).push_back(Name.first);
  if (OnlyOwn.size() + OnlyBaseline.size() == ByName.size() &&
      !Asked.MayBeEmpty)
    return createStringError(
        "nothing to compare: " + Baseline + " has " +
        (OnlyBaseline.empty() ? "no benchmark" : join(OnlyBaseline, ", ")) +
        ", and none of " + join(OnlyOwn, ", "));
  noteOneSided(Own, OnlyOwn, Results);
  noteOneSided(Baseline, OnlyBaseline, Results);
  return Error::success();
}

/// A condition means the same whichever side it names first.
static Pair &pairForGate(Case *Own, Case *Other, ComparisonPlan &Plan) {
  auto Known =
      find_if(Plan.Pairs, [&](const Pair &P) { return P.joins(Own, Other); });
  if (Known != Plan.Pairs.end())
    return *Known;
  return pair(Own, Other, Plan);
}

static Error addChecks(const Gate &Condition, MutableArrayRef<Case> All,
                       ComparisonPlan &Plan) {
  Expected<std::vector<Case *>> Named = lookUp(Condition.Name, All);
  if (!Named)
    return Named.takeError();
  std::vector<Case *> Others;
  if (Error E = Condition.Other.empty()
                    ? Error::success()
                    : lookUp(Condition.Other, All).moveInto(Others))
    return E;
  // One benchmark against a sweep is checked against every point of it.
  bool Spread = Named->size() == 1 && Others.size() > 1;
  for (Case *Each : Spread ? Others : *Named) {
    Check C = Spread ? Check{Condition, Named->front(), Each}
                     : Check{Condition, Each, partnerOf(*Each, Others)};
    if (Condition.Rank != Condition.OtherRank &&
        Condition.Name == Condition.Other)
      C.Other = C.Own;
    else if (!Others.empty() && C.sides().size() == 1)
      return createStringError("has nothing to compare '" + C.Own->title() +
                               "' with");
    for (const Case *Side : C.sides())
      if (Condition.isOfHeap() && Side->HasOwnAllocator)
        return createStringError("cannot be decided: the program brings its "
                                 "own malloc, whose calls are not counted");
    if (C.Other && Condition.isTimed()) {
      Pair &P = pairForGate(C.Own, C.Other, Plan);
      P.Thresholds.push_back(P.Own == C.Own ? Condition.Limit
                                            : 1 / Condition.Limit);
    }
    Plan.Checks.push_back(C);
  }
  return Error::success();
}

Error Planner::finish() {
  for (size_t Later = 1; Later < Asked.Variants.size(); ++Later)
    if (Error E =
            pairVariants(Asked.Variants[Later], Asked.Variants.front(), *this))
      return E;

  Plan.RequiresAnswers = Asked.CheckResults == ResultCheck::Require;
  StringSet<> Versions;
  for (Case &S : make_filter_range(All, std::mem_fn(&Case::Supplements)))
    for (Case &Own : All)
      if (Own.id().Variant == S.VersionOf && Own.Result.Name == S.Result.Name &&
          Own.id().Occurrence == S.id().Occurrence)
        pair(&Own, &S, Plan);
  for (const Case &S : All)
    if (S.VersionOf && !S.Supplements && Versions.insert(S.id().Variant).second)
      if (Error E = pairVariants(*S.VersionOf, S.id().Variant, *this))
        return E;
  if (!Asked.Against.empty() && !isResultsFile(Asked.Against) &&
      Versions.empty() && none_of(All, std::mem_fn(&Case::Supplements)))
    return createStringError("nothing to compare: " + Asked.Against +
                             " has none of these benchmarks");

  if (Asked.FailIfSlower && Plan.Pairs.empty() && !Asked.MayBeEmpty)
    return createStringError("--fail-if-slower has nothing to compare; add "
                             "--baseline, --variant or --against");
  for (Pair &P : Plan.Pairs) {
    P.By = Asked.By;
    P.FailIfSlower = Asked.FailIfSlower;
    if (P.FailIfSlower && P.By == Metric::Time)
      P.Thresholds.push_back(limitFor(*P.FailIfSlower));
  }
  for (const Gate &Condition : Asked.Gates)
    if (Error E = addChecks(Condition, All, Plan))
      return createStringError("the gate '" + Condition.Text + "' " +
                               toString(std::move(E)));
  for (Pair &P : Plan.Pairs)
    P.MustAgree =
        !Asked.CheckResults && !P.Baseline->VersionOf && !P.Own->VersionOf &&
        P.Own->Result.Name == P.Baseline->Result.Name && !P.AgainstSaved;
  if (Plan.RequiresAnswers && Plan.Pairs.empty() && !Asked.MayBeEmpty)
    return createStringError("--check-results=require has nothing to compare; "
                             "add --baseline, --variant or --against");
  return Error::success();
}

} // namespace jitbench
