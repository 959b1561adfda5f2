// What posted code leaves to a program that is not there: variables that
// nothing sets, and functions that nothing defines.

#ifndef JITBENCH_LIB_HARNESS_DISCOVER_MISSING_H
#define JITBENCH_LIB_HARNESS_DISCOVER_MISSING_H

#include "Discover.h"

namespace jitbench {

/// In the order of their declarations. Unless the file \p IsAlone, another
/// could set those that it can name.
std::vector<const clang::VarDecl *> findUnsetVariables(clang::ASTContext &AST,
                                                       bool IsAlone);

/// The functions and variables of the main file that \p Root leads to.
std::vector<const clang::NamedDecl *>
findUsedBy(const clang::FunctionDecl &Root);

/// Nothing if \p D is defined, or if nothing could take its place.
std::optional<StandIn> standInFor(const clang::NamedDecl &D);

/// The elements that stand in for an array of unknown size.
constexpr uint64_t UnknownBound = 1 << 14;

} // namespace jitbench

#endif
