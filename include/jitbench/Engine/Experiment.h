// Takes built programs through the stages, to their results.

#ifndef JITBENCH_ENGINE_EXPERIMENT_H
#define JITBENCH_ENGINE_EXPERIMENT_H

#include "jitbench/Engine/History.h"

namespace jitbench {

/// \p Saved are the results that --against names, if it names any.
llvm::Expected<RunResults>
runExperiment(const Programs &Built, const Request &Asked, const Context &Run,
              const std::optional<RunResults> &Saved, const Builder &Tools,
              const Progress &Watcher, const RevisionRecipes &RecipesAt);

/// Filters, compares and gates saved results anew, with no source at hand.
llvm::Expected<RunResults> reassess(const RunResults &Own, const Request &Asked,
                                    const std::optional<RunResults> &Saved);

} // namespace jitbench

#endif
