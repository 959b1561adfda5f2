// Which registers can hold a value, as asm constraints.

#ifndef JITBENCH_LIB_FRONTEND_HARNESS_REGISTERS_H
#define JITBENCH_LIB_FRONTEND_HARNESS_REGISTERS_H

#include "Harness.h"

namespace clang {
class FunctionDecl;
class QualType;
} // namespace clang

namespace jitbench {

/// Gives none if a value of \p Type needs more than \p Most within \p User.
Pieces registersFor(clang::QualType Type, const clang::FunctionDecl &User,
                    unsigned Most);

} // namespace jitbench

#endif
