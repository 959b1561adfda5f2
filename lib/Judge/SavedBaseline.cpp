// Pairs benchmarks with saved results.

#include "Names.h"
#include "jitbench/Support/Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitbench {

static Message differences(const Context &Now, const Context &Then) {
  Message Found;
  auto Add = [&](msg::Kind What, auto Current, auto Saved) {
    if (Current != Saved)
      extend(Found, msg::AndAlso, {What, Saved});
  };
  Add(msg::HostWas, Now.Host, Then.Host);
  Add(Then.Regime.Cold ? msg::CacheWasCold : msg::CacheWasHot, Now.Regime.Cold,
      Then.Regime.Cold);
  Add(msg::CpuWas, Now.CPU, Then.CPU);
  Add(msg::CompilerWas, Now.Compiler, Then.Compiler);
  Add(msg::FlagsWere, join(Now.Flags, " "), join(Then.Flags, " "));
  const Settings &A = Now.Experiment, &B = Then.Experiment;
  Add(msg::PresetWas, nameOf(A.Preset), nameOf(B.Preset));
  Add(msg::StatisticWas, nameOf(A.Reported), nameOf(B.Reported));
  Add(msg::CompensationWas, nameOf(A.Method), nameOf(B.Method));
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

Error Planner::pairWithSaved(RunResults Saved) {
  const Context &Run = Results.Contexts.front();
  if (Error E = keepOwnFile(Saved, Run))
    return E;
  std::vector<std::string> OnlyNow, OnlySaved;
  for (Case &C : All) {
    auto Match = find_if(Saved.Benchmarks, [&](const BenchmarkResult &B) {
      return B.Name == C.Result.Name && B.Variant == C.Result.Variant &&
             B.Mode == C.Result.Mode;
    });
    if (Match == Saved.Benchmarks.end()) {
      OnlyNow.push_back(C.title());
      continue;
    }
    Case &Then = Plan.Saved.emplace_back(Case{.Result = std::move(*Match)});
    Then.Result.Variant = Asked.Against;
    Plan.Pairs.push_back({&C, &Then, /*AgainstSaved=*/true});
    Saved.Benchmarks.erase(Match);
  }
  for (const BenchmarkResult &B : Saved.Benchmarks)
    OnlySaved.push_back(displayName(B.Name, B.Variant));
  if (Plan.Saved.empty())
    return createStringError("nothing to compare: " + Asked.Against +
                             " has none of " + join(OnlyNow, ", "));

  const Context &Then = Saved.contextOf(Plan.Saved.back().Result.RunId);
  if ((Asked.FailIfSlower || !Asked.Gates.empty()) &&
      Then.Regime.Cold != Run.Regime.Cold)
    return failAs<UnfitBaseline>(Asked.Against +
                                 (Run.Regime.Cold
                                      ? " is a hot run and this one is cold"
                                      : " is a cold run and this one is hot") +
                                 ", so no gate can compare them");
  noteOneSided("", OnlyNow, Results);
  noteOneSided(Asked.Against, OnlySaved, Results);
  if (Asked.By == Metric::Time)
    Results.note(msg::NotPaired);
  if (Message Changed = differences(Run, Then))
    Results.warn({msg::SavedRunDiffers, Changed});
  return Error::success();
}

} // namespace jitbench
