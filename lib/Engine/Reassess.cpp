// Takes saved results through the stages that need no program.

#include "jitbench/Engine/Experiment.h"
#include "jitbench/Engine/MadeUpInputs.h"
#include "jitbench/Engine/Selecting.h"
#include <set>

using namespace llvm;

namespace jitbench {

static Expected<RunResults>
reassessRun(const RunResults &Own, const Context &Run, const Request &Asked,
            const std::optional<RunResults> &Saved) {
  BuiltProgram Gone{std::make_shared<Recipe>()};
  std::vector<Benchmark> All;
  std::vector<TimedBenchmark> Times;
  RunResults Results{.Contexts = {Run}};
  std::vector<const BenchmarkResult *> Members;
  std::vector<Benchmark> Candidates;
  for (const BenchmarkResult &B : Own.Benchmarks)
    if (B.RunId == Run.RunId) {
      Members.push_back(&B);
      Candidates.push_back(
          {.Id = B.Id, .From = &Gone, .Found = {.Mode = B.Mode}});
    }
  for (auto [B, S, Passes] : zip(make_pointee_range(Members), Candidates,
                                 passFilter(Candidates, Asked.Choosing))) {
    if (!Passes)
      continue;
    All.push_back(S);
    Times.push_back({B, Plan()});
    Results.Benchmarks.push_back(B);
  }
  if (All.empty())
    return make_error<NothingMatches>(
        "the filter '" + Asked.Choosing.Filter +
            "' leaves none of the saved benchmarks",
        inconvertibleErrorCode());

  ComparisonPlan Planned;
  if (Error E =
          planComparisons(All, Asked.Comparing, Run, Saved).moveInto(Planned))
    return E;

  TimingContext None{.Core = {{}, 0}};
  Compared Found = compareAll(All, std::move(Times), Planned.Pairings,
                              Asked.Sampling.Experiment, None);
  for (const std::optional<Comparison> &C : Found.Ratios)
    if (C)
      Results.Comparisons.emplace_back(*C).Answers.Detail =
          "saved results hold no answers";
  Results.Gates = decideGates(Planned, Found);
  Results.Notes = Planned.Notes;
  for (const Pairing &P : Planned.Pairings)
    if (const BenchmarkResult &B = Results.Benchmarks[P.Own];
        !P.Baseline && !haveSameValues(B.Inputs, P.Saved.Inputs))
      Results.Notes.push_back("warning: the two runs gave '" + B.Id.title() +
                              "' other made-up inputs; --set fixes them");
  Results.Scalings = findScalings(Results.Benchmarks);
  return Results;
}

static bool passesUntimed(const Comparison &C, const Selection &Asked) {
  return !C.Timed && passFilter(Benchmark{.Id = {C.Name}}, Asked).front();
}

Expected<RunResults> reassess(const RunResults &Own, const Request &Asked,
                              const std::optional<RunResults> &Saved) {
  RunResults All{.Unmeasured = Own.Unmeasured,
                 .Interrupted = Own.Interrupted,
                 .NotReached = Own.NotReached};
  std::string First;
  std::set<StringRef> WithUntimed;
  for (const Comparison &C : Own.Comparisons)
    if (!Asked.Comparing.compares() && passesUntimed(C, Asked.Choosing))
      WithUntimed.insert(C.RunId);
  for (const Context &Run : Own.Contexts) {
    Expected<RunResults> One = reassessRun(Own, Run, Asked, Saved);
    if (One) {
      All.merge(std::move(*One));
      continue;
    }
    // Left out, it would let a gate hold that has checked nothing.
    if (One.errorIsA<RegimesDiffer>())
      return Run.Inputs.empty()
                 ? One.takeError()
                 : createFileError(Run.Inputs.front(), One.takeError());
    // In a suite, one snippet may be new, or lack the benchmark that is named.
    bool Filtered = One.errorIsA<NothingMatches>();
    std::string Problem = toString(One.takeError());
    if (Filtered && WithUntimed.contains(Run.RunId))
      All.Contexts.push_back(Run);
    if (First.empty())
      First = Problem;
    if (!Filtered && !Run.Inputs.empty())
      All.Notes.push_back(Run.Inputs.front() + " is left out: " + Problem);
  }
  if (All.Contexts.empty())
    return createStringError(First);
  // What the runs compared among themselves stands, unless it is asked anew.
  if (All.Comparisons.empty() && !Asked.Comparing.compares())
    copy_if(Own.Comparisons, std::back_inserter(All.Comparisons),
            [&](const Comparison &C) {
              return passesUntimed(C, Asked.Choosing) ||
                     any_of(All.Benchmarks, [&](const BenchmarkResult &B) {
                       return std::tie(B.RunId, B.Name, B.Variant) ==
                              std::tie(C.RunId, C.Name, C.Variant);
                     });
            });
  return All;
}

} // namespace jitbench
