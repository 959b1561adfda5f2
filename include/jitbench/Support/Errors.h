// Failures that a caller has to tell from bad usage.

#ifndef JITBENCH_SUPPORT_ERRORS_H
#define JITBENCH_SUPPORT_ERRORS_H

#include "llvm/Support/Error.h"

namespace jitbench {

template <typename Tag>
struct ErrorOfKind : llvm::ErrorInfo<ErrorOfKind<Tag>, llvm::StringError> {
  using llvm::ErrorInfo<ErrorOfKind, llvm::StringError>::ErrorInfo;
  static inline char ID;
};

/// A source did not compile, or a program did not link.
using NotBuilt = ErrorOfKind<struct NotBuiltTag>;
/// The sources hold nothing to time.
using NoBenchmark = ErrorOfKind<struct NoBenchmarkTag>;
/// The filter leaves no benchmark, which in a suite is no error.
using NothingMatches = ErrorOfKind<struct NothingMatchesTag>;
/// The saved results may hold a run's baseline, but no gate can rest on it: it
/// is one of several, or cold where the run is hot.
using UnfitBaseline = ErrorOfKind<struct UnfitBaselineTag>;

template <typename Kind> llvm::Error failAs(const llvm::Twine &Message) {
  return llvm::make_error<Kind>(Message, llvm::inconvertibleErrorCode());
}

} // namespace jitbench

#endif
