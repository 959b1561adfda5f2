// Works out from the AST how the harness is to call a function.

#ifndef JITBENCH_LIB_HARNESS_SOURCE_DESCRIBE_H
#define JITBENCH_LIB_HARNESS_SOURCE_DESCRIBE_H

#include "Discover/Discover.h"
#include "Writer.h"

namespace jitbench {

class ShapeBuilder;
class TokenLog;

/// Fills in all that \p Found says of inputs and answers.
Signature describe(const Candidate &C, const TokenLog &Tokens,
                   const CompileJob &Job, ShapeBuilder &Shapes,
                   FoundBenchmark &Found);
Variable describe(const clang::VarDecl &V);

/// Gives none if a value of \p Type needs more than \p Most within \p User.
Pieces registersFor(clang::QualType Type, const clang::FunctionDecl &User,
                    unsigned Most);

} // namespace jitbench

#endif
