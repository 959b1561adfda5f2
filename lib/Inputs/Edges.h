// The values at which code that handles a number is most likely to be wrong.

#ifndef JITBENCH_LIB_INPUTS_EDGES_H
#define JITBENCH_LIB_INPUTS_EDGES_H

#include "jitbench/Inputs/Exploration.h"

namespace jitbench {

/// Zero, one, the ends of its range, the limits of its type, and the constants
/// that it is compared with and their neighbours. The smallest come first.
std::vector<EdgeValue> edgesOf(const Shape &Number);
/// Powers of two and of ten, and the integers below them.
std::vector<EdgeValue> powersFor(const Shape &Integer);

/// Of a float's type, as far as a double can hold it.
double largestFloat(const values::Node &Float);

} // namespace jitbench

#endif
