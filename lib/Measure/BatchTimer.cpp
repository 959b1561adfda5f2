#include "jitbench/Measure/BatchTimer.h"
#include "jitbench/Stats/Summary.h"
#include <algorithm>
#include <cmath>

namespace jitbench {

constexpr Batch TimerBatch{Loop::Timer, 32, /*Accounted=*/false};
constexpr Batch ClockBatch{Loop::Clock, 80, /*Accounted=*/false};
constexpr Batch EmptyBatch{Loop::Empty, 2000, /*Accounted=*/false};
/// Above this the loop around one copy costs about 1% at most, and further
/// copies only crowd the instruction cache and the branch predictor.
constexpr double MaxCyclesForCopies = 100;
/// Making inputs may stretch a batch's wall time this many times.
constexpr double MaxStretch = 40;
/// A longer call refills the caches in a negligible part of its time.
constexpr double MaxLeadInNs = 5e6;
constexpr double MaxCalls = 1e15;

static uint64_t wholePeriods(uint64_t Calls, uint64_t Period) {
  return (Calls + Period - 1) / Period * Period;
}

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
  Calls = wholePeriods(std::clamp(std::ceil(Wanted), 1.0, MaxCalls), Period);
}

std::optional<std::vector<Timing>> BatchTimer::run(std::vector<Batch> Batches) {
  for (Batch &Each : Batches) {
    Each.CodeCopies = Current.CodeCopies;
    if (Each.Kind < Loop::Empty)
      CallsMade += Each.Iterations * callsPerIteration(Each.Kind);
  }
  auto Timings = Source.run(Batches);
  if (Timings)
    for (const Timing &T : *Timings) {
      SpentNs += T.WallNs;
      MetDenormals |= T.MetDenormals;
    }
  return Timings;
}

bool BatchTimer::callFirst() {
  uint64_t Calls = Current.Fixed ? Current.Calls : 1;
  auto Timings = Source.run({{Batch{Loop::Single, Calls}}});
  if (!Timings)
    return false;
  FirstCallNs = Timings->front().Ns;
  if (Current.Fixed)
    Current.CallWallNs = Timings->front().WallNs / Calls;
  return true;
}

bool BatchTimer::useCodeCopies(uint32_t Copies) {
  Current.CodeCopies = Copies;
  return !Copies || run({{Loop::Single, Copies * Current.CallsPerCopy,
                          /*Accounted=*/false}});
}

bool BatchTimer::adopt(const Plan &Known) {
  Current = Known;
  return callFirst() && useCodeCopies(Known.CodeCopies);
}

static double netNs(const Timing &T, double TimerNs) {
  return T.Ns - T.Sections * TimerNs;
}

/// An interrupt can only lengthen a chain, so the shorter one is right.
static double cycleNs(const Timing &A, const Timing &B, double TimerNs) {
  return std::min(netNs(A, TimerNs) / A.Cycles, netNs(B, TimerNs) / B.Cycles);
}

bool BatchTimer::calibrate(const Settings &S, uint64_t Period,
                           uint64_t CallsPerCopy) {
  Current.Period = Period;
  Current.CallsPerCopy = CallsPerCopy;
  Current.Method = S.Method;
  Current.Fixed = S.FixedCalls.has_value();
  Current.Calls = S.FixedCalls.value_or(1);
  if (!callFirst())
    return false;
  auto Costs = run({ClockBatch, ClockBatch, TimerBatch, TimerBatch, TimerBatch,
                    TimerBatch, TimerBatch});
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
  for (uint64_t Calls = Period;;) {
    auto Timings = run({{Loop::Single, Calls}});
    if (!Timings)
      return false;
    Timing T = Timings->front();
    if (T.Ns < S.BatchNs && T.WallNs < S.BatchNs * MaxStretch / Growth &&
        Calls < MaxCalls) {
      double Wanted = 1.1 * S.BatchNs / std::max(T.Ns, 1.0) * Calls;
      Calls = wholePeriods(
          std::clamp<double>(Wanted, Calls + 1, Calls * Growth), Period);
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
                     Calls >= ManyCopies && Period == 1;
    resize(S.BatchNs, CallNs, T.WallNs / Calls);
    return true;
  }
}

static std::array<double, 2> probesOf(const Timing &Before,
                                      const Timing &After) {
  double CycleNs = cycleNs(Before, After, 0);
  return {Before.ProbeNs / CycleNs, After.ProbeNs / CycleNs};
}

std::optional<std::array<double, 2>> BatchTimer::probe() {
  auto Timings = Source.run({{ClockBatch, ClockBatch}});
  return Timings ? std::optional(probesOf(Timings->front(), Timings->back()))
                 : std::nullopt;
}

/// What the loop adds to \p SingleNs, where a further copy adds \p MarginalNs.
/// That is between nothing and what an empty loop costs. If the copies say
/// otherwise, they have changed what the processor does with memory or
/// branches, and say nothing about the loop.
static std::optional<double> loopOverheadNs(double SingleNs, double MarginalNs,
                                            double EmptyNs) {
  // The empty loop may lie at a better offset than the other.
  constexpr double MaxEmptyLoops = 2.5, MaxExcess = 0.1;
  double SavedNs = SingleNs - MarginalNs;
  if (SavedNs > MaxEmptyLoops * EmptyNs || -SavedNs > MaxExcess * SingleNs)
    return std::nullopt;
  return std::clamp(SavedNs, 0.0, EmptyNs);
}

std::optional<Reading> BatchTimer::read(bool Cold) {
  std::vector<Batch> Batches{EmptyBatch, ClockBatch};
  auto AddTimed = [&](Loop Kind, uint64_t Iterations) {
    // Untimed calls bring back the caches and predictors after a switch.
    constexpr uint64_t LeadInShare = 16;
    uint64_t LeadIn = Iterations / LeadInShare;
    if (Cold && Current.CallWallNs < MaxLeadInNs)
      LeadIn = 1 + 2 * LeadIn;
    if (LeadIn && !Current.Fixed)
      Batches.push_back({Kind, LeadIn, /*Accounted=*/false});
    Batches.push_back({Kind, Iterations, /*Accounted=*/Kind == Loop::Single});
    return Batches.size() - 1;
  };
  // Copies that keep disagreeing would only disturb the predictors.
  constexpr unsigned MaxDisagreements = 3, CopiesShare = 4;
  bool Copies =
      Current.Copies && !Current.CodeCopies && Disagreements < MaxDisagreements;
  uint64_t Passes = 1 + Current.Calls / CopiesShare / ManyCopies;
  size_t FewAt = Copies ? AddTimed(Loop::Few, Passes) : 0;
  size_t ManyAt = Copies ? AddTimed(Loop::Many, Passes) : 0;
  size_t SingleAt = AddTimed(Loop::Single, Current.Calls);
  // Where the timer is a real part of the time, its cost must be of that
  // moment.
  if (ManySections)
    Batches.push_back(TimerBatch);
  Batches.push_back(ClockBatch);
  auto Timings = run(Batches);
  if (!Timings)
    return std::nullopt;

  constexpr double MinCpuShare = 0.97, MostlyAsleep = 0.5, MaxTimerShare = 0.01;
  const Timing &Timed = (*Timings)[SingleAt];
  double Calls = Current.Calls, TimerNs = Current.TimerNs;
  if (ManySections)
    TimerNs = (*Timings)[SingleAt + 1].Ns / (*Timings)[SingleAt + 1].Sections;
  ManySections =
      Timed.Sections > 1 && Timed.Sections * TimerNs > MaxTimerShare * Timed.Ns;
  Reading R;
  R.RawNs = Timed.Ns / Calls;
  R.TimerNs = Timed.Sections * TimerNs / Calls;
  R.EmptyNs =
      std::max(netNs(Timings->front(), TimerNs), 0.0) / EmptyBatch.Iterations;
  R.CycleNs = cycleNs((*Timings)[1], Timings->back(), TimerNs);
  R.CallWallNs = Timed.WallNs / Calls;
  R.Preempted = Timed.Preempted;
  R.LostTime = Timed.Preempted && Timed.CpuNs < MinCpuShare * Timed.WallNs;
  // A call that sleeps does not feel what else its core does.
  if (!Timed.Slept || Timed.CpuNs > MostlyAsleep * Timed.WallNs)
    R.Probes = probesOf((*Timings)[1], Timings->back());
  // Reading the CPU clock is a system call, too slow to bracket each section.
  if (Timed.TimedCpuNs >= 0 && Timed.Ns > 0)
    R.CpuShare = Timed.TimedCpuNs / Timed.Ns;
  else if (Timed.Sections == 1 && Timed.WallNs > 0)
    R.CpuShare = std::min(Timed.CpuNs / Timed.WallNs, 1.0);

  R.TimeNs = R.RawNs;
  if (Current.Method != Compensation::None)
    R.TimeNs -= R.TimerNs;
  if (Current.Method == Compensation::Subtract)
    R.TimeNs -= R.EmptyNs;
  if (Copies) {
    double FewNs = netNs((*Timings)[FewAt], TimerNs) / Passes,
           ManyNs = netNs((*Timings)[ManyAt], TimerNs) / Passes;
    // The difference doubles a disturbance of either loop, and the longer one
    // alone is wrong by no more than its own overhead.
    double MarginalNs =
        std::clamp((ManyNs - FewNs) / (ManyCopies - FewCopies),
                   (ManyNs - R.EmptyNs) / ManyCopies, ManyNs / ManyCopies);
    std::optional<double> LoopNs =
        loopOverheadNs(R.TimeNs, MarginalNs, R.EmptyNs);
    R.TimeNs -= LoopNs.value_or(0);
    Disagreements = LoopNs ? 0 : Disagreements + 1;
  }
  R.TimeNs = std::max(R.TimeNs, 0.0);
  return R;
}

} // namespace jitbench
