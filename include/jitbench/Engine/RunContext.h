// Where and how a run takes place.

#ifndef JITBENCH_ENGINE_RUNCONTEXT_H
#define JITBENCH_ENGINE_RUNCONTEXT_H

#include "jitbench/Build/Recipe.h"

namespace jitbench {

std::string versionText();

/// All but the timer's cost, which measuring finds.
Context describeRun(const Request &Asked, llvm::ArrayRef<Recipe> Recipes);

} // namespace jitbench

#endif
