// What a folder's comparisons come to.

#ifndef JITBENCH_LIB_REPORT_SUMMARY_H
#define JITBENCH_LIB_REPORT_SUMMARY_H

#include "jitbench/Core/Run.h"

namespace jitbench {

/// Whether variants or versions were compared over several files.
bool isSuite(const RunResults &Results);

/// Such as "Gate failed: 2 slower, 48 identical".
std::string verdictOf(const RunResults &Results);

/// Those with this verdict, the largest change first.
std::vector<const Comparison *> changesBySize(const RunResults &Results,
                                              Verdict Outcome);

/// "+12%", for a ratio.
std::string formatChange(double Ratio);

/// For the terminal.
std::string summarize(const RunResults &Results);

} // namespace jitbench

#endif
