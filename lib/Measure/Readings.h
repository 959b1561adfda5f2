// One figure of many readings.

#ifndef JITBENCH_LIB_MEASURE_READINGS_H
#define JITBENCH_LIB_MEASURE_READINGS_H

#include "jitbench/Measure/BatchTimer.h"
#include <functional>

namespace jitbench {

template <typename Projection>
std::vector<double> column(std::span<const Reading> Readings,
                           Projection Figure) {
  std::vector<double> Values;
  Values.reserve(Readings.size());
  for (const Reading &R : Readings)
    Values.push_back(std::invoke(Figure, R));
  return Values;
}

} // namespace jitbench

#endif
