// Finds the text that --set replaces.

#ifndef JITBENCH_LIB_FRONTEND_HARNESS_SETTABLES_H
#define JITBENCH_LIB_FRONTEND_HARNESS_SETTABLES_H

#include "Discover.h"

namespace clang {
class Preprocessor;
class QualType;
} // namespace clang

namespace jitbench {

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

} // namespace jitbench

#endif
