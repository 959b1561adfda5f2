// Pairs benchmarks with saved results.

#include "jitbench/Engine/ComparisonPlan.h"
#include "jitbench/Support/Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitbench {

static std::vector<std::string> differences(const Context &Now,
                                            const Context &Then) {
  std::vector<std::string> Found;
  auto Check = [&](const char *What, StringRef Current, StringRef Saved) {
    if (Current != Saved)
      Found.push_back((What + (" was " + Saved)).str());
  };
  Check("the host", Now.Host, Then.Host);
  Check("the cache", Now.Regime.Cold ? "cold" : "hot",
        Then.Regime.Cold ? "cold" : "hot");
  Check("the CPU", Now.CPU, Then.CPU);
  Check("the compiler", Now.Compiler, Then.Compiler);
  Check("the list of flags", join(Now.Flags, " "), join(Then.Flags, " "));
  Check("the experiment", nameOf(Now.Experiment.Preset),
        nameOf(Then.Experiment.Preset));
  Check("the statistic", nameOf(Now.Experiment.Reported),
        nameOf(Then.Experiment.Reported));
  Check("the compensation", nameOf(Now.Experiment.Method),
        nameOf(Then.Experiment.Method));
  return Found;
}

/// Merged results may hold the same name from several files. Ours is the one
/// whose path has the longest ending in common with it.
static Error keepOwnFile(RunResults &Saved, const Context &Run) {
  if (Saved.Contexts.size() == 1)
    return Error::success();
  StringRef Own = Run.Inputs.empty() ? "" : StringRef(Run.Inputs.front());
  auto Likeness = [&](const Context &Other) {
    StringRef Path =
        Other.Inputs.empty() ? "" : StringRef(Other.Inputs.front());
    auto Differs = std::mismatch(sys::path::rbegin(Own), sys::path::rend(Own),
                                 sys::path::rbegin(Path), sys::path::rend(Path))
                       .first;
    return std::distance(sys::path::rbegin(Own), Differs);
  };
  const Context &Best = *std::ranges::max_element(Saved.Contexts, {}, Likeness);
  if (!Likeness(Best))
    return createStringError(
        "nothing to compare: the saved results have no run of " + Own);
  for (const Context &Other : Saved.Contexts)
    if (&Other != &Best && Likeness(Other) == Likeness(Best))
      return failAs<UnfitBaseline>(
          "--against: several saved runs could be of " + Own + ", such as " +
          Best.Inputs.front() + " and " + Other.Inputs.front());
  erase_if(Saved.Benchmarks,
           [&](const BenchmarkResult &B) { return B.RunId != Best.RunId; });
  return Error::success();
}

Expected<ComparisonPlan> pairWithSaved(ArrayRef<Benchmark> All,
                                       const Context &Run, RunResults Saved,
                                       const std::string &Name) {
  if (Error E = keepOwnFile(Saved, Run))
    return E;
  ComparisonPlan Plan;
  std::vector<std::string> OnlyNow, OnlySaved;
  for (auto [Index, S] : enumerate(All)) {
    auto Match = find_if(Saved.Benchmarks,
                         [&, Own = S.Id.name()](const BenchmarkResult &B) {
                           return B.Name == Own && B.Variant == S.Id.Variant &&
                                  B.Mode == S.Found.Mode;
                         });
    if (Match == Saved.Benchmarks.end()) {
      OnlyNow.push_back(S.Id.title());
      continue;
    }
    Plan.Pairings.push_back({.Own = Index, .Saved = *Match});
    Plan.Pairings.back().Saved.Variant = Name;
    Saved.Benchmarks.erase(Match);
  }
  for (const BenchmarkResult &B : Saved.Benchmarks)
    OnlySaved.push_back(displayName(B.Name, B.Variant));
  if (Plan.Pairings.empty())
    return createStringError("nothing to compare: " + Name + " has none of " +
                             join(OnlyNow, ", "));
  Plan.noteOneSided("", OnlyNow);
  Plan.noteOneSided(Name, OnlySaved);
  Plan.Notes.emplace_back(
      "saved results are not paired with this run, so their intervals are "
      "wider; --against=FILE and --against=git:REV are paired");
  if (std::vector<std::string> Changed =
          differences(Run, Saved.contextOf(Plan.Pairings.back().Saved.RunId));
      !Changed.empty())
    Plan.Notes.push_back("warning: the saved run differs from this one: " +
                         join(Changed, "; "));
  return Plan;
}

Expected<ComparisonPlan>
planComparisons(ArrayRef<Benchmark> All, const ComparisonOptions &Asked,
                const Context &Run, const std::optional<RunResults> &Saved) {
  Expected<ComparisonPlan> Start =
      Saved ? pairWithSaved(All, Run, *Saved, Asked.Against) : ComparisonPlan();
  if (!Start)
    return Start;
  if (Saved && (Asked.FailIfSlower || !Asked.Gates.empty()) &&
      Saved->contextOf(Start->Pairings.back().Saved.RunId).Regime.Cold !=
          Run.Regime.Cold)
    return failAs<UnfitBaseline>(Asked.Against +
                                 (Run.Regime.Cold
                                      ? " is a hot run and this one is cold"
                                      : " is a cold run and this one is hot") +
                                 ", so no gate can compare them");
  return planComparisons(All, Asked, std::move(*Start));
}

} // namespace jitbench
