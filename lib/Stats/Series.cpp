#include "jitbench/Stats/Series.h"
#include <algorithm>
#include <cmath>

namespace jitbench {

constexpr size_t Parts = 6;

Drift endsOf(Samples Series) {
  size_t Count = (Series.size() + Parts - 1) / Parts;
  return {median(Series.first(Count)), median(Series.last(Count))};
}

/// Goes by that quantile of each part.
static std::optional<Drift> driftOf(Samples Series, double Rank) {
  constexpr double MinStep = 1.015, MinTotal = 1.25;
  if (Series.size() < Parts)
    return std::nullopt;

  std::vector<double> Levels;
  for (size_t I = 0; I < Parts; ++I) {
    size_t Begin = I * Series.size() / Parts;
    size_t End = (I + 1) * Series.size() / Parts;
    Levels.push_back(quantile(Series.subspan(Begin, End - Begin), Rank));
  }
  Drift Found{Levels.front(), Levels.back()};
  if (Found.To < Found.From)
    std::ranges::reverse(Levels);
  if (Levels.back() <= Levels.front() * MinTotal)
    return std::nullopt;

  // Noise may hide one step of a real trend.
  size_t Rises = 0;
  for (size_t I = 1; I < Parts; ++I)
    Rises += Levels[I] > Levels[I - 1] * MinStep;
  constexpr double Overwhelming = 2.5;
  bool Large = Levels.back() > Levels.front() * Overwhelming;
  if (Rises + Large < Parts - 1)
    return std::nullopt;
  return Found;
}

std::optional<Drift> findDrift(Samples Series) {
  // Contention only ever slows, and can hide a trend from the medians.
  constexpr double Quickest = 0.1;
  std::optional<Drift> Found = driftOf(Series, 0.5);
  return Found ? Found : driftOf(Series, Quickest);
}

bool hasRecurringSpikes(Samples Series) {
  constexpr double Jump = 1.2, MinBias = 0.05;
  constexpr unsigned MinSpikes = 3;
  unsigned Rises = 0, Falls = 0;
  for (size_t I = 1; I < Series.size(); ++I) {
    Rises += Series[I] > Series[I - 1] * Jump;
    Falls += Series[I - 1] > Series[I] * Jump;
  }
  if (std::min(Rises, Falls) < MinSpikes)
    return false;

  // The largest spike alone could be an accident.
  std::vector<double> Rest(Series.begin(), Series.end());
  Rest.erase(std::ranges::max_element(Rest));
  double Mean = mean(Rest);
  return std::abs(Mean - median(Rest)) > MinBias * Mean;
}

std::optional<TwoModes> findModes(Samples Values) {
  constexpr size_t MinCount = 16;
  constexpr double MinShare = 0.2, MinRatio = 1.15, OverSpread = 1.5;
  // A few values may lie in between.
  constexpr double StrayShare = 0.04;
  if (Values.size() < MinCount)
    return std::nullopt;
  std::vector<double> Sorted(Values.begin(), Values.end());
  std::ranges::sort(Sorted);
  size_t Count = Sorted.size(), Least = std::ceil(Count * MinShare),
         Strays = Count * StrayShare;
  auto GapAt = [&](size_t Split) {
    return Sorted[Split + Strays] - Sorted[Split - 1 - Strays];
  };
  size_t Widest = Least;
  for (size_t Split = Least; Split <= Count - Least; ++Split)
    Widest = GapAt(Split) > GapAt(Widest) ? Split : Widest;
  double Gap = GapAt(Widest), Middle = Sorted[Widest + Strays] - Gap / 2;

  size_t Split = std::ranges::lower_bound(Sorted, Middle) - Sorted.begin();
  if (Split < Least || Count - Split < Least)
    return std::nullopt;
  Samples Low = Samples(Sorted).first(Split),
          High = Samples(Sorted).subspan(Split);
  TwoModes Found{median(Low), median(High), static_cast<double>(Split) / Count};
  auto Spread = [](Samples Part) {
    return quantile(Part, 0.75) - quantile(Part, 0.25);
  };
  if (Found.High < MinRatio * Found.Low || Gap < (Found.High - Found.Low) / 2 ||
      Gap < OverSpread * std::max(Spread(Low), Spread(High)))
    return std::nullopt;
  return Found;
}

} // namespace jitbench
