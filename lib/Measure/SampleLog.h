// Every reading of one benchmark, and the figures that its samples give.

#ifndef JITBENCH_LIB_MEASURE_SAMPLELOG_H
#define JITBENCH_LIB_MEASURE_SAMPLELOG_H

#include "jitbench/Measure/BatchTimer.h"
#include "jitbench/Stats/Summary.h"

namespace jitbench {

class SampleLog {
public:
  struct Entry {
    Reading Taken;
    Objective Purpose;
    /// Whether the core was quiet.
    bool Clean;
    /// Process N is at offset N % Offsets.
    unsigned Process;
    /// Of the time spent in that process.
    double SpentNs;
    int64_t Timestamp;
  };

  void add(const Entry &New);
  /// Turns the samples so far into warm-up, or with \p Forget removes them.
  void discardSamples(bool Forget);

  const std::vector<Entry> &entries() const { return Entries; }
  const std::vector<Reading> &samples() const { return Kept; }
  /// Those that gave samples.
  size_t processes() const { return Firsts.size(); }

  /// Of time or cycles: for one process, within it; for several, the range in
  /// which another run would find it.
  Estimate estimate(double (*Figure)(const Reading &), Statistic Reported,
                    double Confidence) const;
  /// The statistic of each process, by the offset of its code.
  std::vector<std::vector<double>> byOffset(double (*Figure)(const Reading &),
                                            Statistic Reported) const;
  std::vector<Measurement> activity() const;

private:
  std::vector<Entry> Entries;
  std::vector<Reading> Kept;
  /// For each process, the index of its first sample.
  std::map<unsigned, size_t> Firsts;
};

inline double timeOf(const Reading &R) { return R.TimeNs; }
inline double cyclesOf(const Reading &R) { return R.cycles(); }

} // namespace jitbench

#endif
