// Tries changes, and keeps those that prove faster twice with the same answer.

#include "Steps.h"
#include "jitbench/Answers/Answers.h"
#include "jitbench/Report/Listings.h"
#include "jitbench/Support/SortBy.h"

using namespace llvm;

namespace jitbench {

/// A smaller gain is not worth a change, and may be only where the code lies.
constexpr double WorthChanging = 0.95, LeastCyclesSaved = 1;

namespace {
/// The changes for one benchmark.
class Trials {
public:
  Trials(const Case &Own, RunState &Run, std::map<std::string, Programs> &Built)
      : Own(Own), Run(Run), Built(Built) {}

  void build(ArrayRef<TriedChange> All);
  /// Nothing if it gives code that has been tried, or is no faster. It must
  /// have been built.
  std::optional<Suggestion> offer(const TriedChange &Change,
                                  double Limit = WorthChanging);

  std::vector<Benchmark> Seen;

private:
  bool compare(const Benchmark &Other, bool Confirms, double Limit,
               Suggestion &Found);

  const Case &Own;
  RunState &Run;
  /// By change, for all benchmarks of the program.
  std::map<std::string, Programs> &Built;
};
} // namespace

void Trials::build(ArrayRef<TriedChange> All) {
  Selection Only = onlyAt(Run.Asked.Choosing, Own.Of->From->Point);
  std::vector<std::pair<std::vector<Recipe>, Selection>> New;
  for (const TriedChange &Each : All)
    if (!Built.contains(Each.Offer.Change))
      New.emplace_back(std::vector{Each.How}, Only);
  Builder Tools = Run.Tools;
  Tools.Linking = [] {};
  CompiledJobs Ready =
      Only.Sweeps.empty() ? Tools.compileAhead(New) : CompiledJobs();
  Tools.Ready = &Ready;
  BuildLog Unread;
  for (const TriedChange &Each : All)
    if (!Built.contains(Each.Offer.Change))
      Built[Each.Offer.Change] =
          expectedToOptional(Tools.build(Each.How, Only, Unread))
              .value_or(Programs());
}

/// In processes of its own. The first comparison only has to show promise.
bool Trials::compare(const Benchmark &Other, bool Confirms, double Limit,
                     Suggestion &Found) {
  Settings S = Run.Asked.Sampling.Experiment;
  S.Margin = S.NoiseThreshold =
      std::max(Confirms ? 0.02 : 0.04, S.NoiseThreshold);
  S.Compared = Metric::Time;
  S.ExtendsGates = false;
  std::unique_ptr<Host> Where = Run.Where->forOtherPrograms();
  Case Sides[] = {caseFor(*Own.Of), caseFor(Other)};
  Sides[0].Of->Calls = {};
  ComparisonPlan Planned{{{.Own = &Sides[1], .Baseline = &Sides[0]}}};
  {
    TimingCpu Cpu(*Where, 1);
    timeEach(Sides, Planned, Cpu);
    double NoExtraNs = 0;
    comparePairs(Planned.Pairs, S, Cpu, NoExtraNs);
  }
  Run.Where->Watcher.EnterPhase("trying changes");
  const Pair &P = Planned.Pairs.front();
  if (!P.measured() || !P.Ratio ||
      Sides[1].Result.warned(WarningKind::NoWork) ||
      (1 - P.Ratio->Ratio) * Own.Result.Cycles < LeastCyclesSaved)
    return false;
  Found.Ratio = P.Ratio->Ratio;
  Found.Bounds = P.Ratio->Bounds;
  if (!Confirms || Found.Ratio > Limit)
    return Found.Ratio <= Limit;
  if (P.Ratio->Outcome != Verdict::Faster)
    return false;
  auto WithChecks = [&](const BuiltProgram &Model) {
    Programs &Kept = Built["checks of " + Found.Change];
    return Kept.emplace_back(Run.Tools.withChecks(Model)).get();
  };
  Agreement Answer =
      checkAnswers({*Sides[1].Of, *Sides[0].Of, Own.Known->CallWallNs,
                    Own.Result.Cycles, WithChecks},
                   *Where)
          .Outcome;
  Found.IsClose = Answer == Agreement::Close;
  return Answer == Agreement::Equal || Found.IsClose;
}

std::optional<Suggestion> Trials::offer(const TriedChange &Change,
                                        double Limit) {
  std::optional<Benchmark> Other =
      Run.Where->Watcher.Interrupted()
          ? std::nullopt
          : findCounterpart(*Own.Of, Built[Change.Offer.Change], Run);
  if (!Other ||
      !canShareValues(Other->Found.Parameters, Own.Of->Found.Parameters))
    return std::nullopt;
  // It gets the very inputs that were timed.
  adoptValues(Other->Found.Parameters, Own.Of->Found.Parameters);
  Other->InputPeriod = Own.Of->InputPeriod;
  Other->SteadyInputs = Own.Of->SteadyInputs;
  auto IsSame = [&](const Benchmark &S) { return areIdentical(S, *Other); };
  if (IsSame(*Own.Of) || any_of(Seen, IsSame))
    return std::nullopt;
  Seen.push_back(*Other);
  Suggestion Found = Change.Offer;
  if (compare(*Other, /*Confirms=*/false, Limit, Found) &&
      compare(*Other, /*Confirms=*/true, Limit, Found))
    return Found;
  return std::nullopt;
}

/// The most widespread feature that gives most of what \p Whole does.
static Suggestion narrowToFeature(const Suggestion &Whole, Trials Tries,
                                  const Benchmark &S) {
  constexpr double Most = 0.8;
  Tries.Seen.clear();
  std::vector<TriedChange> All = featureCandidates(S);
  Tries.build(All);
  for (const TriedChange &Each : All)
    if (std::optional<Suggestion> Found = Tries.offer(
            Each, std::min(1 - Most * (1 - Whole.Ratio), WorthChanging)))
      return *Found;
  return Whole;
}

void addSuggestions(RunState &Run) {
  std::map<const BuiltProgram *, std::map<std::string, Programs>> Built;
  std::map<const BuiltProgram *, std::optional<Recipe>> Trained;
  forEachMeasured(Run, [&](Case &C) {
    if (C.VersionOf)
      return;
    const BuiltProgram &Program = *C.Of->From;
    std::vector<TriedChange> All = candidatesFor(*C.Of);
    auto [Profiled, IsNew] = Trained.try_emplace(&Program);
    if (IsNew && !Program.From->How.Pgo)
      Profiled->second = expectedToOptional(trainedRecipe(Program, Run));
    if (const std::optional<Recipe> &How = Profiled->second)
      All.push_back({{"-fprofile-use, with a profile such as --pgo records",
                      "real inputs are like the benchmark's"},
                     *How});

    Trials Tries(C, Run, Built[&Program]);
    Tries.build(All);
    std::vector<Suggestion> Found;
    for (const TriedChange &Each : All)
      if (std::optional<Suggestion> One = Tries.offer(Each))
        Found.push_back(One->Change == nativeFlag()
                            ? narrowToFeature(*One, Tries, *C.Of)
                            : *One);
    sortBy(Found, [](const Suggestion &S) { return S.Ratio; });
    if (Run.Where->Watcher.Interrupted())
      return;
    C.Result.Listings.push_back(listSuggestions(Found, All.size()));
    C.Result.Suggestions = Found;
  });
}

} // namespace jitbench
