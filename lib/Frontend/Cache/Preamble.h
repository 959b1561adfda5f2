// The #include lines at the top of a snippet, which are worth precompiling.

#ifndef JITBENCH_LIB_FRONTEND_CACHE_PREAMBLE_H
#define JITBENCH_LIB_FRONTEND_CACHE_PREAMBLE_H

#include "jitbench/Harness/Unit.h"

namespace jitbench {

constexpr char PreambleFileName[] = "<jitbench includes>";

struct Preamble {
  /// The directives alone, so that edits to the rest leave it as it is.
  CompileJob Header;
  /// The job with blanks in their place, so that lines and offsets hold.
  CompileJob Rest;
};

std::optional<Preamble> splitPreamble(const CompileJob &Job);

} // namespace jitbench

#endif
