// Tells whether the sides of a comparison compute the same.

#ifndef JITBENCH_ENGINE_ANSWERS_H
#define JITBENCH_ENGINE_ANSWERS_H

#include "jitbench/Engine/Launcher.h"
#include "jitbench/Engine/Recording.h"
#include "llvm/ADT/DenseSet.h"
#include <set>

namespace jitbench {

/// What differs between two runs of one side, and so is left out.
struct Unstable {
  llvm::DenseSet<const Shape *> Values;
  std::set<size_t> Words;
  bool AllOutput = false;

  void add(const Recording &First, const Recording &Again);
};

struct AnswerRules {
  std::string Baseline;
  /// Then a variable that one side writes and the other does not is an answer.
  bool OneFunction = false;
  bool UsesUnordered = false;
  /// About as many as may round within a call.
  double Operations = 0;
};

/// For a different answer, the detail continues a sentence that starts with
/// \p Own's name.
AnswerCheck compareAnswers(const Recording &Own, const Recording &Baseline,
                           const Unstable &LeftOut, const AnswerRules &Rules);

/// Runs both sides of each pairing, untimed, and adds the outcomes to \p Found.
void checkAnswers(llvm::ArrayRef<Benchmark> All,
                  llvm::ArrayRef<Pairing> Pairings, Launcher &Launch,
                  Compared &Found);

} // namespace jitbench

#endif
