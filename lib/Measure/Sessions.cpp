#include "Sessions.h"
#include "WarmUp.h"

namespace jitbench {

static bool regain(SideProcess &Own) {
  return regainSteadyState(Own.Timer, [&] { return Own.Timer.read(false); });
}

bool beginSide(SideProcess &Own, const Plan &Known) {
  if (!Own.Timer.adopt(Known))
    return false;
  Own.Large = Own.Source->dataBytes() > SmallDataBytes;
  // For a side that is soon warm, the calls that lead in to a batch suffice.
  bool Ok = Own.Large || Known.WarmUpNs < 4 * Known.BatchNs || regain(Own);
  Own.Source->endTurn();
  return Ok;
}

/// The indices of the readings at which the core was quiet for both.
static std::vector<size_t> cleanPairs(const SideProcess &Own,
                                      const SideProcess &Baseline) {
  std::vector<size_t> Found;
  for (size_t I = 0; I < Own.Clean.size(); ++I)
    if (Own.Clean[I] && Baseline.Clean[I])
      Found.push_back(I);
  return Found;
}

static bool takeTurn(SideProcess &Own, unsigned Readings) {
  // Ratios need times above zero.
  constexpr double LeastNs = 1e-3;
  if (!Own.Clean.empty() && !Own.Clean.back() &&
      !Own.Readings.back().LostTime && !Own.Filter->wait(Own.Timer))
    return false;
  if (Own.Large && !regain(Own))
    return false;
  for (unsigned I = 0; I < Readings; ++I) {
    std::optional<Reading> R = Own.Timer.read(/*Cold=*/!I);
    if (!R)
      return false;
    Own.Clean.push_back(Own.Filter->accept(*R));
    R->TimeNs = std::max(R->TimeNs, LeastNs);
    Own.Readings.push_back(*R);
    Own.Timestamps.push_back(timestampNow());
  }
  Own.Source->endTurn();
  return true;
}

const SideProcess *takeTurns(std::span<Session> Together, bool Backwards,
                             ContentionMonitor &Core,
                             const std::function<bool()> &Interrupted) {
  constexpr unsigned MaxReadings = 12, LongTurn = 4;
  constexpr double EnoughNs = 10e6;
  const BatchTimer &Baseline = Together[0][0].Timer;
  size_t Count = Together[0].size(), Turns = Together.size() * Count;
  // A turn that has to fetch its data again should be worth that.
  double ReadingNs = Baseline.plan().Calls * Baseline.plan().CallWallNs;
  bool Large = std::ranges::any_of(Together[0], &SideProcess::Large);
  unsigned PerTurn = Large && LongTurn * ReadingNs < EnoughNs ? LongTurn : 1;

  // Going by the time spent, a stall would end the rounds that outvote it.
  double QuickestNs = EnoughNs;
  size_t Planned = 0;
  auto LacksQuiet = [&](const Session &Processes) {
    return std::ranges::any_of(Processes, [&](const SideProcess &Own) {
      return 2 * cleanPairs(Own, Processes[0]).size() < Planned;
    });
  };
  for (unsigned Round = 0;; ++Round) {
    if (!Planned && Round % 2 == 0 &&
        (Round * PerTurn >= MaxReadings || Round * QuickestNs >= EnoughNs))
      Planned = Round * PerTurn;
    if (Planned &&
        (Core.exhausted() || std::ranges::none_of(Together, LacksQuiet)))
      return nullptr;
    double BeforeNs = Baseline.spentNs();
    for (size_t Turn = 0; Turn < Turns; ++Turn) {
      // Forwards and then backwards, so that a trend favours nobody.
      size_t At = (Round + Backwards) % 2 ? Turns - 1 - Turn : Turn;
      SideProcess &Own = Together[At / Count][At % Count];
      double OwnBeforeNs = Own.Timer.spentNs();
      if (!takeTurn(Own, PerTurn) || Interrupted())
        return &Own;
      if (Planned)
        Core.charge(Own.Timer.spentNs() - OwnBeforeNs);
    }
    QuickestNs = std::min(QuickestNs, Baseline.spentNs() - BeforeNs);
  }
}

/// An interrupt only ever lengthens a batch, so the quick ones show the spread.
/// A reading beyond this has met one.
static double fenceNs(const SideProcess &Own, std::span<const size_t> Used) {
  constexpr double LeastShare = 0.03, OverSpread = 5;
  std::vector<double> Times;
  for (size_t I : Used)
    Times.push_back(Own.Readings[I].TimeNs);
  double Quartile = quantile(Times, 0.25);
  return Quartile + std::max(LeastShare * Quartile,
                             OverSpread * (Quartile - quantile(Times, 0)));
}

/// The median of a few pairs is easily moved, since either side can spoil one.
static void dropInterrupted(std::vector<size_t> &Used, const SideProcess &Own,
                            const SideProcess &Baseline) {
  double OwnNs = fenceNs(Own, Used), BaselineNs = fenceNs(Baseline, Used);
  auto Interrupted = [&](size_t I) {
    return Own.Readings[I].TimeNs > OwnNs ||
           Baseline.Readings[I].TimeNs > BaselineNs;
  };
  if (!std::ranges::all_of(Used, Interrupted))
    std::erase_if(Used, Interrupted);
}

std::vector<SessionResult> resultsOf(const Session &Processes,
                                     Statistic Reported) {
  std::vector<SessionResult> Found;
  for (const SideProcess &Own : Processes) {
    std::vector<size_t> Used = cleanPairs(Own, Processes[0]);
    bool Contended = Used.empty();
    for (size_t I = 0; Contended && I < Own.Readings.size(); ++I)
      Used.push_back(I);
    if (Reported == Statistic::Median)
      dropInterrupted(Used, Own, Processes[0]);
    std::vector<double> Cycles, Times, BaselineTimes, Ratios;
    for (size_t I : Used) {
      Cycles.push_back(Own.Readings[I].cycles());
      Times.push_back(Own.Readings[I].TimeNs);
      BaselineTimes.push_back(Processes[0].Readings[I].TimeNs);
      Ratios.push_back(Times.back() / BaselineTimes.back());
    }
    double TimeNs = statisticOf(Times, Reported);
    Found.push_back({median(Cycles), TimeNs,
                     Reported == Statistic::Median
                         ? median(Ratios)
                         : TimeNs / statisticOf(BaselineTimes, Reported),
                     Contended});
  }
  return Found;
}

void logReadings(const SideProcess &Own, const SideProcess &Baseline,
                 unsigned Process, SampleLog &Log) {
  std::vector<size_t> Used = cleanPairs(Own, Baseline);
  for (size_t I = 0; I < Own.Readings.size(); ++I)
    Log.add({Own.Readings[I],
             Used.empty() || std::ranges::binary_search(Used, I)
                 ? Objective::Sample
                 : Objective::Contended,
             Own.Clean[I], Process, Own.Timer.spentNs(), Own.Timestamps[I]});
}

} // namespace jitbench
