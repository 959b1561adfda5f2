// Tells a main that reports failure from one that returns its checksum.

#include "Surveyed.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include <sysexits.h>

using namespace llvm;

namespace jitbench {

static bool isUsualFailure(int Status) {
  return Status == 1 || Status == 2 || Status == UINT8_MAX ||
         (Status >= EX__BASE && Status <= EX__MAX);
}

static std::string quoteEnd(StringRef Stream, StringRef Text) {
  constexpr size_t MaxLines = 8, MaxBytes = 1024;
  SmallVector<StringRef> Lines;
  Text.take_back(MaxBytes).split(Lines, '\n');
  return Text.empty() ? ""
                      : "\n  its standard " + Stream.str() + " ended:\n    " +
                            join(ArrayRef(Lines).take_back(MaxLines), "\n    ");
}

std::string findFailureOfMain(const Benchmark &S, Launcher &Launch) {
  static const Regex Complaint(
      "usage|error|fail|cannot|can't|could not|invalid|"
      "missing|unknown|no such",
      Regex::IgnoreCase);
  auto Parent = expectedToOptional(Launch.executorFor(*S.From));
  if (!Parent)
    return "";
  MemoryFile File;
  WorkerOptions Options = Launch.optionsFor(S, **Parent);
  Options.Harness = {.Main = (*Parent)->find(S.Object, S.Found.Symbol)};
  Options.Output = File.path();
  Options.Quiet = true;
  if (!Options.Harness.Main)
    return "";
  Worker Process(*Parent, Options);
  std::optional<int> Status = Process.finish();
  if (!Status)
    return Process.error();
  std::string Errors = Process.errorOutput(),
              Output = StringRef(File.read()).trim().str();
  constexpr size_t ShortOutput = 4096;
  // A result may well be printed as "error 1e-9".
  bool Complains = Complaint.match(Errors) ||
                   (Output.size() < ShortOutput &&
                    (isUsualFailure(*Status)
                         ? Complaint.match(Output)
                         : StringRef(Output).contains_insensitive("usage")));
  if (!*Status || !(is_contained(S.Found.FailureStatuses, *Status) ||
                    Complains || (isUsualFailure(*Status) && !Errors.empty())))
    return "";
  return "reported failure, with status " + std::to_string(*Status) +
         (Errors.empty() ? quoteEnd("output", Output)
                         : quoteEnd("error", Errors)) +
         "\n  --program-args and --program-input give it arguments and input";
}

} // namespace jitbench
