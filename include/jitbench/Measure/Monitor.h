// How measuring keeps in touch with its surroundings.

#ifndef JITBENCH_MEASURE_MONITOR_H
#define JITBENCH_MEASURE_MONITOR_H

#include "jitbench/Core/Run.h"
#include <functional>

namespace jitbench {

struct Monitor {
  std::function<void(double Fraction)> Progress = [](double) {};
  std::function<bool()> Interrupted = [] { return false; };
  /// A steady clock, which tests replace.
  std::function<double()> NowNs = steadyNowNs;
  /// Moves timing to another CPU of the same kind, if one is free.
  std::function<void()> ChangeCpu = [] {};
};

} // namespace jitbench

#endif
