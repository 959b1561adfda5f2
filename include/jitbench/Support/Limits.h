// How much of the machine this process may use, as in a container.

#ifndef JITBENCH_SUPPORT_LIMITS_H
#define JITBENCH_SUPPORT_LIMITS_H

#include <cmath>
#include <string>

namespace jitbench {

struct GroupLimits {
  double Processors = HUGE_VAL, MemoryBytes = HUGE_VAL;
};

/// The tightest of its control groups and of those above them, in either
/// version of the interface. \p Root stands before /proc and /sys.
GroupLimits readGroupLimits(const std::string &Root = "");

/// By its affinity and its quota; at least one.
unsigned usableProcessors();
double usableMemoryBytes();

} // namespace jitbench

#endif
