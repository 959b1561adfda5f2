// Results to standard output and to files.

#ifndef JITBENCH_LIB_DRIVER_OUTPUT_H
#define JITBENCH_LIB_DRIVER_OUTPUT_H

#include "jitbench/Options/Request.h"

namespace jitbench {

/// Before measuring, so that no run is wasted and no input is overwritten.
llvm::Error checkOutputs(const Request &Asked);

/// Each file appears whole or not at all.
llvm::Error writeOutputs(const RunResults &Results, const OutputOptions &Asked);

} // namespace jitbench

#endif
