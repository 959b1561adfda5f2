#include "jitbench/Engine/Experiment.h"
#include "jitbench/Engine/Answers.h"
#include "jitbench/Engine/Bisect.h"
#include "jitbench/Engine/BuildCosts.h"
#include "jitbench/Engine/Counting.h"
#include "jitbench/Engine/Explain.h"
#include "jitbench/Engine/GoogleBenchmark.h"
#include "jitbench/Engine/Hints.h"
#include "jitbench/Engine/Identical.h"
#include "jitbench/Engine/MadeUpInputs.h"
#include "jitbench/Engine/Profile.h"
#include "jitbench/Engine/Regimes.h"
#include "jitbench/Engine/Selecting.h"
#include "jitbench/Stats/Summary.h"
#include "jitbench/Support/Errors.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitbench {

/// Counts need evidence that nothing rare has been missed.
static Benchmark forCounting(Benchmark S, Launcher &Launch) {
  if (!S.Calls.Complete)
    S.Calls = surveyCalls(S, SurveyLength::Long, Launch);
  return S;
}

/// Gives notes.
static std::vector<std::string>
addInsight(ArrayRef<Benchmark> All, MutableArrayRef<TimedBenchmark> Times,
           const InsightOptions &Asked, Launcher &Launch,
           const Builder &Tools) {
  std::set<std::string> Missing;
  std::map<const CompileJob *, std::vector<Remark>> Remarks;
  for (auto [Index, S, T, Listings] :
       enumerate(All, Times, makeListings(All, Asked))) {
    Launch.Watcher.Advance(static_cast<double>(Index) / All.size());
    bool Counts = T.measured() && !Launch.Watcher.Interrupted();
    if (Counts && !Asked.Events.empty())
      T.Result.Counts.merge(
          countEvents(S, T.Known->CallWallNs, Asked.Events, Launch, Missing));
    if (Counts && Asked.Profile) {
      Profiled Found = profile(S, T.Known->CallWallNs, Launch);
      append_range(T.Result.Listings, listProfile(S, Found));
      T.Result.Profile = std::move(Found.Lines);
      T.Result.Stacks = std::move(Found.Stacks);
      T.ProfileSamples = Found.Samples;
    }
    if (Counts && Asked.Explain) {
      Benchmark Counted = forCounting(S, Launch);
      T.Result.Counts.merge(countAllocations(Counted, Launch));
      Executed Steps = countInstructions(Counted, Launch);
      T.Result.Counts.merge(Steps.Mix);
      T.Result.Counts.merge(Steps.Counts);
      const CompileJob &Job =
          S.jobOf(Steps.HotLoop ? Steps.HotLoop->Function.Object : S.Object);
      if (!Remarks.contains(&Job))
        Remarks[&Job] = remarksFor(Job, Tools);
      T.Result.Listings.push_back(
          explain(S, T.Result, Steps.HotLoop, Steps.Passes, Remarks[&Job]));
    }
    append_range(T.Result.Listings, Listings);
  }

  std::vector<std::string> Notes;
  if (!Missing.empty())
    Notes.push_back("this machine cannot count " + join(Missing, ", ") +
                    ": it has no such counter free, or "
                    "kernel.perf_event_paranoid forbids it");
  if (Asked.IR &&
      any_of(All, [](const Benchmark &S) { return S.Registered.has_value(); }))
    Notes.emplace_back(
        "--ir does not apply to Google Benchmark files; --asm does");
  return Notes;
}

static void addProfileChanges(ArrayRef<Pairing> Pairings,
                              MutableArrayRef<TimedBenchmark> Times) {
  for (const Pairing &P : Pairings)
    if (size_t Samples = P.Baseline
                             ? std::min(Times[P.Own].ProfileSamples,
                                        Times[*P.Baseline].ProfileSamples)
                             : 0)
      Times[P.Own].Result.Listings.push_back(listProfileChange(
          Times[P.Own].Result, Times[*P.Baseline].Result, Samples));
}

static void addGatedCounts(ArrayRef<Benchmark> All,
                           MutableArrayRef<TimedBenchmark> Times,
                           ArrayRef<Check> Checks, Launcher &Launch) {
  for (const Check &C : Checks)
    for (size_t Index : std::set{C.Own, C.Other.value_or(C.Own)}) {
      TimedBenchmark &T = Times[Index];
      if (!C.Condition.isCount() || C.Condition.What == Quantity::CodeBytes ||
          !T.measured() ||
          T.Result.Counts.contains(counterFor(C.Condition.What)))
        continue;
      Benchmark Counted = forCounting(All[Index], Launch);
      T.Result.Counts.merge(C.Condition.What == Quantity::Instructions
                                ? countInstructions(Counted, Launch).Counts
                                : countAllocations(Counted, Launch));
    }
}

static void addGoogleDetails(ArrayRef<Benchmark> All,
                             MutableArrayRef<TimedBenchmark> Times,
                             const GoogleOptions &Asked, Launcher &Launch,
                             RunResults &Results) {
  for (auto [S, T] : zip(All, Times))
    completeRegistered(S, Asked, Launch, T.Result);
  Registration Program = All.back().Registered.value_or(Registration());
  append_range(Results.Contexts.front().Custom,
               concat<const Assignment>(Asked.Context, Program.Context));
  if (!Program.Unused.empty())
    Results.Notes.push_back("jitbench never calls the program's " +
                            join(Program.Unused, " or "));
  if (!Asked.Ignored.empty())
    Results.Notes.push_back("without effect in jitbench: " +
                            join(Asked.Ignored, ", "));
}

/// A note on each benchmark that a variant has made slower, or a history has
/// changed.
static std::vector<std::string>
bisectAll(ArrayRef<Benchmark> All, ArrayRef<Pairing> Pairings,
          const Compared &Found, bool OverCommits,
          function_ref<Expected<std::string>(const Pairing &, double)> Bisect) {
  std::vector<std::string> Notes;
  for (auto [P, C] : zip(Pairings, Found.Ratios)) {
    if (!P.Baseline || !C || C->Name != C->BaselineName ||
        All[*P.Baseline].isOtherVersion() != OverCommits ||
        (C->Outcome != Verdict::Slower &&
         (!OverCommits || C->Outcome != Verdict::Faster)))
      continue;
    Expected<std::string> Cause = Bisect(P, C->Ratio);
    Notes.push_back(Cause ? "bisect: " + All[P.Own].Id.title() + " " + *Cause
                          : toString(Cause.takeError()));
  }
  if (Notes.empty())
    Notes.emplace_back(
        OverCommits
            ? "bisect: nothing is faster or slower, so there is no commit to "
              "find"
            : "bisect: the variant is not slower, so there is no pass to find");
  return Notes;
}

static void collect(ArrayRef<Pairing> Pairings, Compared Found,
                    bool TellsUnchecked, RunResults &Results) {
  for (auto [P, C, Answers] : zip(Pairings, Found.Ratios, Found.Answers)) {
    const TimedBenchmark &Own = Found.Times[P.Own];
    if (!Own.measured() || (P.Baseline && !Found.Times[*P.Baseline].measured()))
      continue;
    if (TellsUnchecked && Answers.Outcome == Agreement::Unchecked)
      Results.Notes.push_back("the answer of '" + Own.Result.Id.title() +
                              "' is unchecked: " + Answers.Detail);
    if (std::string Reason = whyIncomparable(
            Own.Result, P.Baseline ? Found.Times[*P.Baseline].Result : P.Saved);
        C && C->Outcome != Verdict::Identical && !Reason.empty())
      Results.Notes.push_back("there is no verdict on '" +
                              Own.Result.Id.title() + "': " + Reason);
    if (C)
      Results.Comparisons.emplace_back(*C).Answers = Answers;
    else if (P.Baseline)
      Results.Notes.push_back(
          "there is no ratio of '" + Own.Result.Id.title() + "' to '" +
          Found.Times[*P.Baseline].Result.Id.title() +
          "': one of them takes no measurable time, or the run was cut short");
  }

  std::vector<double> TimerCosts;
  for (TimedBenchmark &T : Found.Times) {
    if (T.measured())
      TimerCosts.push_back(T.Result.Overhead.TimerNs);
    if (T.Result.Skipped)
      Results.Notes.push_back("'" + T.Result.Id.title() +
                              "' was skipped: " + *T.Result.Skipped);
    else if (T.Known)
      Results.Benchmarks.push_back(std::move(T.Result));
    else
      Results.NotReached.push_back(T.Result.Id.title());
  }
  Results.Scalings = findScalings(Results.Benchmarks);
  if (!TimerCosts.empty())
    Results.Contexts.front().TimerCostNs = median(TimerCosts);
}

Expected<RunResults>
runExperiment(const Programs &Built, const Request &Asked, const Context &Run,
              const std::optional<RunResults> &Saved, const Builder &Tools,
              const Progress &Watcher, const RevisionRecipes &RecipesAt) {
  Launcher Launch(Tools.Prefix, Asked.Running, Asked.Sampling.Experiment,
                  Watcher);
  std::vector<Benchmark> All;
  if (Error E = selectBenchmarks(Built, Asked.Choosing, [&](auto &B) {
                  return listRegistered(B, Launch);
                }).moveInto(All))
    return E;
  RunResults Results{.Contexts = {Run}};
  if (maySkipIdentical(Asked))
    Results.Comparisons = setIdenticalAside(All, Asked, Run);
  if (All.empty())
    return Results;
  // A link error is the user's to fix, and no result.
  for (const auto &B : reverse(Built))
    for (const auto &Part :
         concat<const Programs::value_type>(B->OtherParts, ArrayRef(B))) {
      if (Part.get() == All.front().From)
        Launch.linkAhead(*Part);
      if (Error E = Launch.executorFor(*Part).takeError())
        return failAs<NotBuilt>(toString(std::move(E)));
    }
  ComparisonPlan Planned;
  if (Error E =
          planComparisons(All, Asked.Comparing, Run, Saved).moveInto(Planned))
    return E;

  Watcher.EnterPhase("making inputs up");
  append_range(Planned.Notes, fitInputs(All, Planned.Pairings, Launch));
  append_range(Planned.Notes,
               noteOnSelection(All, Planned.Pairings, Asked.Choosing));

  if (!Asked.Running.Arguments.empty() && none_of(All, [](const Benchmark &S) {
        return S.Registered || S.isMain();
      }))
    Planned.Notes.emplace_back(
        "warning: --program-args has no effect, since no "
        "main is timed; --function=main times it");

  if (Error E = findWork(All, Asked.Choosing.Regime, Launch))
    return E;
  Watcher.EnterPhase("waiting for a CPU");
  TimingContext Machine = Launch.claimCpu(All.size());
  Watcher.EnterPhase("measuring");
  Compared Found = timeAll(All, Planned, Asked.Sampling, Run.RunId, Machine);
  append_range(Planned.Notes, measureRegimes(All, Found.Times, Asked, Machine));
  addRates(All, Found.Times);
  if (Asked.Choosing.Answers) {
    Watcher.EnterPhase("checking answers");
    checkAnswers(All, Planned.Pairings, Launch, Found);
  }

  Watcher.EnterPhase("counting");
  Results.Notes = Planned.Notes;
  append_range(Results.Notes,
               addInsight(All, Found.Times, Asked.Insight, Launch, Tools));
  addProfileChanges(Planned.Pairings, Found.Times);
  addGoogleDetails(All, Found.Times, Asked.Google, Launch, Results);
  addGatedCounts(All, Found.Times, Planned.Checks, Launch);
  Launch.releaseCpu();
  if (Asked.Insight.BuildCosts) {
    Watcher.EnterPhase("timing the compiler");
    timeCompilations(All, Found.Times, Tools,
                     Asked.Sampling.Experiment.Confidence);
  }
  Results.Gates = decideGates(Planned, Found);
  if (bool OverCommits = Asked.Comparing.Against.starts_with("git:") &&
                         Asked.Comparing.Variants.size() != 2;
      Asked.Comparing.Bisect)
    append_range(
        Results.Notes,
        bisectAll(All, Planned.Pairings, Found, OverCommits,
                  [&](const Pairing &P, double Ratio) {
                    const Benchmark &Own = All[P.Own],
                                    &Baseline = All[*P.Baseline];
                    return OverCommits
                               ? bisectHistory(Own, Baseline, Ratio, RecipesAt,
                                               Asked, Tools, Launch)
                               : bisect(Own, Baseline, Ratio, Tools,
                                        Asked.Sampling, Launch,
                                        Found.Times[P.Own].Result.Listings);
                  }));

  Watcher.EnterPhase("reporting");
  collect(Planned.Pairings, std::move(Found),
          Asked.Choosing.Answers && Asked.Comparing.CheckResults, Results);
  return Results;
}

} // namespace jitbench
