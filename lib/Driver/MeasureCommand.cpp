// Measures one snippet.

#include "Commands.h"

#include "jitbench/Report/Report.h"

using namespace llvm;

namespace jitbench {

Expected<RunResults> measureSnippet(const Snippet &S, Invocation &Call,
                                    Programs *Latest) {
  const std::string &Against = S.Asked.Comparing.Against;
  RunState Run{.Asked = S.Asked,
               .Tools = Call.builder(S.Asked.Building),
               .Where = Call.host(S.Asked)};
  std::vector<Recipe> Own, Recipes;
  if (Error E = recipesFor(S).moveInto(Own))
    return E;
  auto RecipesAt = [&](StringRef Version) {
    return recipesForOtherVersion(S, Call.CommandLine, Version, Own.front(),
                                  Run.Tools.Store);
  };
  if (Error E = isResultsFile(Against)
                    ? loadResults(Against).moveInto(Run.Saved)
                    : RecipesAt(Against).moveInto(Recipes))
    return E;
  append_range(Recipes, Own);
  Run.Build = [&] { return Call.build(Recipes, S.Asked); };
  Run.RecipesAt = [&](StringRef Hash) {
    return RecipesAt("git:" + Hash.str());
  };
  Run.Results.Contexts = {describeRun(Own, *Run.Where)};
  if (Latest && Against.empty())
    Run.Previous = *Latest;
  if (Error E = runStages(Run))
    return E;
  if (Latest)
    *Latest = Run.Built;
  return std::move(Run.Results);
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
