#include "jitbench/Core/Settings.h"

namespace jitbench {

Settings presetSettings(Experiment Preset) {
  Settings S;
  S.Preset = Preset;
  if (Preset == Experiment::Auto)
    return S;

  S.BatchNs = 1e6;
  S.AdaptBatch = false;
  S.MarginFloorNs = 0;
  S.LoosestMargin.reset();
  if (Preset == Experiment::Timeit) {
    S.Warmups = 0;
    S.TrustedSamples = S.MinSamples;
    S.MaxSamples = 11;
    S.Margin.reset();
    S.Method = Compensation::Subtract;
    S.TimeLimitNs = 15e9;
  } else {
    S.Warmups = 5;
    S.TrustedSamples = S.MinSamples = 4;
    S.MaxSamples = 256;
    S.Margin = 0.05;
    S.Reported = Statistic::Mean;
    S.TimeLimitNs.reset();
  }
  return S;
}

} // namespace jitbench
