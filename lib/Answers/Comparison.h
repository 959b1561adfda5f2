// Compares two recordings.

#ifndef JITBENCH_LIB_ANSWERS_COMPARISON_H
#define JITBENCH_LIB_ANSWERS_COMPARISON_H

#include "Recording.h"
#include "jitbench/Inputs/Exploration.h"
#include "jitbench/Report/Wording/Messages.h"
#include "llvm/ADT/DenseSet.h"
#include <set>

namespace jitbench {

class Host;

/// What differs between two runs of one side.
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
  /// The variables that the calls themselves can reach.
  llvm::StringSet<> Used;
  /// One for each call, unless they are the timed ones.
  llvm::ArrayRef<ExploredCall> Explored;
};

/// What a comparison has found so far, the first of each kind.
struct Evidence {
  void leaveOpen(const Message &Reason) { Gap = Gap ? Gap : Reason; }
  void leaveOut(const Message &Reason) {
    Omission = Omission ? Omission : Reason;
  }

  /// A Gap may hide a difference. An Omission is no part of an answer.
  Message Difference, Gap, Omission;
  /// Anything has been found the same, and anything other than zero.
  bool Compared = false, Telling = false;
  double Tolerance = 0;
};

/// What each step of a comparison works on.
struct Sides {
  const Recording &Own, &Base;
  const Unstable &OwnVaries, &BaseVaries;
  const AnswerRules &Rules;
  Evidence Found;
};

/// For a different answer, the detail continues a sentence that starts with the
/// name of the side that is not the baseline.
AnswerCheck compareAnswers(Sides Both);

AnswerCheck conclude(const Evidence &Found);

// Programs.cpp

AnswerCheck comparePrograms(const Benchmark &Own, const Benchmark &Baseline,
                            Host &Where);

// Values.cpp

/// A parameter, a result or a variable on both sides, after one call.
struct BothValues {
  size_t Call;
  const RecordedValue &Own, &Base;
  /// Null for a result.
  const RecordedValue *OwnBefore = nullptr, *BaseBefore = nullptr;

  bool isResult() const { return !OwnBefore; }
  Message name() const {
    return isResult() ? Message(msg::ItsResult) : Own.Of->Name;
  }
};
/// One value, over the calls.
void compareSeries(llvm::ArrayRef<BothValues> Series, Sides &Both);
/// Such as ", for n = 3".
Message forInputs(llvm::ArrayRef<RecordedValue> Inputs);

// Floats.cpp

enum class Closeness { Close, MayBeRounding, Apart };
struct FloatScale {
  /// The median magnitude of their kind, and that of the largest picked input.
  long double Typical = 0, Input = 0;
  /// About as many as may have rounded on the way to them.
  double Operations = 0;
};
/// \p Tolerance rises to the one that applies, unless they are apart.
Closeness compareFloats(const Scalar &A, const Scalar &B, FloatScale Scale,
                        double &Tolerance);

// Output.cpp

llvm::SmallVector<llvm::StringRef> wordsOf(llvm::StringRef Output);
void compareOutput(Sides &Both);

} // namespace jitbench

#endif
