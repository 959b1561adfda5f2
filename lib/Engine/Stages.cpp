#include "Steps.h"
#include <variant>

using namespace llvm;

namespace jitbench {

namespace {
struct Stage {
  /// What the progress bar and --time-report call it.
  const char *Phase;
  std::variant<void (*)(RunState &), Error (*)(RunState &)> Work;
  bool (*IsWanted)(const Request &) = [](const Request &) { return true; };
  /// Whether it needs every benchmark timed, even one that all variants compile
  /// alike.
  bool NeedsTiming = false;
};
} // namespace

static void claimCpu(RunState &Run) {
  Run.Cpu.emplace(*Run.Where, Run.Cases.size());
}
static void releaseCpu(RunState &Run) {
  Run.Where->describeTiming(Run.Results.Contexts.front());
  for (Case &C : Run.Cases)
    C.Result.CyclesUnknown = !Run.Results.Contexts.front().CyclesKnown;
  Run.Cpu.reset();
}
static void rate(RunState &Run) {
  addRates(Run.Cases, !Run.Asked.Choosing.Regime.Threads.empty());
}

#define IF(Condition) [](const Request &R) -> bool { return Condition; }
constexpr bool Timed = true;

// clang-format off
constexpr Stage Stages[] = {
    {"compiling",           build},
    {"linking",             checkBuilds,       IF(!R.Choosing.Brief)},
    {"compiling",           buildWithTodaysSnippet, IF(!R.Comparing.Against.empty())},
    {"training",            buildWithProfiles, IF(R.Building.Pgo || any_of(R.Building.Variants, std::mem_fn(&Variant::Pgo))), Timed},
    {"linking",             select},
    {"linking",             keepTellingVersions, IF(!R.Comparing.Against.empty())},
    {"linking",             setIdenticalAside, maySkipIdentical},
    {"linking",             linkPrograms},
    {"linking",             pairWithBaselines, IF(!R.Comparing.Baseline.empty() || !R.Comparing.Against.empty()), Timed},
    {"linking",             planComparisons},
    {"making inputs up",    makeInputsUp},
    {"making inputs up",    noteSurprises},
    {"making inputs up",    addWork,           IF(!R.Choosing.Regime.Bytes.empty() || !R.Choosing.Regime.Items.empty()), Timed},
    {"waiting for a CPU",   claimCpu},
    {"measuring",           timeAlone},
    {"counting",            addMetric,         IF(R.Comparing.By == Metric::Instructions)},
    {"comparing",           compare},
    {"measuring",           finishTimes},
    {"measuring",           addHotTimes,       IF(R.Choosing.Regime.Cold), Timed},
    {"measuring",           checkThreads,      IF(!R.Choosing.Regime.Threads.empty()), Timed},
    {"measuring",           addPercentiles,    IF(R.Choosing.Regime.Percentiles), Timed},
    {"measuring",           rate},
    {"checking answers",    compareAnswers,    IF(R.Choosing.Answers)},
    {"counting",            addEvents,         IF(!R.Insight.Events.empty()), Timed},
    {"counting",            addProfiles,       IF(R.Insight.Profile), Timed},
    {"counting",            addExplanations,   IF(R.Insight.Explain), Timed},
    {"counting",            listForPage,       IF(R.Insight.ForPage)},
    {"counting",            listAssembly,      IF(R.Insight.Assembly), Timed},
    {"counting",            listIR,            IF(R.Insight.IR), Timed},
    {"counting",            addProfileChanges, IF(R.Insight.Profile), Timed},
    {"counting",            completeEntries},
    {"counting",            addGatedCounts,    IF(!R.Comparing.Gates.empty()), Timed},
    {"counting",            releaseCpu},
    {"timing the compiler", addCompileTimes,   IF(R.Insight.BuildCosts), Timed},
    {"trying changes",      addSuggestions,    IF(R.Insight.Suggest), Timed},
    {"bisecting",           bisect,            IF(R.Comparing.Bisect)},
    {"reporting",           collect}};
// clang-format on

bool maySkipIdentical(const Request &Asked) {
  return !Asked.Comparing.TimesIdentical &&
         Asked.Comparing.Variants.size() > 1 &&
         none_of(Stages, [&](const Stage &S) {
           return S.NeedsTiming && S.IsWanted(Asked);
         });
}

Error runStages(RunState &Run) {
  for (const Stage &S : Stages) {
    if (Run.Done || !S.IsWanted(Run.Asked))
      continue;
    Run.Where->Watcher.EnterPhase(S.Phase);
    if (auto *CannotFail = std::get_if<0>(&S.Work))
      (*CannotFail)(Run);
    else if (Error E = std::get<1>(S.Work)(Run))
      return E;
  }
  return Error::success();
}

void forEachMeasured(RunState &Run, function_ref<void(Case &)> Do) {
  for (auto [Index, C] : enumerate(Run.Cases)) {
    Run.Where->Watcher.Advance(static_cast<double>(Index) / Run.Cases.size());
    if (C.measured() && !Run.Where->Watcher.Interrupted())
      Do(C);
  }
}

} // namespace jitbench
