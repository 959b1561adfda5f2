// Finds the costs that only some calls pay, from their times alone.

#ifndef JITBENCH_LIB_TIMEIT_WATCH_H
#define JITBENCH_LIB_TIMEIT_WATCH_H

#include <cstdint>
#include <functional>

namespace jitbench {

struct Watched {
  /// Any so many calls in a row hold their share of such a cost.
  uint64_t Period = 1;
  /// For one that comes ever more rarely, and so fits no period: what it adds
  /// to the mean call, and what an ordinary call takes.
  double SpreadNs = 0, OrdinaryNs = 0;
};

/// \p Call makes so many calls.
Watched watchCalls(const std::function<void(uint64_t)> &Call);

} // namespace jitbench

#endif
