// Measures one snippet.

#include "Commands.h"
#include "ExitStatus.h"
#include "Output.h"
#include "jitbench/Engine/Experiment.h"
#include "jitbench/Engine/RunContext.h"
#include "jitbench/Report/Report.h"
#include "jitbench/Support/Names.h"

using namespace llvm;

namespace jitbench {

Expected<RunResults> measureSnippet(const Snippet &S, Invocation &Call,
                                    Programs *Latest) {
  const std::string &Against = S.Asked.Comparing.Against;
  Builder Tools = Call.builder(S.Asked.Building);
  std::vector<Recipe> Own, Recipes;
  std::optional<RunResults> Saved;
  if (Error E = recipesFor(S).moveInto(Own))
    return E;
  auto RecipesAt = [&](StringRef Version) {
    return recipesForOtherVersion(S, Call.CommandLine, Version, Own.front(),
                                  Tools.Store);
  };
  if (Error E = isResultsFile(Against) ? loadResults(Against).moveInto(Saved)
                                       : RecipesAt(Against).moveInto(Recipes))
    return E;
  Context Run = describeRun(S.Asked, Own);
  append_range(Recipes, Own);
  Expected<Programs> Built = Call.build(Recipes, S.Asked);
  if (!Built)
    return Built.takeError();
  Run.StandardLibrary = describeLibraries(*Built);
  Expected<std::vector<std::string>> Notes = checkSharedFiles(
      *Built, Tools.Prefix,
      S.Asked.Comparing.FailIfSlower || !S.Asked.Comparing.Gates.empty());
  if (!Notes)
    return Notes.takeError();
  if (Own.front().Within && !optimizes(Own.front().flags(0)))
    Notes->push_back("warning: the project builds " +
                     Own.front().Sources.front().Path +
                     " unoptimized; use a release build's folder, or add -O2");

  Programs All = *Built;
  if (Latest && Against.empty())
    addPrevious(All, *Latest);
  Expected<RunResults> Results = runExperiment(
      All, S.Asked, Run, Saved, Tools, Call.progress(),
      [&](StringRef Hash) { return RecipesAt("git:" + Hash.str()); });
  if (Results)
    Results->Notes.insert(Results->Notes.begin(), Notes->begin(), Notes->end());
  if (Results && Latest)
    *Latest = *Built;
  return Results;
}

Expected<int> conclude(RunResults Results, const OutputOptions &Asked,
                       Invocation &Call) {
  Call.Display.clear();
  if (Call.Around.Interrupted()) {
    Results.Interrupted = true;
    Results.Notes.emplace_back(InterruptedNote);
    if (!Results.NotReached.empty())
      Results.Notes.push_back("never reached: " +
                              listNames(Results.NotReached));
  }
  if (Error E = writeOutputs(Results, Asked))
    return E;
  if (Asked.TimeReport)
    Call.Display.printTimes();
  return exitStatusOf(Results, Asked);
}

Expected<int> measureCommand(const Snippet &S, Invocation &Call) {
  if (Error E = checkOutputs(S.Asked))
    return E;
  Expected<RunResults> Results = measureSnippet(S, Call);
  if (!Results)
    return Results.takeError();
  return conclude(std::move(*Results), S.Asked.Writing, Call);
}

} // namespace jitbench
