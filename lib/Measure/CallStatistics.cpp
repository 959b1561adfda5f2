// From the times of single calls to percentiles.

#include "jitbench/Measure/SingleCalls.h"
#include "jitbench/Stats/Summary.h"
#include <algorithm>
#include <cmath>
#include <numeric>

namespace jitbench {

/// An interrupt costs more than this, and a cache miss less.
constexpr double LeastDelayNs = 700, LeastDelayShare = 0.1;

namespace {

/// The same call in each process.
struct Comparable {
  Comparable(const CallLog &Log, size_t Index) {
    for (const std::vector<TimedCall> &Each : Log.Processes)
      All.push_back(Each[Index]);
    for (const TimedCall &C : All)
      Best = std::max(Best, qualityOf(C));
    for (const TimedCall &C : All)
      if (qualityOf(C) == Best)
        LeastNs = std::min<double>(LeastNs, C.Ns);
  }

  static int qualityOf(const TimedCall &C) { return 2 * C.Warm + C.Quiet; }
  bool isUsable(const TimedCall &C) const { return qualityOf(C) == Best; }
  bool isDelayed(const TimedCall &C, double OverNs) const {
    return C.Ns > (1 + LeastDelayShare) * OverNs + LeastDelayNs;
  }
  double quickestNs() const {
    return std::ranges::min(All, {}, &TimedCall::Ns).Ns;
  }

  std::vector<TimedCall> All;
  int Best = 0;
  double LeastNs = HUGE_VAL;
};

} // namespace

/// Whether calls are delayed no more often than the empty twin is, for the time
/// that they take and the length of the delays.
static bool machineExplainsDelays(const CallLog &Log) {
  std::vector<double> Delays;
  double TotalNs = 0;
  for (size_t Index = 0; Index < Log.Processes.front().size(); ++Index)
    for (Comparable Same(Log, Index); const TimedCall &C : Same.All) {
      TotalNs += Same.isUsable(C) ? Same.LeastNs : 0;
      if (Same.isUsable(C) && Same.isDelayed(C, Same.LeastNs))
        Delays.push_back(C.Ns - Same.LeastNs);
    }
  if (Delays.empty())
    return true;
  double LongNs = std::max(median(Delays) / 2, LeastDelayNs);
  double Expected =
      std::ranges::count_if(Log.Empty, [&](float Ns) { return Ns > LongNs; }) *
      TotalNs / std::accumulate(Log.Empty.begin(), Log.Empty.end(), 1.0);
  return Delays.size() <= 2 * Expected + 3 * std::sqrt(Expected) + 2;
}

/// Each process's times, in which one that says nothing of the code has given
/// way to that of the same call elsewhere.
static std::vector<std::vector<double>>
cleanSeries(const CallLog &Log, double TimerNs, CallTimes &Found) {
  std::vector<std::vector<double>> Series(Log.Processes.size());
  std::vector<double> Kept;
  for (size_t Index = 0; Index < Log.Processes.front().size(); ++Index) {
    Comparable Same(Log, Index);
    double QuickestNs = Same.quickestNs();
    auto IsDelayed = [&](const TimedCall &C) {
      return Found.Separated && Same.isDelayed(C, QuickestNs);
    };
    // Where calls differ among processes, no other can stand for one.
    auto Stays = [&](const TimedCall &C) {
      return !IsDelayed(C) && (Found.Separated ? Same.isUsable(C) : C.Warm);
    };
    Kept.clear();
    for (const TimedCall &C : Same.All)
      if (Stays(C))
        Kept.push_back(C.Ns);
    double InsteadNs = Kept.empty() ? QuickestNs : median(Kept);
    for (size_t P = 0; P < Series.size(); ++P) {
      const TimedCall &C = Same.All[P];
      Series[P].push_back(
          std::max((Stays(C) ? C.Ns : InsteadNs) - TimerNs, 0.0));
      if (IsDelayed(C) && C.Warm) {
        ++Found.Delayed;
        Found.LongestDelayedNs = std::max<double>(Found.LongestDelayedNs, C.Ns);
      }
    }
  }
  return Series;
}

/// Where every process does the same, even a short delay that is in only one of
/// them is the machine's. Each then takes the median of three.
static void outvoteShortDelays(std::vector<std::vector<double>> &Series) {
  std::vector<double> Same(Series.size());
  for (size_t Index = 0; Index < Series.front().size(); ++Index) {
    std::ranges::transform(
        Series, Same.begin(),
        [&](const std::vector<double> &Each) { return Each[Index]; });
    for (size_t P = 0; P < Series.size(); ++P) {
      auto [Low, High] =
          std::minmax(Same[(P + 1) % Same.size()], Same[(P + 2) % Same.size()]);
      Series[P][Index] = std::clamp(Same[P], Low, High);
    }
  }
}

CallTimes summarizeCalls(const CallLog &Log, bool Repeats, double Confidence) {
  double Count = Log.Processes.front().size(),
         TimerNs =
             median(std::vector<double>(Log.Empty.begin(), Log.Empty.end()));
  CallTimes Found{.Calls = Log.Processes.size() * Log.Processes.front().size(),
                  .Separated = Repeats || machineExplainsDelays(Log)};
  std::vector<std::vector<double>> Series = cleanSeries(Log, TimerNs, Found);
  if (Repeats)
    outvoteShortDelays(Series);
  for (std::vector<double> &Each : Series)
    std::ranges::sort(Each);

  for (double Rank : PercentileRanks) {
    double Share = Rank / 100;
    if (Share < 1 && Count * (1 - Share) < 2)
      continue;
    // Another stretch of calls could have had so many more, or fewer, below it.
    double Spread = studentT(Confidence, Log.Processes.front().size()) *
                    std::sqrt(Count * Share * (1 - Share));
    auto At = [&](double Offset) {
      std::vector<double> Values;
      Values.reserve(Series.size());
      for (const std::vector<double> &Each : Series)
        Values.push_back(
            Each[static_cast<size_t>(std::clamp(
                     std::ceil(Share * Count + Offset), 1.0, Count)) -
                 1]);
      return Values;
    };
    // The clock's steps, and the unevenness of its cost.
    double StepNs = TimerNs / 2;
    Percentile P{
        Rank,
        median(At(0)),
        {std::max(std::min(quantile(At(0), 0), median(At(-Spread))) - StepNs,
                  0.0),
         std::max(quantile(At(0), 1), median(At(Spread))) + StepNs}};
    if (P.TimeNs < 2 * TimerNs)
      P = {Rank, 0, {0, std::max(P.IntervalNs.High, 2 * TimerNs)}, false};
    Found.Percentiles.push_back(P);
  }
  return Found;
}

} // namespace jitbench
