#include "Session.h"
#include "Explain.h"
#include "Machine.h"
#include "Measuring.h"
#include "Observe.h"
#include "Versions.h"
#include "jitbench/JIT/Cpu.h"
#include "jitbench/Measure/Schedule.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitbench {

/// A link error is the user's to fix, and no result.
static Error checkLinks(const Builds &All, Launcher &Launch) {
  for (const auto &B : reverse(All))
    if (Error E = Launch.executorFor(*B).takeError())
      return E;
  return Error::success();
}

static void addEvidence(MutableArrayRef<Subject> Subjects, const Options &Asked,
                        Launcher &Launch, Workshop &Shop,
                        std::vector<std::string> &Notes) {
  std::set<std::string> Missing;
  for (Subject &S : Subjects)
    if (!Asked.Counters.empty() && S.measured() && !Shop.Around.Interrupted())
      countEvents(S, Asked.Counters, Launch, Missing);
  if (!Missing.empty())
    Notes.push_back(
        "this machine cannot count " + join(Missing, ", ") +
        ": it has no such counter, or kernel.perf_event_paranoid forbids it");
  if (Asked.Explain)
    explain(Subjects, Launch, Shop);
  addListings(Subjects, Asked);
  if ((Asked.Assembly || Asked.IR) &&
      any_of(Subjects, [](const Subject &S) { return S.Hosted.has_value(); }))
    Notes.emplace_back("--asm and --ir do not apply to Google Benchmark files, "
                       "whose loop is their own");
}

static void collect(MutableArrayRef<Subject> Subjects, const Questions &Posed,
                    RunResults &Results) {
  for (const Pairing &P : Posed.Pairings)
    if (P.Outcome && P.Own->measured() && !P.baseline().Error)
      Results.Comparisons.push_back(*P.Outcome);
    else if (P.Own->measured() && P.Baseline && P.Baseline->measured())
      Results.Notes.push_back(
          "there is no ratio of '" + P.Own->title() + "' to '" +
          P.Baseline->title() +
          "': one of them takes no measurable time, or the run was cut short");
  Results.Scalings = findScalings(Subjects);

  std::vector<double> TimerCosts;
  for (Subject &S : Subjects) {
    if (S.measured())
      TimerCosts.push_back(S.Result.Overhead.TimerNs);
    if (S.Skipped)
      Results.Notes.push_back("'" + S.title() + "' was skipped: " + *S.Skipped);
    else if (S.Known)
      Results.Benchmarks.push_back(std::move(S.Result));
  }
  if (!TimerCosts.empty())
    Results.Contexts.front().TimerCostNs = median(TimerCosts);
}

static Error measureAll(MutableArrayRef<Subject> Subjects, const Options &Asked,
                        Launcher &Launch, Workshop &Shop, RunResults &Results) {
  Expected<Questions> Posed =
      poseQuestions(Subjects, Asked, Results.Contexts.front());
  if (!Posed)
    return Posed.takeError();
  Results.Notes = Posed->Notes;
  {
    Shop.Display.enter("waiting for a CPU");
    CpuClaim Claim(Shop.Around.Interrupted);
    Launch.Claim = &Claim;
    scope_exit Release([&] { Launch.Claim = nullptr; });
    ContentionMonitor Core(Launch.monitor(),
                           waitingBudgetNs(Asked.Experiment, Subjects.size()));
    Shop.Display.enter("measuring");
    measure(Subjects, *Posed, Asked, Launch, Core);
    Shop.Display.enter("comparing");
    compare(Posed->Pairings, Asked.Experiment, Launch, Core);
    Shop.Display.enter("counting");
    addEvidence(Subjects, Asked, Launch, Shop, Results.Notes);
    Results.Gates = decideGates(*Posed, Asked, Launch);
  }
  if (Asked.Bisect)
    append_range(Results.Notes, bisect(*Posed, Asked, Shop));
  Shop.Display.enter("reporting");
  collect(Subjects, *Posed, Results);
  return Error::success();
}

Expected<RunResults> measureSnippet(const Snippet &S, Workshop &Shop,
                                    Builds *Latest) {
  Expected<std::vector<Recipe>> Recipes = recipesFor(S);
  if (!Recipes)
    return Recipes.takeError();
  RunResults Results{.Contexts = {describeRun(S, *Recipes)}};
  Revision Checkout;
  if (Error E = addOtherVersion(*Recipes, S, Checkout))
    return E;
  Expected<Builds> Own = buildAll(*Recipes, S.Asked, Shop);
  if (!Own)
    return Own.takeError();
  if (Error E = Checkout.checkHeaders(*Own))
    return E;
  Builds All = *Own;
  if (Latest && S.Asked.Against.empty())
    addPrevious(All, *Latest);

  Launcher Launch(S.Asked, Shop);
  Expected<std::vector<Subject>> Subjects = findSubjects(All, S.Asked, Launch);
  if (!Subjects)
    return Subjects.takeError();
  if (Error E = checkLinks(All, Launch))
    return E;
  for (Subject &Each : *Subjects) {
    Each.Result.RunId = Results.Contexts.front().RunId;
    Each.Result.Where.File = Checkout.describe(Each.Result.Where.File);
  }
  if (Error E = measureAll(*Subjects, S.Asked, Launch, Shop, Results))
    return E;
  if (Latest)
    *Latest = *Own;
  return Results;
}

} // namespace jitbench
