// Which cases belong together.

#ifndef JITBENCH_LIB_JUDGE_NAMES_H
#define JITBENCH_LIB_JUDGE_NAMES_H

#include "jitbench/Judge/Judge.h"
#include "jitbench/Report/Wording/Messages.h"

namespace jitbench {

/// The one of \p Candidates that belongs beside \p Own, or null.
Case *partnerOf(const Case &Own, std::vector<Case *> Candidates);

/// What --baseline says, if it has the form NAME=VALUE.
std::optional<Assignment> baselineValue(llvm::StringRef Baseline);
/// \p Id at another point of the sweep, if it has that parameter.
BenchmarkId withValue(BenchmarkId Id, const Assignment &Set);

void noteOneSided(const std::string &Side, llvm::ArrayRef<std::string> Names,
                  RunResults &Results);

} // namespace jitbench

#endif
