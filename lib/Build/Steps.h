// The steps of a build, beside compiling.

#ifndef JITBENCH_LIB_BUILD_STEPS_H
#define JITBENCH_LIB_BUILD_STEPS_H

#include "jitbench/Build/Builder.h"

namespace jitbench {

/// \p Surveys have been parsed, and so know where the swept names are. Gives
/// each of them at each point, yet to be compiled.
llvm::Expected<Programs> expandSurveys(const Programs &Surveys,
                                       llvm::ArrayRef<Sweep> Sweeps);

/// Fills in all that follows from the compiled units.
llvm::Error resolveAll(const Programs &All, const Builder &Tools);

} // namespace jitbench

#endif
