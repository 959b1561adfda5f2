// Takes one snippet through the stages.

#ifndef JITBENCH_LIB_DRIVER_SESSION_H
#define JITBENCH_LIB_DRIVER_SESSION_H

#include "Subject.h"

namespace jitbench {

/// If \p Latest holds builds, they are compared with as the previous version.
/// It receives this version's.
llvm::Expected<RunResults> measureSnippet(const Snippet &S, Workshop &Shop,
                                          Builds *Latest = nullptr);

/// --list and --once. Gives the exit status.
llvm::Expected<int> visitSnippet(const Snippet &S, Workshop &Shop,
                                 llvm::StringRef NamePrefix);

} // namespace jitbench

#endif
