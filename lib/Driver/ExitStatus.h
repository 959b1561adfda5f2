// How a run has ended, for scripts.

#ifndef JITBENCH_LIB_DRIVER_EXITSTATUS_H
#define JITBENCH_LIB_DRIVER_EXITSTATUS_H

#include "jitbench/Core/Run.h"
#include "jitbench/Options/Request.h"

namespace jitbench {

int exitStatusOf(const RunResults &Results, const OutputOptions &Asked);
/// For a run that \p Problem has left without results.
int exitStatusOf(const llvm::Error &Problem, const OutputOptions &Asked);

} // namespace jitbench

#endif
