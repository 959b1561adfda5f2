// The stages that add what Insight finds.

#include "Steps.h"
#include "jitbench/Insight/Insight.h"
#include "jitbench/Report/Listings.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitbench {

/// Counts need evidence that nothing rare has been missed.
static Benchmark forCounting(Benchmark S, Host &Where) {
  if (!S.Calls.Complete)
    S.Calls = surveyCalls(S, SurveyLength::Long, Where);
  return S;
}

void addEvents(RunState &Run) {
  std::set<std::string> Missing;
  forEachMeasured(Run, [&](Case &C) {
    C.Result.Counts.merge(countEvents(*C.Of, C.Known->CallWallNs,
                                      Run.Asked.Insight.Events, *Run.Where,
                                      Missing));
  });
  if (!Missing.empty())
    Run.Results.note({msg::NoCounter, join(Missing, ", ")});
}

void addProfiles(RunState &Run) {
  forEachMeasured(Run, [&](Case &C) {
    Profiled Found = profile(*C.Of, C.Known->CallWallNs, *Run.Where);
    append_range(C.Result.Listings, listProfile(Found));
    C.Result.Profile = std::move(Found.Lines);
    C.Result.Stacks = std::move(Found.Stacks);
    C.ProfileSamples = Found.Samples;
  });
}

void addProfileChanges(RunState &Run) {
  for (Pair &P : Run.Planned.Pairs)
    if (size_t Samples =
            std::min(P.Own->ProfileSamples, P.Baseline->ProfileSamples))
      P.Own->Result.Listings.push_back(
          listProfileChange(P.Own->Result, P.Baseline->Result, Samples));
}

/// Timing makes few long calls, and following one takes many times as long.
static Benchmark forExplaining(Benchmark S, Host &Where) {
  constexpr uint64_t LongCall = 5'000'000, Budget = 100'000'000;
  Survey &Calls = S.Calls;
  if (Calls.Instructions < LongCall)
    return forCounting(S, Where);
  if (Calls.Period == 1 && !Calls.Renewed.Count)
    Calls.Counted.Count =
        std::min(Calls.Counted.Count, divideCeil(Budget, Calls.Instructions));
  return S;
}

void addExplanations(RunState &Run) {
  RemarkCache Remarks;
  forEachMeasured(Run, [&](Case &C) {
    Benchmark S = forExplaining(*C.Of, *Run.Where);
    CounterValues Counts = countAllocations(S, *Run.Where);
    // One call is no evidence for a mean, but it does show a cause.
    bool HasMeans = S.Calls.Counted.Count;
    if (!HasMeans && S.Calls.Instructions)
      S.Calls.Counted = {0, 1};
    Executed Steps = countInstructions(S, *Run.Where);
    Profiled Sampled = profile(*C.Of, C.Known->CallWallNs, *Run.Where);
    Explanation Found = explain(S, Steps, Sampled, Run.Tools, Remarks);
    Found.Misses = modelMisses(S, *Run.Where);
    findCause(Found, Steps, Sampled, C.Result);
    if (HasMeans)
      for (CounterValues Each :
           {Counts, Steps.Mix, Steps.Counts, totalsOf(Found.Misses)})
        C.Result.Counts.merge(Each);
    else
      Found.Misses = {};
    C.Result.Listings.push_back(listExplanation(Found, C.Result));
  });
}

void addInstructions(Case &C, Host &Where) {
  // Counts that differ, as with a random seed, need an interval.
  constexpr size_t IfEqual = 2, Otherwise = 8;
  const CounterId Id = counterFor(Quantity::Instructions);
  Benchmark S = forCounting(*C.Of, Where);
  std::vector<double> Counts;
  while (Counts.size() < (all_equal(Counts) ? IfEqual : Otherwise)) {
    CounterValues Found = countInstructions(S, Where).Counts;
    if (!Found.contains(Id))
      return;
    Counts.push_back(Found[Id]);
  }
  Estimate Mean = estimate(Counts, Statistic::Mean,
                           Where.Asked.Sampling.Experiment.Confidence);
  C.Result.Counts[Id] = Mean.Value;
  C.Result.InstructionInterval = Mean.Bounds;
}

void addMetric(RunState &Run) {
  // Identical code has no count to compare, and may be most of a project.
  forEachMeasured(Run, [&](Case &C) {
    auto Own = make_filter_range(Run.Planned.Pairs, [&](const Pair &P) {
      return P.Own == &C || P.Baseline == &C;
    });
    if (Own.empty() || any_of(Own, [](const Pair &P) {
          return P.AgainstSaved || !areIdentical(*P.Own->Of, *P.Baseline->Of);
        }))
      addInstructions(C, *Run.Where);
  });
}

void addGatedCounts(RunState &Run) {
  for (const Check &Each : Run.Planned.Checks)
    for (Quantity What = Each.Condition.What; Case *C : Each.sides()) {
      if (!Each.Condition.isCount() || What == Quantity::CodeBytes ||
          !C->measured() || !C->Of->InProgram.empty() ||
          C->Result.Counts.contains(counterFor(What)))
        continue;
      Benchmark S = forCounting(*C->Of, *Run.Where);
      C->Result.Counts.merge(What == Quantity::Instructions
                                 ? countInstructions(S, *Run.Where).Counts
                             : Each.Condition.isOfHeap()
                                 ? countAllocations(S, *Run.Where)
                                 : totalsOf(modelMisses(S, *Run.Where)));
    }
}

void addCompileTimes(RunState &Run) {
  auto SourceOf = [](const Case &C) { return &C.Of->From->job(C.Of->Source); };
  SetVector<const CompileJob *> Sources(from_range,
                                        map_range(Run.Cases, SourceOf));
  auto Times = timeCompilations(Sources.getArrayRef(), Run.Tools,
                                Run.Asked.Sampling.Experiment.Confidence);
  for (Case &C : Run.Cases)
    if (auto Found = Times.find(SourceOf(C)); Found != Times.end()) {
      C.Result.CompileNs = Found->second.Value;
      C.Result.CompileIntervalNs = Found->second.Bounds;
    }
}

} // namespace jitbench
