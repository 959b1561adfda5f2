// Ties the names in a request to cases. Unknown names, and having nothing to
// compare, are errors.

#ifndef JITBENCH_JUDGE_PLANNING_H
#define JITBENCH_JUDGE_PLANNING_H

#include "jitbench/Judge/Case.h"
#include "jitbench/Options/Request.h"

namespace jitbench {

/// The saved results may hold a run's baseline, but no gate can rest on it: it
/// is one of several, or cold where the run is hot.
struct UnfitBaseline : llvm::ErrorInfo<UnfitBaseline, llvm::StringError> {
  using ErrorInfo::ErrorInfo;
  static inline char ID;
};

/// Erases the cases that --filter leaves out, and gives their names.
std::vector<std::string> applyFilter(std::vector<Case> &All,
                                     const Selection &Asked);

/// Those that \p Name means: one benchmark, or each point of its sweep, in the
/// variant that "name [variant]" names or else in all.
llvm::Expected<std::vector<Case *>> lookUp(llvm::StringRef Name,
                                           llvm::MutableArrayRef<Case> All);

/// The steps of planning, in their order.
struct Planner {
  /// With the results in the file that --against names.
  llvm::Error pairWithSaved(RunResults Saved);
  llvm::Error pairWithBaseline();
  /// Pairs variants and versions, and ties the gates to their cases.
  llvm::Error finish();

  llvm::MutableArrayRef<Case> All;
  const ComparisonOptions &Asked;
  ComparisonPlan &Plan;
  /// It has this run's context, and receives notes.
  RunResults &Results;
};

} // namespace jitbench

#endif
