// Tells whether the sides of a comparison compute the same.

#ifndef JITBENCH_ANSWERS_ANSWERS_H
#define JITBENCH_ANSWERS_ANSWERS_H

#include "jitbench/Run/Host.h"

namespace jitbench {

/// Runs both, untimed. The slower takes about \p CallNs with the making of its
/// inputs, and \p Cycles without.
AnswerCheck checkAnswers(const Benchmark &Own, const Benchmark &Baseline,
                         double CallNs, double Cycles, Host &Where);

} // namespace jitbench

#endif
