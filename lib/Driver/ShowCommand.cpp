// Shows saved results.

#include "Commands.h"
#include "jitbench/Judge/Judge.h"
#include "jitbench/Report/Report.h"

using namespace llvm;

namespace jitbench {

Expected<int> showCommand(const Request &Asked, Invocation &Call) {
  if (!all_of(Asked.Inputs, isResultsFile))
    return createStringError("saved results and sources cannot be mixed; to "
                             "compare them, use --against");
  const ComparisonOptions &Compare = Asked.Comparing;
  if (!Asked.Building.Variants.empty() || Compare.Bisect ||
      (!Compare.Against.empty() && !isResultsFile(Compare.Against)))
    return createStringError(
        "saved results can be compared with saved results only; "
        "variants, revisions and --bisect need a source to measure");
  if (Error E = Asked.Action == Command::List ? Error::success()
                                              : checkOutputs(Asked, Call))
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
  std::optional<RunResults> Saved;
  if (Error E = Compare.Against.empty()
                    ? Error::success()
                    : loadResults(Compare.Against).moveInto(Saved))
    return E;
  if (Compare.compares() || Compare.FailIfSlower || !Compare.Gates.empty() ||
      !Asked.Choosing.Filter.empty())
    if (Error E = reassess(All, Asked, Saved).moveInto(All))
      return E;
  if (Asked.Action != Command::List)
    return conclude(std::move(All), Asked, Call);
  for (const BenchmarkResult &B : All.Benchmarks)
    outs() << All.uniqueName(B.Name, B.Variant, B.RunId) << '\n';
  return Measured;
}

} // namespace jitbench
