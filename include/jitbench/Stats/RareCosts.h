// Costs that only some calls pay.

#ifndef JITBENCH_STATS_RARECOSTS_H
#define JITBENCH_STATS_RARECOSTS_H

#include "jitbench/Stats/Summary.h"

namespace jitbench {

struct RareCost {
  enum {
    /// At equal distances.
    Periodic,
    Irregular,
    /// Ever larger and ever rarer, as when a table doubles.
    Growing
  } Kind;
  /// So many steps in a row hold their share of it: any such run, or for a
  /// growing cost the first.
  double Steps;
  /// How often it was seen.
  size_t Count;
};

/// \p Costs are those of equal steps through a sequence of calls. A step that
/// is within the share \p Tolerance of their median is an ordinary one. Gives
/// nothing where the median does for the mean, or the level itself moves.
std::optional<RareCost> findRareCost(Samples Costs, double Tolerance);

} // namespace jitbench

#endif
