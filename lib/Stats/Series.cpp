#include "jitbench/Stats/Series.h"
#include <algorithm>
#include <cmath>

namespace jitbench {

std::optional<Drift> findDrift(Samples Series) {
  constexpr size_t Parts = 6;
  constexpr double MinStep = 1.015, MinTotal = 1.25;
  if (Series.size() < Parts)
    return std::nullopt;

  std::vector<double> Levels;
  for (size_t I = 0; I < Parts; ++I) {
    size_t Begin = I * Series.size() / Parts;
    size_t End = (I + 1) * Series.size() / Parts;
    Levels.push_back(median(Series.subspan(Begin, End - Begin)));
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

} // namespace jitbench
