// When a benchmark has been sampled enough, and what is then known of it.

#ifndef JITBENCH_LIB_MEASURE_STOPPINGRULE_H
#define JITBENCH_LIB_MEASURE_STOPPINGRULE_H

#include "SampleLog.h"
#include "jitbench/Measure/Sampler.h"

namespace jitbench {

/// \p UsedNs is always the time that counts against the limit.
class StoppingRule {
public:
  StoppingRule(const Settings &S, const Sufficiency &Enough,
               const SampleLog &Log)
      : S(S), Enough(Enough), Log(Log) {}

  void beginSampling(double UsedNs) { StartNs = UsedNs; }
  /// Within one process, where another sample would take \p SampleNs.
  std::optional<StopReason> afterSample(double UsedNs, double SampleNs);
  /// Where another process would take \p ProcessNs. With \p Hopeless, more
  /// than \p MinProcesses would not make the result any better.
  std::optional<StopReason> afterProcess(double UsedNs, double ProcessNs,
                                         size_t MinProcesses, bool Hopeless);
  /// Of the samples from index \p First on, those that lie well within the
  /// margin of the median of all.
  size_t countAgreeing(size_t First) const;
  /// Where sampling cannot go on.
  StopReason reasonToEnd(double UsedNs) const;

  /// Fills in the figures. Intervals reach at least \p LeastMargin either way.
  void summarize(BenchmarkResult &Result, double LeastMargin = 0) const;

private:
  bool marginMet(double UsedNs) const;
  bool outOfTime(double UsedNs, double NextNs) const;
  bool satisfied(double UsedNs, size_t Units);

  const Settings &S;
  const Sufficiency &Enough;
  const SampleLog &Log;
  double StartNs = 0;
  size_t NextCheck = 0, NextLook = 0;
};

} // namespace jitbench

#endif
