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

static Message quoteEnd(msg::Kind Stream, StringRef Text) {
  constexpr size_t MaxLines = 8, MaxBytes = 1024;
  SmallVector<StringRef> Lines;
  Text.take_back(MaxBytes).split(Lines, '\n');
  return Text.empty()
             ? Message()
             : Message(Stream,
                       join(ArrayRef(Lines).take_back(MaxLines), "\n    "));
}

std::string complaintOf(const Process &Program, int Status,
                        ArrayRef<int> Statuses) {
  static const Regex Complaint(
      "usage|error|fail|cannot|can't|could not|invalid|"
      "missing|unknown|no such",
      Regex::IgnoreCase);
  std::string Errors = Program.read(Process::Errors),
              Output = StringRef(Program.read(Process::Output)).trim().str();
  constexpr size_t ShortOutput = 4096;
  // A result may well be printed as "error 1e-9".
  bool Complains = Complaint.match(Errors) ||
                   (Output.size() < ShortOutput &&
                    (isUsualFailure(Status)
                         ? Complaint.match(Output)
                         : StringRef(Output).contains_insensitive("usage")));
  if (!Status || !(is_contained(Statuses, Status) || Complains ||
                   (isUsualFailure(Status) && !Errors.empty())))
    return "";
  return word({msg::MainFails, Status,
               Errors.empty() ? quoteEnd(msg::OutputEnded, Output)
                              : quoteEnd(msg::ErrorsEnded, Errors)});
}

std::string findFailureOfMain(const Benchmark &S, Host &Where) {
  if (!S.From->Code->defines({S.Object, S.Found.Symbol}))
    return "";
  std::unique_ptr<Process> Program = Where.start(
      S, {.Runs = Job::Program, .KeepsOutput = true, .Quiet = true});
  std::optional<int> Status = Program->finish();
  return Status ? complaintOf(*Program, *Status, S.Found.FailureStatuses)
                : Program->error();
}

} // namespace jitbench
