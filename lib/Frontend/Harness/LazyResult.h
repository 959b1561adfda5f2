// Results that put their work off until something uses them.

#ifndef JITBENCH_LIB_FRONTEND_HARNESS_LAZYRESULT_H
#define JITBENCH_LIB_FRONTEND_HARNESS_LAZYRESULT_H

#include <string>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace jitbench {

/// Such as "a lazy view"; empty for an ordinary result.
std::string describeLazyResult(const clang::FunctionDecl &F);

} // namespace jitbench

#endif
