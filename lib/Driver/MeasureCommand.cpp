// Measures one snippet.

#include "Commands.h"

#include "jitbench/Report/Report.h"

using namespace llvm;

namespace jitbench {

/// \p Failed receives the variant that does not compile, if that is the error.
static Expected<RunResults>
measureVersions(const Request &Asked, const Versions &All, Invocation &Call,
                Programs *Latest, std::optional<std::string> &Failed) {
  const std::string &Against = Asked.Comparing.Against;
  RunState Run{.Asked = Asked,
               .Tools = Call.builder(Asked.Building),
               .Where = Call.host(Asked)};
  if (Error E = isResultsFile(Against)
                    ? loadResults(Against).moveInto(Run.Saved)
                    : Error::success())
    return E;
  std::vector<Recipe> Recipes = All.Against.Whole;
  append_range(Recipes, All.Today);
  Run.Build = [&] { return Call.build(Recipes, Asked, &Failed); };
  Run.WithTodaysSnippet = All.Against.WithTodaysSnippet;
  Run.RecipesAt = [&](StringRef Hash) { return All.at(Hash); };
  Run.Results.Contexts = {describeRun(All.Today, *Run.Where)};
  if (Latest && Against.empty())
    Run.Previous = *Latest;
  double GivenNs = Run.ExtraNs = Call.ExtraShare * Call.ExtraNs;
  if (Error E = runStages(Run))
    return E;
  Call.ExtraNs -= GivenNs - Run.ExtraNs;
  if (Latest)
    *Latest = Run.Built;
  return std::move(Run.Results);
}

/// A variant that does not compile leaves the others to be measured, but for a
/// script that only wants the status.
Expected<RunResults> measureSnippet(const Snippet &S, Invocation &Call,
                                    Programs *Latest) {
  Expected<Versions> All =
      Versions::open(S, Call.CommandLine, Call.builder(S.Asked.Building).Store);
  if (!All)
    return All.takeError();
  Request Asked = S.Asked;
  std::vector<std::string> &Labels = Asked.Comparing.Variants, Dropped;
  for (;;) {
    std::optional<std::string> Failed;
    Expected<RunResults> Results =
        measureVersions(Asked, *All, Call, Latest, Failed);
    if (Results)
      for (const std::string &Label : Dropped) {
        Results->Unmeasured.push_back(
            displayName(S.Sources.front().Path, Label));
        Results->note({msg::Unmeasured, Results->Unmeasured.back()});
      }
    if (Results || !Failed || Labels.size() < 2 || Asked.Comparing.Bisect ||
        Asked.Writing.Statuses != StatusScheme::Plain ||
        Call.Around.Interrupted())
      return Results;
    printError(Results.takeError());
    erase(Labels, Dropped.emplace_back(*Failed));
    for (auto *Recipes :
         {&All->Today, &All->Against.Whole, &All->Against.WithTodaysSnippet})
      erase_if(*Recipes,
               [&](const Recipe &R) { return R.variant() == *Failed; });
    erase_if(Asked.Comparing.Gates, [&](const Gate &G) {
      return StringRef(G.Text).contains("[" + *Failed + "]");
    });
    Asked.Comparing.MayBeEmpty = true;
  }
}

Expected<int> conclude(RunResults Results, const Request &Asked,
                       Invocation &Call) {
  Call.Display.clear();
  if (Call.Around.Interrupted()) {
    Results.Interrupted = true;
    Results.note(msg::Interrupted);
    if (!Results.NotReached.empty())
      Results.note({msg::NeverReached, listNames(Results.NotReached)});
  }
  if (Error E = writeOutputs(Results, Asked, Call))
    return E;
  if (Asked.Writing.TimeReport)
    Call.Display.printTimes();
  return exitStatusOf(Results, Asked.Writing);
}

Expected<int> measureCommand(const Snippet &S, Invocation &Call) {
  if (Error E = checkOutputs(S.Asked, Call))
    return E;
  Expected<RunResults> Results = measureSnippet(S, Call);
  if (!Results)
    return Results.takeError();
  return conclude(std::move(*Results), S.Asked, Call);
}

} // namespace jitbench
