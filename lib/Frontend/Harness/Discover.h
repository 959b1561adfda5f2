// Finds the benchmarks in a parsed file.

#ifndef JITBENCH_LIB_FRONTEND_HARNESS_DISCOVER_H
#define JITBENCH_LIB_FRONTEND_HARNESS_DISCOVER_H

#include "jitbench/Frontend/Unit.h"

namespace clang {
class ASTContext;
class Decl;
class FunctionDecl;
class NamedDecl;
class VarDecl;
} // namespace clang

namespace jitbench {

struct Discovery {
  std::vector<clang::FunctionDecl *> Benchmarks;
  std::vector<PassedOver> Others;
  /// Mutable variables with internal linkage that the file defines or uses.
  std::vector<const clang::VarDecl *> InternalVariables;
};

/// The main file's declarations at namespace scope, namespaces flattened.
std::vector<clang::Decl *> mainFileDeclarations(clang::ASTContext &AST);

/// If there are any \p Requested names, finds those functions instead.
Discovery discover(clang::ASTContext &AST,
                   const std::vector<std::string> &Requested);

/// The qualified name, without anonymous namespaces.
std::string benchmarkName(const clang::NamedDecl &D);
Location locationOf(const clang::Decl &D);

} // namespace jitbench

#endif
