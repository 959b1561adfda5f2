// Other versions of a snippet, for --against and --watch.

#ifndef JITBENCH_LIB_DRIVER_VERSIONS_H
#define JITBENCH_LIB_DRIVER_VERSIONS_H

#include "Revision.h"

namespace jitbench {

/// Puts a recipe for the other version before those for each variant of \p S.
llvm::Error addOtherVersion(std::vector<Recipe> &Recipes, const Snippet &S,
                            Revision &Checkout);

/// Puts \p Previous, relabelled, before \p All.
void addPrevious(Builds &All, const Builds &Previous);

} // namespace jitbench

#endif
