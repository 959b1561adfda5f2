// Searches the lists of passes that two sides run.

#ifndef JITBENCH_ENGINE_PASSSEARCH_H
#define JITBENCH_ENGINE_PASSSEARCH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <string>

namespace jitbench {

using PassList = llvm::ArrayRef<std::string>;

/// The first count of passes at which \p Holds, given that it does at \p Count
/// and not at zero. Nothing if it cannot be told.
std::optional<size_t>
findFirst(size_t Count, llvm::function_ref<std::optional<bool>(size_t)> Holds);

/// Whether step \p InOld of \p Old comes no later than step \p InNew of \p New,
/// going by the passes that the two share. Steps count from one.
bool comesFirst(PassList Old, size_t InOld, PassList New, size_t InNew);

/// Gives the variant's time over the baseline's, when each has run so many of
/// its passes.
using PassRatio = llvm::function_ref<std::optional<double>(size_t BaselineLimit,
                                                           size_t OwnLimit)>;
/// At the largest int, an older Clang would not list its passes.
constexpr size_t NoLimit = INT32_MAX - 1;

/// Stops both pipelines at the same place, and gives the step at which the
/// variant has lost half of the difference; zero if it has from the start.
std::optional<size_t> findSlowingPass(PassList Baseline, PassList Own,
                                      double FullRatio, PassRatio RatioAt);

} // namespace jitbench

#endif
