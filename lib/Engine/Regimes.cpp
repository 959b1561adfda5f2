// What --bytes, --items, --cold, --threads and --percentiles add to a time.

#include "Steps.h"
#include "jitbench/Insight/Insight.h"
#include "jitbench/Measure/Sampler.h"
#include "jitbench/Measure/SingleCalls.h"
#include "jitbench/Run/InProgram.h"

using namespace llvm;

namespace jitbench {

Error addWork(RunState &Run) {
  for (Case &C : Run.Cases)
    if (C.Of->Found.Unsuitable.empty())
      if (Error E = findWork(*C.Of, *Run.Where).moveInto(C.Of->Work))
        return E;
  return Error::success();
}

void addHotTimes(RunState &Run) {
  forEachMeasured(Run, [&](Case &Cold) {
    Case Hot = caseFor(*Cold.Of);
    Hot.Of->Cold = false;
    timeEach(Hot, {}, *Run.Cpu);
    if (Hot.measured())
      Cold.Result.HotNs = Hot.Result.TimeNs;
  });
  Run.Results.note(msg::WhatIsCold);
}

void checkThreads(RunState &Run) {
  auto [Cpus, Cores] = Run.Where->usable();
  for (Case &C : Run.Cases)
    if (C.measured() && C.Of->Threads > Cores)
      C.Result.Warnings.push_back(warning(
          {C.Of->Threads > Cpus ? msg::TakesTurns : msg::SharesCores, Cores}));
  if (Run.Asked.Insight.Profile || !Run.Asked.Insight.Events.empty())
    Run.Results.note(msg::OneThreadCounted);
}

static void addPercentilesInProgram(Case &C, const Settings &Experiment,
                                    Host &Where) {
  constexpr double MostCalls = 200'000, MostRuns = 5, LeastRuns = 2;
  const Benchmark &S = *C.Of;
  const ProgramPlan &Plan = S.Calls.Within;
  if (Plan.How == ProgramPlan::Whole || !S.From->isByBuiltinCompiler())
    return C.Result.Warnings.push_back(warning(msg::NoProbes));
  CallLog Log;
  size_t Calls = SIZE_MAX;
  while (Log.Processes.size() <
         std::clamp(Experiment.TimeLimitNs.value_or(0) / Plan.RunNs, LeastRuns,
                    MostRuns)) {
    FinishedProgram Done =
        runToEnd(S, Where,
                 {.Observe = protocol::Observation::CallTimes,
                  .KeptEvery = static_cast<uint64_t>(
                      std::ceil(Plan.Calls / MostCalls))});
    std::vector<float> Times = Done.Of->callTimes();
    if (!Done.Error.empty() || Times.size() <= probes::EmptyCalls)
      return;
    append_range(Log.Empty, ArrayRef(Times).take_front(probes::EmptyCalls));
    std::vector<TimedCall> &Own = Log.Processes.emplace_back();
    for (float Ns : ArrayRef(Times).drop_front(probes::EmptyCalls))
      Own.push_back({Ns});
    Calls = std::min(Calls, Own.size());
  }
  for (std::vector<TimedCall> &Own : Log.Processes)
    Own.resize(Calls);
  addSingleCalls(Log, /*Repeats=*/false, Experiment.Confidence, C.Result);
}

void addPercentiles(RunState &Run) {
  const Settings &Experiment = Run.Asked.Sampling.Experiment;
  forEachMeasured(Run, [&](Case &C) {
    Benchmark S = *C.Of;
    if (!S.InProgram.empty())
      return addPercentilesInProgram(C, Experiment, *Run.Where);
    if (C.Result.warned(WarningKind::NoWork) ||
        (S.Calls.Renewed.Count > 1 && S.Calls.restores()))
      return;
    S.Singly = true;
    Run.Cpu->Core.ensure(waitingBudgetNs(Experiment, 1) / 4);
    Run.Where->timeSingleCalls(S, *C.Known, Run.Cpu->Core, Run.Cpu->Watcher,
                               C.Result);
  });
}

} // namespace jitbench
