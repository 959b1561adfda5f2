// Finds the text that --set replaces.

#ifndef JITBENCH_LIB_FRONTEND_HARNESS_SETTABLES_H
#define JITBENCH_LIB_FRONTEND_HARNESS_SETTABLES_H

#include "Discover.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace jitbench {

/// Default arguments, file-scope variables, enumerators, type aliases and
/// macros of the main file that go by one of \p Names.
std::vector<Settable> findSettables(clang::ASTContext &AST,
                                    clang::Preprocessor &PP,
                                    const std::vector<std::string> &Names);

} // namespace jitbench

#endif
