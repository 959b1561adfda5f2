// Tells whether the sides of a comparison compute the same.

#ifndef JITBENCH_ANSWERS_ANSWERS_H
#define JITBENCH_ANSWERS_ANSWERS_H

#include "jitbench/Run/Host.h"

namespace jitbench {

struct AnswerQuestion {
  const Benchmark &Own, &Baseline;
  /// What a call of the slower takes: with the making of its inputs, and
  /// without.
  double CallNs = 0, Cycles = 0;
  /// Gives a program as Builder::withChecks() makes it. That is only asked for
  /// where the sides seem to differ.
  std::function<const BuiltProgram *(const BuiltProgram &)> WithChecks;
};

/// Runs both, untimed.
AnswerCheck checkAnswers(const AnswerQuestion &Asked, Host &Where);

} // namespace jitbench

#endif
