// The stages, by the files that hold them. Stages.cpp has their order.

#ifndef JITBENCH_LIB_ENGINE_STEPS_H
#define JITBENCH_LIB_ENGINE_STEPS_H

#include "jitbench/Engine/Stages.h"
#include "jitbench/Judge/Judge.h"
#include "jitbench/Report/Wording/Messages.h"

namespace jitbench {

// Preparing.cpp
llvm::Error build(RunState &Run);
llvm::Error checkBuilds(RunState &Run);
llvm::Error select(RunState &Run);
void setIdenticalAside(RunState &Run);
llvm::Error linkPrograms(RunState &Run);
llvm::Error pairWithBaselines(RunState &Run);
/// The one that its own program would have compared it with, if any.
Case *relativeOf(const Case &C, llvm::MutableArrayRef<Case> All);
llvm::Error planComparisons(RunState &Run);
void noteSurprises(RunState &Run);

// TodaysSnippet.cpp
void buildWithTodaysSnippet(RunState &Run);
void keepTellingVersions(RunState &Run);

// Fitting.cpp
void makeInputsUp(RunState &Run);

// Timing.cpp
void timeAlone(RunState &Run);
void finishTimes(RunState &Run);
/// Surveys and times each of \p All. Those that are to be compared in turns are
/// preliminary.
void timeEach(llvm::MutableArrayRef<Case> All, const ComparisonPlan &Planned,
              TimingCpu &Cpu);

// Comparing.cpp
void compare(RunState &Run);
void compareAnswers(RunState &Run);
/// Takes what it spends on open gates from \p ExtraNs.
void comparePairs(llvm::MutableArrayRef<Pair> Pairs, const Settings &S,
                  TimingCpu &Cpu, double &ExtraNs);

// Regimes.cpp
llvm::Error addWork(RunState &Run);
void addHotTimes(RunState &Run);
void checkThreads(RunState &Run);
void addPercentiles(RunState &Run);

// Inspecting.cpp
void addEvents(RunState &Run);
void addProfiles(RunState &Run);
void addExplanations(RunState &Run);
void addProfileChanges(RunState &Run);
void addMetric(RunState &Run);
/// Counts them often enough to know how far the count varies.
void addInstructions(Case &C, Host &Where);
void addGatedCounts(RunState &Run);
void addCompileTimes(RunState &Run);

// Listings.cpp
void listForPage(RunState &Run);
void listAssembly(RunState &Run);
void listIR(RunState &Run);

// Bisecting.cpp
void bisect(RunState &Run);

// Rebuilding.cpp
Selection onlyAt(Selection Asked, const SweepPoint &Point);
/// \p Own as it is in another build. Its inputs are yet to be made up.
std::optional<Benchmark> findCounterpart(const Benchmark &Own,
                                         const Programs &Made, RunState &Run);
/// That of \p Model, with a profile of its benchmarks.
llvm::Expected<Recipe> trainedRecipe(const BuiltProgram &Model, RunState &Run);
llvm::Error buildWithProfiles(RunState &Run);

// Candidates.cpp
/// A change that --suggest tries.
struct TriedChange {
  Suggestion Offer;
  Recipe How;
};
std::vector<TriedChange> candidatesFor(const Benchmark &S);
/// Each adds one of the features that -march=native would.
std::vector<TriedChange> featureCandidates(const Benchmark &S);
std::string nativeFlag();

// Suggesting.cpp
void addSuggestions(RunState &Run);

// Concluding.cpp
void completeEntries(RunState &Run);
void collect(RunState &Run);

/// Shows progress, and stops at an interruption.
void forEachMeasured(RunState &Run, llvm::function_ref<void(Case &)> Do);

} // namespace jitbench

#endif
