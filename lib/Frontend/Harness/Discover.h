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

struct Candidate {
  clang::FunctionDecl *Function;
  std::string Name;
  /// Whether it cannot be called without made-up inputs.
  bool Posted = false;
};

struct Discovery {
  std::vector<Candidate> Benchmarks;
  bool DisplacesMain = false;
  std::vector<PassedOver> Others;
  /// Mutable variables that the file, or a header that it uses them from,
  /// defines.
  std::vector<const clang::VarDecl *> Variables;
};

/// The main file's declarations at namespace scope, namespaces flattened.
std::vector<clang::Decl *> mainFileDeclarations(clang::ASTContext &AST);

/// If there are any \p Requested names, finds those functions instead.
Discovery discover(clang::ASTContext &AST,
                   const std::vector<std::string> &Requested, bool MayMakeUp);

/// Declarations that make the parser instantiate the templates among
/// \p Requested, for discover() to find; empty if there are none.
std::string instantiateRequested(clang::ASTContext &AST,
                                 const std::vector<std::string> &Requested);

/// The qualified name, without anonymous namespaces.
std::string benchmarkName(const clang::NamedDecl &D);
Location locationOf(const clang::Decl &D);

} // namespace jitbench

#endif
