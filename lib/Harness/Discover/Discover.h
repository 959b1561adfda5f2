// Finds the benchmarks in a parsed file, and what else its AST says of them.

#ifndef JITBENCH_LIB_HARNESS_DISCOVER_DISCOVER_H
#define JITBENCH_LIB_HARNESS_DISCOVER_DISCOVER_H

#include "jitbench/Harness/Unit.h"

namespace clang {
class ASTContext;
class Decl;
class FunctionDecl;
class NamedDecl;
class Preprocessor;
class QualType;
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
  /// defines, and its functions' static ones.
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

/// Default arguments, file-scope variables, enumerators, type aliases and
/// macros that go by one of the job's names: in the main file, or failing that
/// in a header that is not the system's.
std::vector<Settable> findSettables(clang::ASTContext &AST,
                                    clang::Preprocessor &PP,
                                    const CompileJob &Job);

bool isString(clang::QualType Type);
/// Those of the job's values that are no expression by themselves.
std::vector<std::string> bareWords(clang::ASTContext &AST,
                                   clang::Preprocessor &PP,
                                   const CompileJob &Job);

/// Such as "a lazy view"; empty for an ordinary result.
std::string describeLazyResult(const clang::FunctionDecl &F);

/// The constants other than zero that it can return. A checksum is computed.
std::vector<int> failureStatusesOf(const clang::FunctionDecl &Main);

} // namespace jitbench

#endif
