// Failures that a caller has to tell from bad usage.

#ifndef JITBENCH_SUPPORT_ERRORS_H
#define JITBENCH_SUPPORT_ERRORS_H

#include "llvm/Support/Error.h"

namespace jitbench {

/// A source did not compile, or a program did not link.
struct NotBuilt : llvm::ErrorInfo<NotBuilt, llvm::StringError> {
  using ErrorInfo::ErrorInfo;
  static inline char ID;
};

/// The sources hold nothing to time.
struct NoBenchmark : llvm::ErrorInfo<NoBenchmark, llvm::StringError> {
  using ErrorInfo::ErrorInfo;
  static inline char ID;
};

template <typename Kind> llvm::Error failAs(const llvm::Twine &Message) {
  return llvm::make_error<Kind>(Message, llvm::inconvertibleErrorCode());
}

} // namespace jitbench

#endif
