// A session times the whole group in one set of new processes, with one
// layout. A replicate is a session at each offset, and is the independent
// unit from which intervals come.

#include "jitbench/Measure/Paired.h"
#include "Sessions.h"
#include "StoppingRule.h"
#include "Warnings.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Report/Wording/Messages.h"
#include <algorithm>
#include <cmath>

namespace jitbench {

constexpr double DefaultBudgetNs = 5e9;

namespace {
class PairedSampler : public PairedRun {
public:
  PairedSampler(std::vector<Side> Sides, const Settings &S, size_t Comparisons,
                ContentionMonitor &Core, Monitor Watcher)
      : Group(std::move(Sides)), S(S), Comparisons(Comparisons), Core(Core),
        Watcher(std::move(Watcher)), Results(Group.size()),
        Sessions(Group.size()), Logs(Group.size()),
        Filters(Group.size(), ReadingFilter(Core, /*Compared=*/true)) {}
  void run();
  std::vector<SideResult> results() override;
  bool isOpen() const override;
  void extend(double MaxNs) override;

private:
  bool startSession(Session &New, size_t Number);
  bool holdSessions();
  bool fail(const SideProcess &Own);
  Plan planFor(size_t Index) const;
  size_t replicates() const {
    return Sessions[0].size() / SessionsPerReplicate;
  }
  double positionAllowance(size_t Index) const;
  Ratio ratioOf(size_t Index) const;
  bool canNarrow(size_t Index) const;
  bool straddles(size_t Index) const;
  bool decided(size_t Index) const;
  std::optional<Interval> byPosition(size_t Index) const;
  BenchmarkResult timeOf(size_t Index, bool Contended) const;
  void conclude(size_t Index);

  std::vector<Side> Group;
  Settings S;
  size_t Comparisons;
  ContentionMonitor &Core;
  Monitor Watcher;
  std::vector<SideResult> Results;
  /// For each side. Session N is at offset N % Offsets.
  std::vector<std::vector<SessionResult>> Sessions;
  std::vector<SampleLog> Logs;
  std::vector<ReadingFilter> Filters;
  size_t SessionsPerReplicate = Offsets;
  /// The mean so far, with the waiting.
  double SessionNs = 0;
  bool Backwards = false, Settled = false, Failed = false;
};
} // namespace

/// Sides are timed alike, whatever suited each of them alone.
Plan PairedSampler::planFor(size_t Index) const {
  constexpr double CloseFactor = 1.25;
  Plan Own = Group[Index].Known;
  for (const Side &Other : Group) {
    // Both ways of compensating are accurate to 1%, but a ratio needs better.
    if (!Other.Known.Copies &&
        Other.Known.CallWallNs < Own.CallWallNs * CloseFactor)
      Own.Copies = false;
    // The median leaves out interruptions that hit few batches, so they would
    // count only against the side whose batches are longer.
    if (Other.Known.BatchNs > Own.BatchNs)
      Own.resize(Other.Known.BatchNs, Own.CallNs, Own.CallWallNs);
  }
  return Own;
}

bool PairedSampler::fail(const SideProcess &Own) {
  Failed = true;
  if (!Watcher.Interrupted())
    Results[Own.Index].Error = Own.Source->error();
  return false;
}

bool PairedSampler::startSession(Session &New, size_t Number) {
  std::vector<ProcessLayout> Replicate;
  for (size_t N = Number; Number % Offsets == 0 && N < Number + Offsets; ++N)
    Replicate.push_back(layoutFor(N, S.Seed));
  for (size_t I = 0; I < Group.size(); ++I) {
    const Startable &Benchmark = Group[I].Benchmark;
    Benchmark.Prepare(Replicate);
    SideProcess &Own = New.emplace_back(
        I, Benchmark.Start(layoutFor(Number, S.Seed)), Filters[I]);
    if (!beginSide(Own, planFor(I)))
      return fail(Own);
  }
  return true;
}

/// What an offset costs depends on what else uses the core at that moment, so
/// the sessions of a replicate share their rounds, unless they would push each
/// other's data out of the caches.
bool PairedSampler::holdSessions() {
  std::vector<Session> Together;
  size_t Next = Sessions[0].size();
  do {
    if (!startSession(Together.emplace_back(), Next++))
      return false;
  } while (Next % SessionsPerReplicate &&
           std::ranges::none_of(Together.back(), &SideProcess::Large));

  Backwards = !Backwards;
  if (const SideProcess *Last =
          takeTurns(Together, Backwards, Core, Watcher.Interrupted))
    return fail(*Last);
  for (const Session &Processes : Together) {
    std::vector<SessionResult> Found = resultsOf(Processes, S.Reported);
    for (size_t I = 0; I < Group.size(); ++I) {
      // The first look was process 0, and a number gives the offset.
      logReadings(Processes[I], Processes[0], Offsets + Sessions[I].size(),
                  Logs[I]);
      Sessions[I].push_back(Found[I]);
    }
  }
  return true;
}

/// Code that is sensitive to its offset also feels what the offsets do not
/// cover, such as its distance from its own entry. This is a logarithm.
double PairedSampler::positionAllowance(size_t Index) const {
  constexpr double ShareOfSpread = 0.015;
  double Spread = 1;
  for (size_t Which : {size_t(0), Index})
    if (std::optional<Interval> Times = byPosition(Which))
      Spread = std::max(Spread, Times->High / Times->Low);
  return ShareOfSpread * std::log(Spread);
}

Ratio PairedSampler::ratioOf(size_t Index) const {
  std::vector<double> Ratios(replicates(), 1);
  for (size_t I = 0; I < Ratios.size() * SessionsPerReplicate; ++I)
    Ratios[I / SessionsPerReplicate] *=
        std::pow(Sessions[Index][I].Ratio, 1.0 / SessionsPerReplicate);
  Ratio R = sequentialRatio(Ratios, S.Confidence, Comparisons);
  double Widening = std::exp(positionAllowance(Index));
  return {R.Value, {R.Bounds.Low / Widening, R.Bounds.High * Widening}};
}

/// No further sample narrows the allowance.
bool PairedSampler::canNarrow(size_t Index) const {
  constexpr double Negligible = 0.25;
  Ratio R = ratioOf(Index);
  return std::log(R.Bounds.High / R.Value) >=
         (1 + Negligible) * positionAllowance(Index);
}

bool PairedSampler::straddles(size_t Index) const {
  Interval Bounds = ratioOf(Index).Bounds;
  return std::ranges::any_of(Group[Index].Thresholds, [&](double Threshold) {
    return Bounds.Low <= Threshold && Threshold <= Bounds.High;
  });
}

bool PairedSampler::decided(size_t Index) const {
  // A large difference need not be known to the last percent.
  constexpr double ShareOfDifference = 0.05;
  Ratio R = ratioOf(Index);
  double Margin = std::log(R.Bounds.High / R.Value) - positionAllowance(Index),
         Wanted = std::max(S.Margin.value_or(0.01),
                           ShareOfDifference * std::abs(std::log(R.Value)));
  return !canNarrow(Index) ||
         (judge(R.Bounds, S.NoiseThreshold) != Verdict::Inconclusive &&
          Margin <= Wanted && !straddles(Index));
}

bool PairedSampler::isOpen() const {
  // A ratio that is this near its threshold is on either side in another run.
  constexpr double Narrowest = 1.004;
  for (size_t I = 1; !Failed && I < Group.size(); ++I)
    if (Interval Bounds = ratioOf(I).Bounds;
        straddles(I) && canNarrow(I) && Bounds.High > Narrowest * Bounds.Low)
      return true;
  return false;
}

std::optional<Interval> PairedSampler::byPosition(size_t Index) const {
  constexpr double MinSpread = 1.05, MinCycles = 0.5;
  if (Sessions[Index].size() < FirstLook * Offsets)
    return std::nullopt;
  std::vector<std::vector<double>> Cycles(Offsets);
  std::vector<double> CycleNs;
  for (const SessionResult &F : Sessions[Index]) {
    Cycles[CycleNs.size() % Offsets].push_back(F.Cycles);
    CycleNs.push_back(F.TimeNs / F.Cycles);
  }
  auto [Best, Worst] =
      std::ranges::minmax(Cycles, {}, [](const std::vector<double> &Values) {
        return median(Values);
      });
  // Within a replicate, the offsets met the same load.
  std::vector<double> Excess;
  for (size_t I = 0; I < std::min(Best.size(), Worst.size()); ++I)
    Excess.push_back(Worst[I] -
                     std::max(Best[I] * MinSpread, Best[I] + MinCycles));
  if (quantile(Excess, 0.2) < 0)
    return std::nullopt;
  return Interval{median(Best) * median(CycleNs),
                  median(Worst) * median(CycleNs)};
}

BenchmarkResult PairedSampler::timeOf(size_t Index, bool Contended) const {
  BenchmarkResult Result = *Group[Index].Preliminary;
  for (Measurement &M : Result.Activity)
    M.Purpose = M.Purpose == Objective::Sample ? Objective::Warmup : M.Purpose;
  std::ranges::copy(Logs[Index].activity(),
                    std::back_inserter(Result.Activity));
  const ReadingFilter &Filter = Filters[Index];
  StoppingRule(S, {}, Logs[Index])
      .summarize(Result, Filter.insensitive() ? Filter.Tolerance : 0);
  Result.Iterations = planFor(Index).Calls;
  // Sampling has ended for the ratio's sake.
  bool Near = Result.RelativeMargin <= S.LoosestMargin.value_or(*S.Margin) ||
              Result.IntervalNs.High - Result.TimeNs <= S.MarginFloorNs;
  Result.Stop = Watcher.Interrupted() ? StopReason::Interrupted
                : Near || Settled     ? StopReason::Margin
                                      : StopReason::TimeLimit;
  addWarnings(Result, S, planFor(Index), Logs[Index],
              {.MayChange = false, .Contended = Contended});
  return Result;
}

void PairedSampler::conclude(size_t Index) {
  SideResult &Own = Results[Index];
  if (Index && replicates() > 1)
    Own.Relative = ratioOf(Index);
  if ((Own.ByPositionNs = byPosition(Index)) &&
      positionMatters(*Own.ByPositionNs))
    Own.Warnings.push_back(warning(
        {msg::ByPosition,
         Message(msg::RangeByPosition, formatDuration(Own.ByPositionNs->Low),
                 formatDuration(Own.ByPositionNs->High))}));
  // A few such sessions widen the interval by themselves.
  size_t Contended =
      std::ranges::count_if(Sessions[Index], &SessionResult::Contended);
  bool Often = 4 * Contended > Sessions[Index].size();
  if (Index && Often)
    Own.Warnings.push_back(warning({msg::Contended, msg::NeverQuiet}));
  if (Group[Index].Preliminary && replicates() > 1)
    Own.Timed = timeOf(Index, Often);
}

std::vector<SideResult> PairedSampler::results() {
  for (size_t I = 0; I < Group.size(); ++I) {
    Results[I].Warnings.clear();
    conclude(I);
  }
  return Results;
}

void PairedSampler::run() {
  double BudgetNs =
      S.TimeLimitNs.value_or(DefaultBudgetNs) * (Group.size() - 1);
  double BeganNs = Watcher.NowNs(), StartNs = BeganNs - Core.spentNs();
  while (holdSessions()) {
    size_t Done = Sessions[0].size();
    double SpentNs = Watcher.NowNs() - Core.spentNs() - StartNs;
    SessionNs = (Watcher.NowNs() - BeganNs) / Done;
    Watcher.Progress(std::min(SpentNs / BudgetNs, 1.0));
    // Where sessions are slow, each is a replicate, and the offsets count as
    // noise. The interval is wider for it.
    if (Done == Offsets && SpentNs * FirstLook > BudgetNs)
      SessionsPerReplicate = 1;
    if (Done % SessionsPerReplicate || replicates() < FirstLook)
      continue;
    Settled = isLook(replicates());
    for (size_t I = 1; Settled && I < Group.size(); ++I)
      Settled = decided(I);
    if (Settled || SpentNs + SpentNs / replicates() > BudgetNs)
      break;
  }
}

void PairedSampler::extend(double MaxNs) {
  // With time for whole replicates, position need no longer count as noise.
  constexpr size_t Enough = 2 * FirstLook * Offsets;
  if (Sessions[0].size() >= Enough && Sessions[0].size() % Offsets == 0)
    SessionsPerReplicate = Offsets;
  double EndNs = Watcher.NowNs() + MaxNs;
  size_t Look = FirstLook;
  while (Look <= replicates())
    Look = lookAfter(Look);
  // Waiting for a quiet core may take as long as the sessions do.
  Core.ensure(std::min(MaxNs, SessionNs * SessionsPerReplicate *
                                  (Look - replicates())) /
              2);
  while (holdSessions() &&
         (Sessions[0].size() % SessionsPerReplicate ||
          ((replicates() < Look ||
            (Sessions[0].size() >= Enough && Sessions[0].size() % Offsets)) &&
           Watcher.NowNs() < EndNs))) {
  }
}

std::unique_ptr<PairedRun> compareInTurns(std::vector<Side> Group,
                                          const Settings &S, size_t Comparisons,
                                          ContentionMonitor &Core,
                                          const Monitor &Watcher) {
  auto Run = std::make_unique<PairedSampler>(std::move(Group), S, Comparisons,
                                             Core, Watcher);
  Run->run();
  return Run;
}

void extendOpen(std::span<PairedRun *const> All, double &LeftNs,
                const Monitor &Watcher) {
  std::vector<std::pair<double, PairedRun *>> Open;
  for (PairedRun *Each : All)
    Open.emplace_back(0, Each);
  for (double WholeNs = LeftNs; LeftNs > 0 && !Watcher.Interrupted();) {
    std::erase_if(Open,
                  [](const auto &Each) { return !Each.second->isOpen(); });
    if (Open.empty())
      return;
    auto &[SpentNs, Next] = *std::ranges::min_element(
        Open, {}, [](const auto &Each) { return Each.first; });
    double StartNs = Watcher.NowNs();
    Next->extend(LeftNs / Open.size());
    double TookNs = Watcher.NowNs() - StartNs;
    SpentNs += TookNs;
    LeftNs -= TookNs;
    Watcher.Progress(std::min(1 - LeftNs / WholeNs, 1.0));
  }
}

} // namespace jitbench
