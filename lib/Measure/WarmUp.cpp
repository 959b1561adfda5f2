#include "WarmUp.h"
#include "Readings.h"
#include <cmath>
#include <utility>

namespace jitbench {

double cacheFillNs(uint64_t Bytes) {
  // One miss for each line, of no more than a large last-level cache holds.
  constexpr double MaxBytes = 64 << 20, LineBytes = 64, MissNs = 150;
  return std::min<double>(Bytes, MaxBytes) / LineBytes * MissNs;
}

bool warmUp(BatchTimer &Timer, const WarmUpReader &Read, double MinNs,
            double MaxNs, bool Resize) {
  constexpr unsigned SteadyRun = 3;
  constexpr double Gain = 0.98;
  std::optional<Reading> Best;
  for (unsigned Run = 0; (Run < SteadyRun || Timer.spentNs() < MinNs) &&
                         Timer.spentNs() < MaxNs;) {
    std::optional<Reading> R = Read();
    if (!R)
      return false;
    bool Gained = !Best || R->RawNs < Best->RawNs * Gain;
    Run = Gained ? 0 : Run + 1;
    if (Gained)
      Best = R;
    if (Gained && Resize)
      Timer.resize(Timer.plan().BatchNs, Best->RawNs, Best->CallWallNs);
  }
  return true;
}

/// How far from a level a figure may lie, and be at it.
static double toleranceAt(double Cycles) {
  constexpr double Share = 0.1, LeastCycles = 0.5;
  return std::max(Share * Cycles, LeastCycles);
}

bool regainSteadyState(BatchTimer &Timer, const WarmUpReader &Read) {
  double Steady = Timer.plan().SteadyCycles;
  for (double EndNs = Timer.spentNs() + Timer.plan().WarmUpNs;
       Timer.spentNs() < EndNs;) {
    std::optional<Reading> R = Read();
    if (!R)
      return false;
    if (std::abs(R->cycles() - Steady) <= toleranceAt(Steady))
      break;
  }
  return true;
}

Settling findSettling(std::span<const SampleLog::Entry> Entries,
                      std::span<const Reading> Samples) {
  constexpr size_t Window = 5;
  std::vector<double> Final = column(Samples, cyclesOf);
  double Level = median(Final),
         Tolerance = std::max(toleranceAt(Level),
                              quantile(Final, 0.75) - quantile(Final, 0.25));
  Settling Found;
  for (; Entries.size() >= Window; Entries = Entries.subspan(1)) {
    std::vector<double> Cycles;
    size_t Clean = 0;
    for (const SampleLog::Entry &E : Entries.first(Window)) {
      Cycles.push_back(E.Taken.cycles());
      Clean += E.Clean;
    }
    if (std::abs(median(Cycles) - Level) <= Tolerance)
      break;
    Found.AtNs = Entries[Window / 2 + 1].SpentNs;
    if (Clean == Window)
      Found.OtherLevelNs = Found.AtNs;
  }
  return Found;
}

bool wasSurprising(const SampleLog &Log) {
  constexpr size_t Window = 5;
  constexpr double LongPauseNs = 4e6, OverUsual = 4, FarLower = 0.4;
  std::vector<double> Cycles, Lengths;
  double BeforeNs = 0;
  for (const SampleLog::Entry &E : Log.entries()) {
    double Ns = E.SpentNs - std::exchange(BeforeNs, E.SpentNs);
    if (E.Process)
      break;
    Cycles.push_back(E.Taken.cycles());
    if (Cycles.size() > 1 && !E.Taken.Preempted)
      Lengths.push_back(Ns);
  }
  return Lengths.size() >= 2 * Window &&
         (std::ranges::max(Lengths) >
              LongPauseNs + OverUsual * median(Lengths) ||
          median(Samples(Cycles).last(Window)) <
              FarLower * quantile(Samples(Cycles).first(Window), 0));
}

} // namespace jitbench
