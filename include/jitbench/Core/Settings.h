// The settings of a timing experiment, and their presets.

#ifndef JITBENCH_CORE_SETTINGS_H
#define JITBENCH_CORE_SETTINGS_H

#include "jitbench/Core/Names.h"
#include <cstdint>

namespace jitbench {

enum class Experiment { Auto, Timeit, Perftest };
constexpr auto namesOf(Experiment) {
  return words("auto", "timeit", "perftest");
}

enum class Statistic { Median, Min, Mean };
constexpr auto namesOf(Statistic) { return words("median", "min", "mean"); }

enum class Compensation { Marginal, Subtract, None };
constexpr auto namesOf(Compensation) {
  return words("marginal", "subtract", "none");
}

/// Whether the branch predictor is kept from learning an input that repeats.
enum class Predictor { Fresh, Trained };
constexpr auto namesOf(Predictor) { return words("fresh", "trained"); }

/// What comparisons, and --fail-if-slower, are about.
enum class Metric { Time, Instructions };
constexpr auto namesOf(Metric) { return words("time", "instructions"); }

/// The default values are those of the `auto` preset.
struct Settings {
  Experiment Preset = Experiment::Auto;
  /// Warm-up measurements after calibration; none given means "until steady".
  std::optional<unsigned> Warmups;
  /// Taken whatever the time limit says.
  unsigned MinSamples = 3;
  /// The margin is not trusted on fewer samples than this.
  unsigned TrustedSamples = 24;
  unsigned MaxSamples = 10000;
  /// Relative margin of error to reach; none given means "take MaxSamples".
  std::optional<double> Margin = 0.01;
  /// An interval this narrow meets any margin, which near zero nothing could.
  double MarginFloorNs = 0.02;
  double Confidence = 0.95;
  Statistic Reported = Statistic::Median;
  Compensation Method = Compensation::Marginal;
  double BatchNs = 125e3;
  /// Whether batches may grow to take in a cost that only some of them pay.
  bool AdaptBatch = true;
  /// Wall time for one benchmark, the preparation of its inputs included.
  std::optional<double> TimeLimitNs = 1e9;
  /// Sampling goes on for this long though the margin is met.
  double MinTimeNs = 0;
  /// Calls in every batch, where that is not left to calibration.
  std::optional<uint64_t> FixedCalls;
  /// In a comparison, a smaller relative difference counts as none.
  double NoiseThreshold = 0.005;
  /// What Margin gives way to, little by little, where it is slow to be met.
  std::optional<double> LoosestMargin = 0.05;
  /// Decides the layout of every process.
  uint32_t Seed = 0;
  Predictor Branches = Predictor::Fresh;
  Metric Compared = Metric::Time;
  /// Whether a comparison that a gate waits for may go on past its time limit.
  bool ExtendsGates = true;

  /// Whether it samples in several processes, where time allows.
  bool replicates() const {
    return Preset == Experiment::Auto && Margin &&
           MaxSamples >= Settings().TrustedSamples;
  }
};

Settings presetSettings(Experiment Preset);

} // namespace jitbench

#endif
