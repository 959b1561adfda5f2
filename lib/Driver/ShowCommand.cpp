// Shows saved results.

#include "Commands.h"
#include "Output.h"
#include "jitbench/Report/Report.h"

using namespace llvm;

namespace jitbench {

Expected<int> showCommand(const Request &Asked, Invocation &Call) {
  if (!all_of(Asked.Inputs, isResultsFile))
    return createStringError("saved results and sources cannot be mixed; to "
                             "compare them, use --against");
  if (Asked.Comparing.FailIfSlower || !Asked.Comparing.Gates.empty() ||
      !Asked.Comparing.Against.empty() || !Asked.Comparing.Baseline.empty() ||
      !Asked.Building.Variants.empty() || !Asked.Choosing.Filter.empty())
    return createStringError("saved results are shown as they are; filters, "
                             "comparisons and gates need a source to measure");
  if (Error E = checkOutputs(Asked))
    return E;
  RunResults All;
  for (const std::string &Path : Asked.Inputs) {
    Expected<RunResults> One = loadResults(Path);
    if (!One)
      return One.takeError();
    for (const Context &Run : One->Contexts)
      if (any_of(All.Contexts, [&](const Context &Known) {
            return Known.RunId == Run.RunId;
          }))
        return createStringError("'" + Path + "' repeats the run " + Run.RunId +
                                 " of an earlier file");
    All.merge(std::move(*One));
  }
  if (Asked.Action != Command::List)
    return conclude(std::move(All), Asked.Writing, Call);
  for (const BenchmarkResult &B : All.Benchmarks)
    outs() << All.uniqueName(B.Name, B.Variant, B.RunId) << '\n';
  return Measured;
}

} // namespace jitbench
