// Where and how a run takes place.

#ifndef JITBENCH_ENGINE_RUNCONTEXT_H
#define JITBENCH_ENGINE_RUNCONTEXT_H

#include "jitbench/Build/Builder.h"
#include "jitbench/Build/Recipe.h"

namespace jitbench {

std::string versionText();

/// All but the timer's cost and the libraries, which are known later.
Context describeRun(const Request &Asked, llvm::ArrayRef<Recipe> Recipes);

/// The standard libraries: those of C++ or, with no such source, that of C.
std::string describeLibraries(const Programs &Built);

} // namespace jitbench

#endif
