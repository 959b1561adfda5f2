// The answer of a whole program is its status and its output.

#include "Comparison.h"
#include "jitbench/Run/InProgram.h"

using namespace llvm;

namespace jitbench {

AnswerCheck comparePrograms(const Benchmark &Own, const Benchmark &Baseline,
                            Host &Where) {
  constexpr unsigned Reruns = 2;
  AnswerRules Rules{Baseline.Id.title()};
  if (int Mine = Own.Calls.Within.Status, Theirs = Baseline.Calls.Within.Status;
      Mine != Theirs)
    return {Agreement::Different,
            {msg::EndsWith, Mine, Rules.Baseline, Theirs}};
  Evidence Found;
  auto Record = [&](const Benchmark &S) {
    FinishedProgram Run =
        runToEnd(S, Where, {.KeepsOutput = true, .Quiet = true});
    Recording Made{.Output = Run.Of->read(Process::Output)};
    if (!Run.Error.empty() || Run.Status != S.Calls.Within.Status)
      Found.leaveOpen(msg::Unconfirmed);
    if (Run.Whole.BytesWritten >
        Made.Output.size() + Run.Of->reported().ErrorBytes)
      Found.leaveOpen(msg::WritesFile);
    return Made;
  };
  Recording Mine = Record(Own), Theirs = Record(Baseline);
  Unstable OwnVaries, BaseVaries;
  // A time that a program prints may come out the same twice.
  for (unsigned Run = 0; Run < Reruns && Mine.Output != Theirs.Output; ++Run) {
    OwnVaries.add(Mine, Record(Own));
    BaseVaries.add(Theirs, Record(Baseline));
  }
  Sides Both{Mine, Theirs, OwnVaries, BaseVaries, Rules, Found};
  compareOutput(Both);
  return conclude(Both.Found);
}

} // namespace jitbench
