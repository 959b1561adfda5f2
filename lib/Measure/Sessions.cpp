#include "Sessions.h"
#include "jitbench/Stats/Summary.h"
#include <algorithm>

namespace jitbench {

bool leavesRoom(const Session &Processes) {
  constexpr uint64_t MaxBytes = 6 << 20;
  return std::ranges::all_of(Processes, [](const SideProcess &Own) {
    return Own.Source->residentBytes() <= MaxBytes;
  });
}

const SideProcess *takeTurns(std::span<Session> Together, bool Backwards,
                             const std::function<bool()> &Interrupted) {
  constexpr unsigned MaxRounds = 12;
  constexpr double EnoughNs = 10e6;
  // Ratios need times above zero.
  constexpr double LeastNs = 1e-3;
  const BatchTimer &Baseline = Together[0][0].Reader;
  size_t Count = Together[0].size(), Turns = Together.size() * Count;
  // Going by the time spent, a stall would end the rounds that outvote it.
  double QuickestNs = EnoughNs;
  for (unsigned Round = 0;
       Round < MaxRounds && (Round % 2 || Round * QuickestNs < EnoughNs);
       ++Round) {
    double BeforeNs = Baseline.spentNs();
    for (size_t Turn = 0; Turn < Turns; ++Turn) {
      // Forwards and then backwards, so that a trend favours nobody.
      size_t At = (Round + Backwards) % 2 ? Turns - 1 - Turn : Turn;
      SideProcess &Own = Together[At / Count][At % Count];
      std::optional<Reading> R = Own.Reader.read(/*Cold=*/true);
      Own.Source->endTurn();
      if (!R || Interrupted())
        return &Own;
      R->TimeNs = std::max(R->TimeNs, LeastNs);
      Own.Readings.push_back(*R);
    }
    QuickestNs = std::min(QuickestNs, Baseline.spentNs() - BeforeNs);
  }
  return nullptr;
}

std::vector<Finding> findingsOf(const Session &Processes, Statistic Reported) {
  std::vector<Finding> Found;
  for (const SideProcess &Own : Processes) {
    std::vector<double> Cycles, Times, Ratios;
    for (size_t Round = 0; Round < Own.Readings.size(); ++Round) {
      Cycles.push_back(Own.Readings[Round].cycles());
      Times.push_back(Own.Readings[Round].TimeNs);
      Ratios.push_back(Times.back() / Processes[0].Readings[Round].TimeNs);
    }
    double TimeNs = Reported == Statistic::Mean  ? mean(Times)
                    : Reported == Statistic::Min ? std::ranges::min(Times)
                                                 : median(Times);
    double Ratio = Reported == Statistic::Median || Found.empty()
                       ? median(Ratios)
                       : TimeNs / Found[0].TimeNs;
    Found.push_back({median(Cycles), TimeNs, Ratio});
  }
  return Found;
}

} // namespace jitbench
