// Titles for counters, whose names alone may collide.

#include "Tables.h"
#include "jitbench/Core/Units.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

CounterValues countersOf(const BenchmarkResult &B) {
  CounterValues All = B.Counts;
  for (const auto &[Name, Value] : B.Counters)
    All[{CounterOrigin::User, Name}] = Value;
  return All;
}

std::map<std::string, CounterId>
counterTitles(ArrayRef<const BenchmarkResult *> All,
              ArrayRef<StringRef> Taken) {
  CounterValues Present;
  for (const BenchmarkResult *B : All)
    Present.merge(countersOf(*B));
  std::map<std::string, CounterId> Titles;
  for (const CounterId &Id : make_first_range(Present))
    for (std::string Title = Id.Name;
         is_contained(Taken, Title) || !Titles.try_emplace(Title, Id).second;)
      Title.insert(0, std::string(nameOf(Id.Origin)) + ":");
  return Titles;
}

std::map<std::string, double> titledCounters(const BenchmarkResult &B) {
  CounterValues Values = countersOf(B);
  std::map<std::string, double> Titled;
  for (const auto &[Title, Id] : counterTitles(&B))
    Titled[Title] = Values[Id];
  return Titled;
}

std::vector<std::pair<std::string, double>>
furtherTimes(const BenchmarkResult &B) {
  std::vector<std::pair<std::string, double>> Times;
  if (B.HotNs)
    Times.emplace_back("hot_ns", *B.HotNs);
  if (B.TrainedNs)
    Times.emplace_back("trained_ns", *B.TrainedNs);
  if (B.FirstCallNs)
    Times.emplace_back("first_call_ns", *B.FirstCallNs);
  if (B.Singly)
    for (const Percentile &P : B.Singly->Percentiles)
      if (P.Resolved)
        Times.emplace_back(
            "p" + formatFixed(P.Rank, P.Rank != std::floor(P.Rank)) + "_ns",
            P.TimeNs);
  return Times;
}

} // namespace jitbench
