#include "Delivery.h"
#include "Console.h"
#include "Snippet.h"
#include "jitbench/Driver/Driver.h"
#include "llvm/Support/FileSystem.h"
#include <unistd.h>

using namespace llvm;

namespace jitbench {

/// A device or a pipe has to be written in place.
static bool isSpecial(const std::string &Path) {
  bool Other = false;
  return !sys::fs::is_other(Path, Other) && Other;
}

/// Replacing a link would leave the file behind it stale.
static std::string followLinks(const std::string &Path) {
  SmallString<128> Real;
  return sys::fs::real_path(Path, Real) ? Path : Real.str().str();
}

static Error checkOutput(const std::string &Path, const Options &Asked) {
  if (sys::fs::is_directory(Path))
    return createStringError("it is a folder");
  for (const std::string &Input : Asked.Inputs)
    if (sys::fs::equivalent(Input, Path))
      return createStringError("it is an input");
  if (!isResultsFile(Asked.Against) && sys::fs::equivalent(Asked.Against, Path))
    return createStringError("it is an input");
  if (sys::fs::exists(Path) && !sys::fs::can_write(Path))
    return createStringError("it is read-only");
  if (isSpecial(Path))
    return Error::success();
  Expected<sys::fs::TempFile> Trial =
      sys::fs::TempFile::create(followLinks(Path) + ".%%%%%%");
  return Trial ? Trial->discard() : Trial.takeError();
}

Error checkOutputs(const Options &Asked) {
  for (const Output &File : Asked.Files)
    if (Error E = checkOutput(File.Path, Asked))
      return createStringError("cannot write '" + File.Path +
                               "': " + toString(std::move(E)));
  return Error::success();
}

static Error finish(raw_fd_ostream &Out, StringRef Name) {
  Out.flush();
  std::error_code Problem = Out.error();
  Out.clear_error();
  return Problem ? createFileError(Name, Problem) : Error::success();
}

static Error save(const RunResults &Results, const Output &File,
                  const View &Shown) {
  if (isSpecial(File.Path)) {
    std::error_code Problem;
    raw_fd_ostream Out(File.Path, Problem);
    if (Problem)
      return createFileError(File.Path, Problem);
    writeReport(File.Kind, Results, Shown, Out);
    return finish(Out, File.Path);
  }
  Expected<sys::fs::TempFile> Draft =
      sys::fs::TempFile::create(followLinks(File.Path) + ".%%%%%%");
  if (!Draft)
    return createFileError(File.Path, Draft.takeError());
  raw_fd_ostream Out(Draft->FD, /*shouldClose=*/false);
  writeReport(File.Kind, Results, Shown, Out);
  if (Error E = finish(Out, File.Path))
    return joinErrors(std::move(E), Draft->discard());
  return Draft->keep(followLinks(File.Path));
}

Error deliver(const RunResults &Results, const Options &Asked) {
  // Files go first: a reader that closes the pipe early ends this process.
  Error Problems = Error::success();
  for (const Output &File : Asked.Files)
    Problems =
        joinErrors(std::move(Problems), save(Results, File, Asked.Shown));
  outs().enable_colors(wantsColor(STDOUT_FILENO));
  writeReport(Asked.Printed, Results, Asked.Shown, outs());
  if (Asked.Printed != Format::Table)
    writeProblems(Results, errs());
  return joinErrors(std::move(Problems), finish(outs(), "standard output"));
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
