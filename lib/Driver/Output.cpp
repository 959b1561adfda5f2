#include "Output.h"
#include "Console.h"
#include "jitbench/Driver/Driver.h"
#include "jitbench/Options/Snippet.h"
#include "jitbench/Report/Report.h"
#include "jitbench/Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include <unistd.h>

using namespace llvm;

namespace jitbench {

static Error checkOutput(const std::string &Path, const Request &Asked) {
  std::vector<std::string> Inputs = Asked.Inputs;
  if (!isResultsFile(Asked.Comparing.Against))
    Inputs.push_back(Asked.Comparing.Against);
  for (const std::string &Input : Inputs)
    if (sys::fs::equivalent(Input, Path) && !sys::fs::is_directory(Path))
      return createStringError("it is an input");
  return checkWritable(Path);
}

Error checkOutputs(const Request &Asked) {
  for (const Output &File : Asked.Writing.Files)
    if (Error E = checkOutput(File.Path, Asked))
      return createStringError("cannot write '" + File.Path +
                               "': " + toString(std::move(E)));
  return Error::success();
}

Error writeOutputs(const RunResults &Results, const OutputOptions &Asked) {
  // Files go first: a reader that closes the pipe early ends this process.
  Error Problems = Error::success();
  for (const Output &File : Asked.Files)
    Problems = joinErrors(std::move(Problems),
                          writeFile(File.Path, [&](raw_ostream &Out) {
                            writeReport(File.Kind, Results, Asked.Shown, Out);
                          }));
  outs().enable_colors(wantsColor(STDOUT_FILENO));
  writeReport(Asked.Printed, Results, Asked.Shown, outs());
  if (Asked.Printed != Format::Table)
    writeProblems(Results, errs());
  return joinErrors(std::move(Problems),
                    flushStream(outs(), "standard output"));
}

int exitStatusOf(const RunResults &Results) {
  auto AnyGate = [&](GateOutcome Outcome) {
    return any_of(Results.Gates,
                  [&](const GateResult &G) { return G.Outcome == Outcome; });
  };
  if (!Results.Unmeasured.empty())
    return BadInput;
  if (any_of(Results.Benchmarks,
             [](const BenchmarkResult &B) { return B.Error.has_value(); }))
    return BenchmarkFailed;
  return AnyGate(GateOutcome::Failed)      ? GateFailed
         : AnyGate(GateOutcome::Undecided) ? GateUndecided
                                           : Measured;
}

} // namespace jitbench
