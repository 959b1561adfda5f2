// Measures one snippet.

#include "Commands.h"
#include "Output.h"
#include "jitbench/Engine/Experiment.h"
#include "jitbench/Engine/RunContext.h"
#include "jitbench/Report/Report.h"

using namespace llvm;

namespace jitbench {

Expected<RunResults> measureSnippet(const Snippet &S, Invocation &Call,
                                    Programs *Latest) {
  const std::string &Against = S.Asked.Comparing.Against;
  std::vector<Recipe> Own, Recipes;
  std::optional<RunResults> Saved;
  if (Error E = recipesFor(S).moveInto(Own))
    return E;
  if (Error E =
          isResultsFile(Against)
              ? loadResults(Against).moveInto(Saved)
              : recipesForOtherVersion(S, Call.CommandLine).moveInto(Recipes))
    return E;
  Context Run = describeRun(S.Asked.Inputs, Own, S.Asked.Sampling.Experiment);
  append_range(Recipes, Own);
  Expected<Programs> Built = Call.build(Recipes, S.Asked);
  if (!Built)
    return Built.takeError();

  Programs All = *Built;
  if (Latest && Against.empty())
    addPrevious(All, *Latest);
  Expected<RunResults> Results =
      runExperiment(All, S.Asked, Run, Saved, Call.builder(S.Asked.Building),
                    Call.progress());
  if (Results && Latest)
    *Latest = *Built;
  return Results;
}

Expected<int> conclude(RunResults Results, const OutputOptions &Asked,
                       Invocation &Call) {
  Call.Display.clear();
  bool Interrupted = Call.Around.Interrupted();
  if (Interrupted)
    Results.Notes.emplace_back("interrupted: this is what was finished");
  if (Error E = writeOutputs(Results, Asked))
    return E;
  if (Asked.TimeReport)
    Call.Display.printTimes();
  return Interrupted ? WasInterrupted : exitStatusOf(Results);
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
