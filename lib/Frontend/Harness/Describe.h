// Works out from the AST how the harness is to call a function.

#ifndef JITBENCH_LIB_FRONTEND_HARNESS_DESCRIBE_H
#define JITBENCH_LIB_FRONTEND_HARNESS_DESCRIBE_H

#include "Discover.h"
#include "Harness.h"

namespace jitbench {

class ShapeBuilder;
class TokenLog;

/// Fills in all that \p Found says of inputs and answers.
Signature describe(const Candidate &C, const TokenLog &Tokens,
                   const CompileJob &Job, ShapeBuilder &Shapes,
                   FoundBenchmark &Found);
Variable describe(const clang::VarDecl &V);

} // namespace jitbench

#endif
