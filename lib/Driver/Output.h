// Results to standard output and to files.

#ifndef JITBENCH_LIB_DRIVER_DELIVERY_H
#define JITBENCH_LIB_DRIVER_DELIVERY_H

#include "jitbench/Driver/Options.h"

namespace jitbench {

/// Before measuring, so that no run is wasted and no input is overwritten.
llvm::Error checkOutputs(const Options &Asked);

/// Each file appears whole or not at all.
llvm::Error deliver(const RunResults &Results, const Options &Asked);

int exitStatusOf(const RunResults &Results);

} // namespace jitbench

#endif
