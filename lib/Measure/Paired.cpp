// A session times the whole group in one set of new processes, with one
// arrangement. A replicate is a session at each offset, and is the independent
// unit from which intervals come.

#include "jitbench/Measure/Paired.h"
#include <algorithm>
#include <cmath>
#include <deque>
#include <random>

namespace jitbench {

constexpr unsigned Offsets = 4, OffsetStep = 16;
/// Ratios need times above zero.
constexpr double LeastNs = 1e-3;
constexpr double DefaultBudgetNs = 5e9;

namespace {
/// What one session found for one contender.
struct Entry {
  double Cycles;
  double TimeNs;
  double Ratio;
};

class Contest {
public:
  Contest(std::span<const Contender> Group, const Settings &S,
          size_t Comparisons, const Monitor &Watcher)
      : Group(Group), S(S), Comparisons(Comparisons), Watcher(Watcher),
        Standings(Group.size()), Sessions(Group.size()) {}
  std::vector<Standing> run();

private:
  bool holdSession();
  bool fail(size_t Index, const Runner &Source);
  Plan planFor(size_t Index) const;
  size_t replicates() const {
    return Sessions[0].size() / SessionsPerReplicate;
  }
  double positionAllowance(size_t Index) const;
  Ratio ratioOf(size_t Index) const;
  bool decided(size_t Index) const;
  std::optional<Interval> byPosition(size_t Index) const;

  std::span<const Contender> Group;
  const Settings &S;
  size_t Comparisons;
  const Monitor &Watcher;
  std::vector<Standing> Standings;
  /// For each contender. Session N is at offset N % Offsets.
  std::vector<std::vector<Entry>> Sessions;
  size_t SessionsPerReplicate = Offsets;
  std::mt19937 Seeds;
};
} // namespace

/// Both ways of compensating are accurate to 1%, but a ratio needs better.
Plan Contest::planFor(size_t Index) const {
  constexpr double CloseFactor = 1.25;
  Plan Own = Group[Index].Known;
  for (const Contender &Other : Group)
    if (!Other.Known.Copies &&
        Other.Known.CallWallNs < Own.CallWallNs * CloseFactor)
      Own.Copies = false;
  return Own;
}

bool Contest::fail(size_t Index, const Runner &Source) {
  if (!Watcher.Interrupted())
    Standings[Index].Error = Source.error();
  return false;
}

bool Contest::holdSession() {
  // Code with less alignment than OffsetStep meets the offsets in between.
  constexpr unsigned Stride = 7;
  size_t Number = Sessions[0].size(), Count = Group.size();
  Arrangement Where{
      static_cast<unsigned>(Number % Offsets * OffsetStep +
                            Number / Offsets * Stride % OffsetStep),
      static_cast<uint32_t>(Seeds()) | 1};

  std::vector<std::unique_ptr<Runner>> Runners;
  std::deque<Probe> Probes;
  for (size_t I = 0; I < Count; ++I) {
    Runner &Source = *Runners.emplace_back(Group[I].Start(Where));
    if (!Probes.emplace_back(Source).adopt(planFor(I)))
      return fail(I, Source);
    Source.endTurn();
  }

  constexpr unsigned MaxRounds = 12;
  constexpr double EnoughNs = 10e6;
  std::vector<std::vector<Reading>> Readings(Count);
  for (unsigned Round = 0;
       Round < MaxRounds && (Round % 2 || Probes[0].spentNs() < EnoughNs);
       ++Round)
    for (size_t Turn = 0; Turn < Count; ++Turn) {
      // Forwards and then backwards, so that a trend favours nobody.
      size_t I = (Round + Number) % 2 ? Count - 1 - Turn : Turn;
      std::optional<Reading> R = Probes[I].read(/*Cold=*/true);
      Runners[I]->endTurn();
      if (!R || Watcher.Interrupted())
        return fail(I, *Runners[I]);
      R->TimeNs = std::max(R->TimeNs, LeastNs);
      Readings[I].push_back(*R);
    }

  auto Summary = [&](const std::vector<double> &Values) {
    return S.Reported == Statistic::Mean  ? mean(Values)
           : S.Reported == Statistic::Min ? std::ranges::min(Values)
                                          : median(Values);
  };
  for (size_t I = 0; I < Count; ++I) {
    std::vector<double> Cycles, Times, Ratios;
    for (size_t Round = 0; Round < Readings[I].size(); ++Round) {
      Cycles.push_back(Readings[I][Round].cycles());
      Times.push_back(Readings[I][Round].TimeNs);
      Ratios.push_back(Times.back() / Readings[0][Round].TimeNs);
    }
    double BaselineNs = I ? Sessions[0].back().TimeNs : Summary(Times);
    Sessions[I].push_back({median(Cycles), Summary(Times),
                           S.Reported == Statistic::Median
                               ? median(Ratios)
                               : Summary(Times) / BaselineNs});
  }
  return true;
}

/// Code that is sensitive to its offset also feels what the offsets do not
/// cover, such as its distance from its own entry. This is a logarithm.
double Contest::positionAllowance(size_t Index) const {
  constexpr double ShareOfSpread = 0.015;
  double Spread = 1;
  for (size_t Side : {size_t(0), Index})
    if (std::optional<Interval> Times = byPosition(Side))
      Spread = std::max(Spread, Times->High / Times->Low);
  return ShareOfSpread * std::log(Spread);
}

Ratio Contest::ratioOf(size_t Index) const {
  std::vector<double> Ratios(replicates(), 1);
  for (size_t I = 0; I < Ratios.size() * SessionsPerReplicate; ++I)
    Ratios[I / SessionsPerReplicate] *=
        std::pow(Sessions[Index][I].Ratio, 1.0 / SessionsPerReplicate);
  Ratio R = sequentialRatio(Ratios, S.Confidence, Comparisons);
  double Widening = std::exp(positionAllowance(Index));
  return {R.Value, {R.Bounds.Low / Widening, R.Bounds.High * Widening}};
}

bool Contest::decided(size_t Index) const {
  // A large difference need not be known to the last percent.
  constexpr double ShareOfDifference = 0.05;
  Ratio R = ratioOf(Index);
  // No further sample can narrow the allowance.
  constexpr double Negligible = 0.25;
  double Allowance = positionAllowance(Index),
         Margin = std::log(R.Bounds.High / R.Value) - Allowance;
  if (Margin < Negligible * Allowance)
    return true;
  double Wanted = std::max(S.Margin.value_or(0.01),
                           ShareOfDifference * std::abs(std::log(R.Value)));
  return judge(R.Bounds, S.NoiseThreshold) != Verdict::Inconclusive &&
         Margin <= Wanted &&
         std::ranges::none_of(Group[Index].Thresholds, [&](double Threshold) {
           return R.Bounds.Low <= Threshold && Threshold <= R.Bounds.High;
         });
}

std::optional<Interval> Contest::byPosition(size_t Index) const {
  constexpr double MinSpread = 1.05, MinCycles = 0.5;
  if (Sessions[Index].size() < FirstLook * Offsets)
    return std::nullopt;
  std::vector<std::vector<double>> Cycles(Offsets);
  std::vector<double> CycleNs;
  for (const Entry &E : Sessions[Index]) {
    Cycles[CycleNs.size() % Offsets].push_back(E.Cycles);
    CycleNs.push_back(E.TimeNs / E.Cycles);
  }
  auto [Best, Worst] =
      std::ranges::minmax(Cycles, {}, [](const std::vector<double> &Values) {
        return median(Values);
      });
  double Low = quantile(Best, 0.75), High = quantile(Worst, 0.25);
  if (High < Low * MinSpread || High < Low + MinCycles)
    return std::nullopt;
  return Interval{median(Best) * median(CycleNs),
                  median(Worst) * median(CycleNs)};
}

std::vector<Standing> Contest::run() {
  double BudgetNs =
      S.TimeLimitNs.value_or(DefaultBudgetNs) * (Group.size() - 1);
  double StartNs = Watcher.NowNs();
  for (size_t Done = 1; holdSession(); ++Done) {
    double SpentNs = Watcher.NowNs() - StartNs;
    Watcher.Progress(std::min(SpentNs / BudgetNs, 1.0));
    // Where sessions are slow, each is a replicate, and the offsets count as
    // noise. The interval is wider for it.
    if (Done == Offsets && SpentNs * FirstLook > BudgetNs)
      SessionsPerReplicate = 1;
    if (Done % SessionsPerReplicate || replicates() < FirstLook)
      continue;
    bool Settled = isLook(replicates());
    for (size_t I = 1; Settled && I < Group.size(); ++I)
      Settled = decided(I);
    if (Settled || SpentNs + SpentNs / replicates() > BudgetNs)
      break;
  }
  for (size_t I = 0; I < Group.size(); ++I) {
    if (I && replicates() > 1)
      Standings[I].Relative = ratioOf(I);
    Standings[I].ByPositionNs = byPosition(I);
  }
  return Standings;
}

std::vector<Standing> compareInTurns(std::span<const Contender> Group,
                                     const Settings &S, size_t Comparisons,
                                     const Monitor &Watcher) {
  return Contest(Group, S, Comparisons, Watcher).run();
}

} // namespace jitbench
