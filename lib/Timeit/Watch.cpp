#include "Watch.h"
#include "jitbench/Core/Run.h"
#include "jitbench/Stats/RareCosts.h"
#include <cmath>
#include <ctime>
#include <sys/resource.h>

namespace jitbench {

namespace {
struct Usage {
  Usage() {
    timespec Used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Used);
    CpuNs = Used.tv_sec * 1e9 + Used.tv_nsec;
    getrusage(RUSAGE_THREAD, &Switches);
  }

  double CpuNs, WallNs = steadyNowNs();
  rusage Switches;
};
} // namespace

/// Time without the processor counts only if the calls gave it up themselves.
static double costOf(const std::function<void(uint64_t)> &Call,
                     uint64_t Calls) {
  Usage Before;
  double StartNs = steadyNowNs();
  Call(Calls);
  Usage After;
  double WallNs = After.WallNs - StartNs;
  return After.Switches.ru_nvcsw != Before.Switches.ru_nvcsw
             ? WallNs
             : std::min(WallNs, After.CpuNs - Before.CpuNs);
}

/// An interruption may be long, but does not keep step with the calls.
static bool isEvidence(const RareCost &Found) {
  return Found.Count >= (Found.Kind == RareCost::Irregular ? 8U : 3U);
}

Watched watchCalls(const std::function<void(uint64_t)> &Call) {
  constexpr double StepNs = 20e3, SlowCallNs = 20e6, WatchNs = 100e6,
                   LongWatchNs = 600e6;
  // A busy sibling thread slows a step by less.
  constexpr double Tolerance = 2;
  if (std::min(costOf(Call, 1), costOf(Call, 1)) > SlowCallNs)
    return {};
  uint64_t Step = 1;
  while (std::min(costOf(Call, Step), costOf(Call, Step)) < StepNs)
    Step *= 2;

  std::vector<double> Costs;
  std::optional<RareCost> Found;
  double StartNs = steadyNowNs();
  for (double LengthNs : {WatchNs, LongWatchNs}) {
    while (steadyNowNs() - StartNs < LengthNs)
      Costs.push_back(costOf(Call, Step));
    Found = Costs.empty() ? std::nullopt : findRareCost(Costs, Tolerance);
    if (!Found || isEvidence(*Found))
      break;
  }
  if (!Found || !isEvidence(*Found))
    return {};
  if (Found->Kind != RareCost::Growing)
    return {static_cast<uint64_t>(std::round(Found->Steps * Step))};
  double OrdinaryNs = median(Costs) / Step;
  return {1,
          std::max(mean(Samples(Costs).first(Found->Steps)) / Step - OrdinaryNs,
                   0.0),
          OrdinaryNs};
}

} // namespace jitbench
