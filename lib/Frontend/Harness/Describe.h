// Works out from the AST how the harness is to call a function.

#ifndef JITBENCH_LIB_FRONTEND_HARNESS_DESCRIBE_H
#define JITBENCH_LIB_FRONTEND_HARNESS_DESCRIBE_H

#include "Discover.h"
#include "Harness.h"

namespace jitbench {

class TokenLog;

Signature describe(const clang::FunctionDecl &F, const TokenLog &Tokens,
                   const CompileJob &Job);
InternalVariable describe(const clang::VarDecl &V);

} // namespace jitbench

#endif
