// What --bytes, --items, --cold, --threads and --percentiles add to a time.

#include "Steps.h"
#include "jitbench/Insight/Insight.h"
#include "jitbench/Measure/Sampler.h"
#include "jitbench/Measure/SingleCalls.h"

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

void addPercentiles(RunState &Run) {
  const Settings &Experiment = Run.Asked.Sampling.Experiment;
  forEachMeasured(Run, [&](Case &C) {
    Benchmark S = *C.Of;
    if (C.Result.warned(WarningKind::NoWork) ||
        (S.Calls.Renewed.Count > 1 && S.Calls.restores()))
      return;
    S.Singly = true;
    Run.Cpu->Core.ensure(waitingBudgetNs(Experiment, 1) / 4);
    timeSingleCalls(Run.Where->startable(S), *C.Known, Experiment,
                    !S.From->ReadsOutside && S.Threads < 2, Run.Cpu->Core,
                    Run.Cpu->Watcher, C.Result);
  });
}

} // namespace jitbench
