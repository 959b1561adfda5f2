#include "jitbench/Stats/RareCosts.h"
#include "jitbench/Stats/Series.h"
#include <algorithm>
#include <cmath>
#include <numeric>

namespace jitbench {

/// Of the whole cost. Less is within the margin of any result.
constexpr double LeastShare = 0.01;

namespace {
/// Unusual steps in a row, and what they cost beyond ordinary ones.
struct Event {
  size_t First, End;
  double Excess;
};
} // namespace

static double sizeOf(const Event &E) { return std::abs(E.Excess); }

static std::vector<Event> findEvents(Samples Costs, double Tolerance) {
  // Of two kinds of step that alternate, one has to be the ordinary one.
  double Level = median(Costs.first(Costs.size() - 1 + Costs.size() % 2));
  std::vector<Event> Events;
  for (size_t I = 0; I < Costs.size(); ++I) {
    double Excess = Costs[I] - Level;
    if (std::abs(Excess) <= Tolerance * Level)
      continue;
    if (Events.empty() || Events.back().End != I ||
        (Events.back().Excess > 0) != (Excess > 0))
      Events.push_back({I, I, 0});
    Events.back().End = I + 1;
    Events.back().Excess += Excess;
  }
  // That is a change of level.
  std::erase_if(Events, [&](const Event &E) {
    return E.End - E.First > Costs.size() / 8 + 1 &&
           (!E.First || E.End == Costs.size());
  });
  return Events;
}

/// Going back from the largest, each event is smaller by about as much as it is
/// earlier.
static std::optional<RareCost> findGrowth(std::span<const Event> Events,
                                          Samples Costs) {
  constexpr double MostOfNext = 0.85, LeastOfNext = 0.15;
  auto Largest = std::ranges::max_element(Events, {}, &Event::Excess);
  if (Largest->First < Costs.size() / 4)
    return std::nullopt;
  size_t Count = 1;
  for (auto Later = Largest; Later != Events.begin(); ++Count) {
    auto Earlier =
        std::ranges::max_element(Events.begin(), Later, {}, &Event::Excess);
    if (Earlier->Excess > MostOfNext * Later->Excess ||
        Earlier->Excess < LeastOfNext * Later->Excess ||
        Earlier->First > MostOfNext * Later->First ||
        Earlier->First < LeastOfNext * Later->First)
      break;
    Later = Earlier;
  }
  Samples Before = Costs.first(Largest->First);
  if (Count < 3 || Largest->Excess < LeastShare * Before.size() * mean(Before))
    return std::nullopt;
  return RareCost{RareCost::Growing, static_cast<double>(Largest->First),
                  Count};
}

static RareCost spacingOf(std::span<const Event> Events) {
  constexpr double Unevenness = 0.05, EventsToAverage = 16;
  std::vector<double> Gaps;
  for (size_t I = 1; I < Events.size(); ++I)
    Gaps.push_back(Events[I].First - Events[I - 1].First);
  double Gap = mean(Gaps);
  if (auto [Least, Most] = std::ranges::minmax(Gaps);
      Most - Least <= std::max(Unevenness * Gap, 1.0))
    return {RareCost::Periodic, Gap, Events.size()};
  return {RareCost::Irregular,
          Gap * std::min<double>(Gaps.size(), EventsToAverage), Events.size()};
}

std::optional<RareCost> findRareCost(Samples Costs, double Tolerance) {
  constexpr size_t LeastSteps = 4;
  if (Costs.size() < LeastSteps)
    return std::nullopt;
  std::vector<Event> Events = findEvents(Costs, Tolerance);
  if (Events.empty())
    return std::nullopt;
  if (std::optional<RareCost> Growth = findGrowth(Events, Costs))
    return Growth;
  if (findDrift(Costs))
    return std::nullopt;

  // The largest events set the period, unless they weigh too little.
  double Total = std::accumulate(Costs.begin(), Costs.end(), 0.0);
  for (double Least = sizeOf(std::ranges::max(Events, {}, sizeOf)) / 2;;
       Least /= 2) {
    std::vector<Event> Large;
    double Excess = 0;
    for (const Event &E : Events)
      if (sizeOf(E) >= Least) {
        Large.push_back(E);
        Excess += E.Excess;
      }
    // What has not come again in as long as it took to come, comes once.
    if (Large.size() == 1 && 2 * Large[0].End < Costs.size()) {
      std::erase_if(Events, [&](const Event &E) { return sizeOf(E) >= Least; });
      if (Events.empty())
        return std::nullopt;
      Total -= Excess;
    } else if (std::abs(Excess) >= LeastShare * Total) {
      return Large.size() > 1 ? spacingOf(Large)
                              : RareCost{RareCost::Irregular,
                                         static_cast<double>(Large[0].End), 1};
    } else if (Large.size() == Events.size()) {
      return std::nullopt;
    }
  }
}

} // namespace jitbench
