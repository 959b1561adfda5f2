// Builds and times what a bisection asks for.

#include "Steps.h"
#include "jitbench/Bisect/Bisect.h"

using namespace llvm;

namespace jitbench {

static std::optional<double> measureRatio(const Benchmark &Baseline,
                                          const Benchmark &Own,
                                          double Resolution,
                                          const Host &Model) {
  std::unique_ptr<Host> Where = Model.forOtherPrograms();
  Case Sides[] = {caseFor(Baseline), caseFor(Own)};
  for (Case &C : Sides)
    C.Of->Calls = {};
  Settings Coarse = Model.Asked.Sampling.Experiment;
  Coarse.Margin = Coarse.NoiseThreshold =
      std::max(Resolution, Coarse.NoiseThreshold);
  ComparisonPlan Planned{
      {{.Own = &Sides[1], .Baseline = &Sides[0], .By = Coarse.Compared}}};
  TimingCpu Cpu(*Where, 1);
  timeEach(Sides, Planned, Cpu);
  Model.Watcher.EnterPhase("bisecting");
  if (Coarse.Compared == Metric::Instructions)
    for (Case &C : make_filter_range(Sides, std::mem_fn(&Case::measured)))
      addInstructions(C, *Where);
  double NoExtraNs = 0;
  comparePairs(Planned.Pairs, Coarse, Cpu, NoExtraNs);
  const std::optional<Comparison> &Found = Planned.Pairs.front().reported();
  return Found ? std::optional(Found->Ratio) : std::nullopt;
}

/// \p Task's own benchmark as it is at a commit. \p Kept receives its program.
static std::optional<Benchmark> buildAt(StringRef Hash, const Bisection &Task,
                                        RunState &Run, Programs &Kept) {
  const Benchmark &Own = Task.Own;
  auto [Recipes, Mixed] =
      expectedToOptional(Run.RecipesAt(Hash)).value_or(OtherVersion());
  if (Task.Baseline.From->From->HasTodaysSnippet && !Mixed.empty())
    Recipes = Mixed;
  erase_if(Recipes,
           [&](const Recipe &R) { return R.VersionOf != Own.Id.Variant; });
  for (Recipe &R : Recipes)
    R.How.Label = *std::exchange(R.VersionOf, std::nullopt);
  BuildLog Unread;
  Programs Made =
      expectedToOptional(
          Run.Tools.build(Recipes, onlyAt(Run.Asked.Choosing, Own.From->Point),
                          Unread))
          .value_or(Programs());
  append_range(Kept, Made);
  std::optional<Benchmark> Found = findCounterpart(Own, Made, Run);
  if (!Found)
    return std::nullopt;
  Case Both[] = {caseFor(Own), caseFor(*Found)};
  fitInputs(Both, Pair{&Both[1], &Both[0]}, *Run.Where->forOtherPrograms());
  return *Both[1].Of;
}

void bisect(RunState &Run) {
  const ComparisonOptions &Asked = Run.Asked.Comparing;
  bool OverCommits =
           Asked.Against.starts_with("git:") && Asked.Variants.size() != 2,
       Searched = false;
  for (const Pair &P : Run.Planned.Pairs) {
    const std::optional<Comparison> &Whole = P.reported();
    if (P.AgainstSaved || !Whole || Whole->Name != Whole->BaselineName ||
        P.Baseline->VersionOf.has_value() != OverCommits ||
        (Whole->Outcome != Verdict::Slower &&
         (!OverCommits || Whole->Outcome != Verdict::Faster)))
      continue;
    Bisection Task{
        *P.Own->Of,
        *P.Baseline->Of,
        Whole->Ratio,
        Run.Tools,
        [&](const Benchmark &A, const Benchmark &B, double Resolution) {
          return measureRatio(A, B, Resolution, *Run.Where);
        },
        P.By};
    Programs Kept;
    auto BuildAt = [&](StringRef Hash) {
      return buildAt(Hash, Task, Run, Kept);
    };
    Message Found = OverCommits ? bisectCommits(Task, BuildAt)
                                : bisectPasses(Task, P.Own->Result.Listings);
    // One that does not name the benchmark is said once for all.
    bool NamesIt = word(Found, P.Own->title()) != word(Found);
    Run.Results.note(Found, NamesIt ? P.Own->title() : "");
    Searched = true;
  }
  if (!Searched)
    Run.Results.note(OverCommits ? msg::NoCommitToFind : msg::NoPassToFind);
}

} // namespace jitbench
