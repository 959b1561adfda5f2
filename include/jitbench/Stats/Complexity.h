// How time grows with size.

#ifndef JITBENCH_STATS_COMPLEXITY_H
#define JITBENCH_STATS_COMPLEXITY_H

#include "jitbench/Core/Run.h"

namespace jitbench {

/// Fills in the complexity that fits Points best. False unless there are three
/// distinct sizes, all at least 1, with times above zero.
bool fitComplexity(Scaling &Sweep);

} // namespace jitbench

#endif
