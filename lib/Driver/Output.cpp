// Results to standard output and to files.

#include "Commands.h"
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

/// LNT's comparison ignores a change of less than 0.01, whatever the unit.
static bool isTooSmallForLnt(const RunResults &Results,
                             const OutputOptions &Asked) {
  constexpr double VisibleNs = 100e6;
  return !Asked.Shown.UnitNs && Asked.writes(Format::Lnt) &&
         any_of(Results.Benchmarks, [](const BenchmarkResult &B) {
           return !B.Error && B.TimeNs < VisibleNs;
         });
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
  if (isTooSmallForLnt(Results, Asked))
    errs() << "jitbench: note: LNT ignores changes under 0.01, and these times "
              "are in seconds; "
              "start a new history with --lnt-unit=ns, or keep an old one with "
              "--lnt-unit=s\n";
  if (Asked.Printed != Format::Table)
    writeProblems(Results, errs());
  return joinErrors(std::move(Problems),
                    flushStream(outs(), "standard output"));
}

} // namespace jitbench
