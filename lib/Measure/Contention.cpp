#include "jitbench/Measure/Contention.h"
#include "Readings.h"
#include "jitbench/Stats/Summary.h"
#include <cmath>

namespace jitbench {

static int binOf(double Probe) { return std::lround(100 * std::log(Probe)); }

void ContentionMonitor::observe(std::array<double, 2> Probes) {
  constexpr size_t SteadyRun = 6;
  constexpr double Agreement = 1.01;
  for (double Probe : Probes) {
    if (!(Probe > 0))
      continue;
    ++Known.Histogram[binOf(Probe)];
    ++Known.Count;
    Known.Recent.push_back(Probe);
    if (Known.Recent.size() > SteadyRun)
      Known.Recent.erase(Known.Recent.begin());
    if (auto [Low, High] = std::ranges::minmax(Known.Recent);
        Known.Recent.size() == SteadyRun && High < Agreement * Low)
      Known.Steady = std::min(Known.Steady.value_or(High), High);
  }
}

std::optional<double> ContentionMonitor::floor() const {
  // A sibling may be steady for a moment, but then other probes are lower. A
  // few always are, because their clock chains were interrupted.
  constexpr double Lower = 0.94, MaxShareLower = 0.02;
  if (!Known.Steady)
    return std::nullopt;
  size_t Below = 0;
  for (auto It = Known.Histogram.begin();
       It->first < binOf(Lower * *Known.Steady); ++It)
    Below += It->second;
  return Below > 1 + MaxShareLower * Known.Count ? std::nullopt : Known.Steady;
}

bool ContentionMonitor::isQuiet(double Probe) const {
  constexpr double Margin = 1.03;
  return Probe <= Margin * floor().value_or(0);
}

bool ContentionMonitor::wait(BatchTimer &Timer, double MaxNs) {
  constexpr double StayNs = 2e6;
  constexpr unsigned QuietRun = 2;
  double StartNs = Watcher.NowNs(), WaitedNs = 0;
  MaxNs = std::min(MaxNs, Known.BudgetNs - Known.SpentNs);
  for (unsigned Run = 0; Run < QuietRun && WaitedNs < MaxNs;) {
    std::optional<std::array<double, 2>> Probes = Timer.probe();
    if (!Probes)
      return false;
    observe(*Probes);
    Run = isQuiet(std::ranges::max(*Probes)) ? Run + 1 : 0;
    WaitedNs = Watcher.NowNs() - StartNs;
    if (!Run && WaitedNs > PatienceNs &&
        StartNs + WaitedNs > ChangedCpuNs + StayNs) {
      Watcher.ChangeCpu();
      ChangedCpuNs = Watcher.NowNs();
    }
  }
  charge(WaitedNs);
  return true;
}

/// Of the quicker readings, which no interrupt has hit.
template <typename Projection>
static double spreadOf(std::span<const Reading> Readings, Projection Figure) {
  std::vector<double> Values = column(Readings, Figure);
  return quantile(Values, 0.65) / quantile(Values, 0.1) - 1;
}

/// A sibling can slow code by much the same share however busy it is, and long
/// batches even it out. So steady times prove little unless quiet ones agree.
bool ReadingFilter::showsInsensitivity() const {
  constexpr double MinProbeSpread = 0.07, ChainSpread = 0.004,
                   ShortCallNs = 50e3;
  constexpr size_t EnoughQuiet = 3;
  double Spread = spreadOf(Contended, &Reading::cycles);
  if (Quiet.size() >= EnoughQuiet)
    return Spread < Tolerance &&
           median(column(Contended, &Reading::cycles)) <
               (1 + Tolerance) * median(column(Quiet, &Reading::cycles));
  // The making of inputs draws a batch out.
  const Reading &Last = Contended.back();
  bool Short = Last.CallWallNs < std::min(2 * Last.RawNs, ShortCallNs);
  return Spread < (Compared && Short ? Tolerance : ChainSpread) &&
         spreadOf(Contended, &Reading::probe) > MinProbeSpread;
}

bool ReadingFilter::accept(const Reading &R) {
  constexpr size_t Enough = 16;
  Core->observe(R.Probes);
  if (!R.probe())
    return true;
  if (R.LostTime)
    return false;
  if (Core->isQuiet(R.probe())) {
    if (Quiet.size() == Enough)
      Quiet.erase(Quiet.begin());
    Quiet.push_back(R);
    return true;
  }
  if (Insensitive || R.cycles() < NothingCycles)
    return true;
  Contended.push_back(R);
  if (Contended.size() == Enough) {
    Insensitive = showsInsensitivity();
    Tested = true;
    Contended.clear();
  }
  return false;
}

bool ReadingFilter::wait(BatchTimer &Timer) {
  // Until it is known to be needed, a wait is only a look at another CPU.
  constexpr double BriefNs = 200e3, LongNs = 10e6;
  return Insensitive || Core->wait(Timer, Tested ? LongNs : BriefNs);
}

} // namespace jitbench
