#include "Recorder.h"
#include "jitbench/Report/Wording/Messages.h"
#include <csignal>

using namespace llvm;

namespace jitbench {

using values::Mode;

static Job jobFor(Mode Purpose, ArrayRef<ExploredCall> Calls, double LimitNs) {
  Job Work{.Substituted = protocol::Substitution::Recording,
           .Values = {.Purpose = Purpose,
                      .LimitUs = static_cast<uint64_t>(LimitNs / 1e3)},
           .KeepsOutput = true,
           .Quiet = true};
  for (const ExploredCall &Each : Calls.take_front(LimitNs ? SIZE_MAX : 0)) {
    Work.Explored.push_back(Each.Number);
    append_range(Work.Variations, Each.Variations);
  }
  return Work;
}

static Message findUnseen(const Reported &Last, size_t OutputBytes,
                          const Benchmark &S) {
  if (Last.Tried.BytesWritten > OutputBytes + Last.ErrorBytes)
    return msg::WritesFile;
  if (Last.Tried.WroteLibrary)
    return msg::WritesLibrary;
  if (Last.Tried.LostBlocks || S.From->Linked.HasOwnAllocator)
    return msg::HeapUnknown;
  return {};
}

Recording Recorder::record(ArrayRef<ExploredCall> Calls, bool Rerun) const {
  constexpr unsigned Shift = 1040;
  Job Work = jobFor(LimitNs ? Mode::Explore : Mode::Record, Calls, LimitNs);
  Work.Where.StackShift = Work.Where.HeapShift = Rerun * Shift;
  Work.Where.Scatter = Rerun;
  Work.Values.Perturb = Rerun;
  Work.Variables = Variables;
  std::unique_ptr<Process> Running = Where.start(Side, Work);
  if (Running->run({{Batch{Loop::Single, Calls.size()}}}))
    Running->finish();
  Recording Found = parseRecording(Running->read(Process::Report), Side.Found,
                                   Variables, Calls.size());
  Reported Last = Running->reported();
  Found.Output = Running->read(Process::Output);
  Found.Unseen = findUnseen(Last, Found.Output.size(), Side);
  if (Found.Ended) {
    Found.Ended->Cause = StringRef(Running->error()).split('\n').first;
    Found.Ended->InCall = Last.Tried.InCall && !Where.Watcher.Interrupted();
    Found.Ended->TimedOut =
        is_contained({SIGALRM, SIGXCPU, SIGKILL}, Last.Signal);
  }
  return Found;
}

std::vector<values::Undefined>
Recorder::screen(ArrayRef<ExploredCall> Calls,
                 const BuiltProgram &Checked) const {
  // Such code is not optimized.
  constexpr double Slowdown = 4;
  constexpr unsigned MaxProcesses = 16;
  Benchmark S = Side;
  S.From = &Checked;
  S.Object = S.Source;
  std::vector<values::Undefined> Found;
  for (unsigned I = 0; I < MaxProcesses && Found.size() < Calls.size(); ++I) {
    ArrayRef<ExploredCall> Left = Calls.drop_front(Found.size());
    std::unique_ptr<Process> Running =
        Where.start(S, jobFor(Mode::Screen, Left, Slowdown * LimitNs));
    bool Ended = Running->run({{Batch{Loop::Single, Left.size()}}}).has_value();
    for (char Each : Running->read(Process::Report))
      Found.push_back(static_cast<values::Undefined>(Each));
    // A crash by itself says nothing of what is defined.
    if (!Ended)
      Found.push_back(values::Undefined::Nothing);
    I += Running->reported().Signal == SIGALRM ? MaxProcesses / 4 : 0;
  }
  Found.resize(Calls.size());
  return Found;
}

} // namespace jitbench
