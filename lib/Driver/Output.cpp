// Results to standard output and to files, none of which may cost the user one.

#include "Commands.h"
#include "jitbench/Options/Snippet.h"
#include "jitbench/Report/Report.h"
#include "jitbench/Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include <csignal>
#include <unistd.h>

using namespace llvm;

namespace jitbench {

/// Or nothing at all.
static bool holdsResults(const std::string &Path) {
  if (!sys::fs::is_regular_file(Path))
    return !sys::fs::exists(Path);
  auto File = MemoryBuffer::getFile(Path);
  return Path.ends_with(".folded") ||
         (File && looksLikeReport((*File)->getBuffer()));
}

static bool isAmong(const std::string &Path, ArrayRef<std::string> Files) {
  return sys::fs::is_regular_file(Path) && any_of(Files, [&](StringRef Each) {
           return sys::fs::equivalent(Each, Path);
         });
}

static Error checkOutput(const Output &File, const Request &Asked,
                         const Invocation &Call) {
  std::vector<std::string> Inputs = Asked.Inputs;
  if (!isResultsFile(Asked.Comparing.Against))
    Inputs.push_back(Asked.Comparing.Against);
  Inputs.push_back(Asked.Running.Input);
  append_range(Inputs, Asked.Running.Arguments);
  if (isAmong(File.Path, Inputs) || isAmong(File.Path, Call.FilesRead) ||
      (Call.Outputs.wasRead(File.Path) && !holdsResults(File.Path)))
    return createStringError("it is an input");
  if (File.Within &&
      !isWithin(realPath(followLinks(File.Path)), realPath(*File.Within)))
    return createStringError("a file's own -o has to stay within its folder");
  if (File.Within && !holdsResults(File.Path))
    return createStringError("a file's own -o replaces only earlier results");
  return checkWritable(File.Path);
}

static Error about(const Output &File, Error Problem) {
  return Problem ? createStringError("cannot write '" + File.Path +
                                     "': " + toString(std::move(Problem)))
                 : Error::success();
}

Error checkOutputs(const Request &Asked, Invocation &Call) {
  for (const Output &File : Asked.Writing.Files) {
    if (Error E = about(File, checkOutput(File, Asked, Call)))
      return E;
    Call.Outputs.watch(File.Path);
  }
  return Error::success();
}

/// Null if \p File is to be written.
static const char *whyKept(const Output &File, const RunResults &Results,
                           const Request &Asked) {
  if (Results.Interrupted && sys::fs::is_regular_file(File.Path) &&
      Results.Comparisons.empty() &&
      all_of(Results.Benchmarks,
             [](const BenchmarkResult &B) { return B.Error.has_value(); }))
    return "nothing was finished";
  bool Gated = Asked.Comparing.FailIfSlower || !Results.Gates.empty();
  if (Gated && isAmong(File.Path, Asked.Comparing.Against) &&
      exitStatusOf(Results, {}) != Measured)
    return "it is the baseline of a gate that did not hold";
  return nullptr;
}

Error flushStandardOutput() {
  outs().flush();
  // As with any program, a reader that has had enough ends this one quietly.
  if (outs().error() == std::errc::broken_pipe) {
    std::signal(SIGPIPE, SIG_DFL);
    std::raise(SIGPIPE);
  }
  return flushStream(outs(), "standard output");
}

Error writeOutputs(const RunResults &Results, const Request &Asked,
                   const Invocation &Call) {
  const OutputOptions &Writing = Asked.Writing;
  auto Write = [&](Format Kind, raw_ostream &Out) {
    // What has been saved once stays whole.
    if (Kind == Format::Json && !Writing.Shown.Activity &&
        none_of(Asked.Inputs, isResultsFile))
      writeReport(Kind, thinned(Results), Writing.Shown, Out);
    else
      writeReport(Kind, Results, Writing.Shown, Out);
  };
  Error Problems = Error::success();
  for (const Output &File : Writing.Files) {
    if (const char *Reason = whyKept(File, Results, Asked)) {
      errs() << "jitbench: note: " << File.Path << " is left as it was, since "
             << Reason << '\n';
      continue;
    }
    Error Problem = about(File, checkOutput(File, Asked, Call));
    if (!Problem)
      Problem = writeFile(File.Path,
                          [&](raw_ostream &Out) { Write(File.Kind, Out); });
    Problems = joinErrors(std::move(Problems), std::move(Problem));
  }
  outs().enable_colors(wantsColor(STDOUT_FILENO));
  Write(Writing.Printed, outs());
  if (Writing.Printed != Format::Table)
    writeProblems(Results, errs());
  return joinErrors(std::move(Problems), flushStandardOutput());
}

} // namespace jitbench
