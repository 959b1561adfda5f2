#include "jitbench/Measure/BatchTimer.h"
#include "jitbench/Stats/Summary.h"
#include <algorithm>
#include <cmath>

namespace jitbench {

constexpr Batch TimerBatch{Loop::Timer, 32};
constexpr Batch ClockBatch{Loop::Clock, 80};
constexpr Batch EmptyBatch{Loop::Empty, 2000};
/// Above this the loop around one copy costs under 1%, and further copies only
/// crowd the instruction cache and the branch predictor.
constexpr double MaxCyclesForCopies = 200;
/// Making inputs may stretch a batch's wall time this many times.
constexpr double MaxStretch = 40;
/// A longer call refills the caches in a negligible part of its time.
constexpr double MaxLeadInNs = 5e6;
constexpr double MaxCalls = 1e15;

void Plan::resize(double NewBatchNs, double NewCallNs, double NewCallWallNs) {
  if (Fixed)
    return;
  BatchNs = NewBatchNs;
  CallNs = NewCallNs;
  CallWallNs = NewCallWallNs;
  // The slack keeps a batch at its least length when the code speeds up a bit.
  constexpr double Slack = 1.1, ShortestNs = 1e-3;
  double Wanted =
      CallNs >= BatchNs ? 1 : Slack * BatchNs / std::max(CallNs, ShortestNs);
  Wanted =
      std::min(Wanted, MaxStretch * BatchNs / std::max(CallWallNs, ShortestNs));
  unsigned Step = Copies ? ManyCopies : 1;
  Calls = std::clamp(std::ceil(Wanted / Step), 1.0, MaxCalls) * Step;
}

std::optional<std::vector<Timing>>
BatchTimer::run(std::span<const Batch> Batches) {
  auto Timings = Source.run(Batches);
  if (Timings)
    for (const Timing &T : *Timings)
      SpentNs += T.WallNs;
  return Timings;
}

bool BatchTimer::callFirst() {
  return Source.run({{Batch{Loop::Single, Current.Fixed ? Current.Calls : 1}}})
      .has_value();
}

bool BatchTimer::adopt(const Plan &Known) {
  Current = Known;
  return callFirst();
}

static double netNs(const Timing &T, double TimerNs) {
  return T.Ns - T.Sections * TimerNs;
}

/// An interrupt can only lengthen a chain, so the shorter one is right.
static double cycleNs(const Timing &A, const Timing &B, double TimerNs) {
  return std::min(netNs(A, TimerNs) / A.Cycles, netNs(B, TimerNs) / B.Cycles);
}

bool BatchTimer::calibrate(const Settings &S) {
  Current.Method = S.Method;
  Current.Fixed = S.FixedCalls.has_value();
  Current.Calls = S.FixedCalls.value_or(1);
  if (!callFirst())
    return false;
  auto Costs = run({{ClockBatch, ClockBatch, TimerBatch, TimerBatch, TimerBatch,
                     TimerBatch, TimerBatch}});
  if (!Costs)
    return false;
  std::vector<double> TimerCosts;
  for (const Timing &T : std::span(*Costs).subspan(2))
    TimerCosts.push_back(T.Ns / T.Sections);
  Current.TimerNs = median(TimerCosts);
  double CycleNs = cycleNs((*Costs)[0], (*Costs)[1], Current.TimerNs);

  if (Current.Fixed)
    return true;

  // A batch may be long by accident, so one that looks long enough is run
  // twice, unless that would be slow.
  constexpr double MaxRepeatNs = 20e6;
  constexpr uint64_t Growth = 4;
  std::optional<Timing> Previous;
  for (uint64_t Calls = 1;;) {
    auto Timings = run({{Batch{Loop::Single, Calls}}});
    if (!Timings)
      return false;
    Timing T = Timings->front();
    if (T.Ns < S.BatchNs && T.WallNs < S.BatchNs * MaxStretch / Growth &&
        Calls < MaxCalls) {
      double Wanted = 1.1 * S.BatchNs / std::max(T.Ns, 1.0) * Calls;
      Calls = std::clamp<double>(Wanted, Calls + 1, Calls * Growth);
      Previous.reset();
      continue;
    }
    if (!Previous && T.WallNs < MaxRepeatNs) {
      Previous = T;
      continue;
    }
    if (Previous && Previous->Ns < T.Ns)
      T = *Previous;
    double CallNs = T.Ns / Calls;
    Current.Copies = S.Method == Compensation::Marginal && Source.hasCopies() &&
                     CallNs < MaxCyclesForCopies * CycleNs &&
                     Calls >= ManyCopies;
    resize(S.BatchNs, CallNs, T.WallNs / Calls);
    return true;
  }
}

std::optional<Reading> BatchTimer::read(bool Cold) {
  Loop Main = Current.Copies ? Loop::Many : Loop::Single;
  uint64_t Iterations = Current.Calls / callsPerIteration(Main);

  // Untimed calls bring back the caches and predictors after a switch.
  constexpr uint64_t LeadInShare = 16;
  uint64_t LeadIn = Iterations / LeadInShare;
  if (Cold && Current.CallWallNs < MaxLeadInNs)
    LeadIn = 1 + 2 * LeadIn;
  if (Current.Fixed)
    LeadIn = 0;

  std::vector<Batch> Batches{EmptyBatch, ClockBatch};
  auto AddTimed = [&](Loop Kind) {
    if (LeadIn)
      Batches.push_back({Kind, LeadIn});
    Batches.push_back({Kind, Iterations});
    return Batches.size() - 1;
  };
  size_t FewAt = Current.Copies ? AddTimed(Loop::Few) : 0;
  size_t MainAt = AddTimed(Main);
  Batches.push_back(ClockBatch);
  auto Timings = run(Batches);
  if (!Timings)
    return std::nullopt;

  const Timing &Timed = (*Timings)[MainAt];
  double Calls = Current.Calls, TimerNs = Current.TimerNs;
  Reading R;
  R.RawNs = Timed.Ns / Calls;
  R.TimerNs = Timed.Sections * TimerNs / Calls;
  R.EmptyNs =
      std::max(netNs(Timings->front(), TimerNs), 0.0) / EmptyBatch.Iterations;
  R.CycleNs = cycleNs((*Timings)[1], Timings->back(), TimerNs);
  R.CallWallNs = Timed.WallNs / Calls;
  R.Preempted = Timed.Preempted;
  // Reading the CPU clock is a system call, too slow to bracket each section.
  if (Timed.Sections == 1 && Timed.WallNs > 0)
    R.CpuShare = std::min(Timed.CpuNs / Timed.WallNs, 1.0);

  R.TimeNs = R.RawNs;
  if (Current.Method != Compensation::None)
    R.TimeNs -= R.TimerNs;
  if (Current.Method == Compensation::Subtract)
    R.TimeNs -= R.EmptyNs;
  if (Current.Copies) {
    const Timing &Few = (*Timings)[FewAt];
    double MarginalNs = (netNs(Timed, TimerNs) - netNs(Few, TimerNs)) /
                        (Iterations * (ManyCopies - FewCopies));
    // The loop costs between nothing and what an empty one does. A difference
    // that says otherwise comes from an interrupt or from the branch predictor,
    // and would double their effect.
    R.TimeNs =
        std::clamp(MarginalNs, R.TimeNs - R.EmptyNs / ManyCopies, R.TimeNs);
    R.Preempted |= Few.Preempted;
  }
  R.TimeNs = std::max(R.TimeNs, 0.0);
  return R;
}

} // namespace jitbench
