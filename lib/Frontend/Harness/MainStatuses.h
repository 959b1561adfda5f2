// The statuses by which a main says that it has failed.

#ifndef JITBENCH_LIB_FRONTEND_HARNESS_MAINSTATUSES_H
#define JITBENCH_LIB_FRONTEND_HARNESS_MAINSTATUSES_H

#include <vector>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace jitbench {

/// The constants other than zero that it can return. A checksum is computed.
std::vector<int> failureStatusesOf(const clang::FunctionDecl &Main);

} // namespace jitbench

#endif
