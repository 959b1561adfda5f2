// What a process has recorded of its calls; see ABI/Values.h.

#ifndef JITBENCH_LIB_ANSWERS_RECORDING_H
#define JITBENCH_LIB_ANSWERS_RECORDING_H

#include "jitbench/Core/Run.h"
#include "jitbench/Harness/Unit.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringRef.h"
#include <memory>
#include <set>

namespace jitbench {

/// A parameter, a result or a variable, at one moment.
struct RecordedValue {
  const Shape *Of = nullptr;
  uint64_t Hash = 0;
  llvm::StringRef Chunks;
};

struct RecordedCall {
  /// The result comes last in After.
  std::vector<RecordedValue> Before, After;
};

struct Recording {
  std::shared_ptr<const std::string> Bytes;
  std::vector<RecordedCall> Calls;
  /// Variables, before the first call and after the last.
  RecordedCall Variables;
  std::string Output;
};

/// Nothing if \p Bytes end too soon. The shapes must outlive the result.
std::optional<Recording> parseRecording(std::string Bytes,
                                        const FoundBenchmark &B,
                                        llvm::ArrayRef<Shape> Variables,
                                        size_t Calls);

struct Scalar {
  enum { Integer, Float, Size, Address, Opaque } Kind;
  const Shape *Of;
  /// This holds any integer of 64 bits.
  long double Value;
};

struct Decoded {
  /// Without padding, and with the elements of sets sorted.
  std::vector<Scalar> Scalars;
  /// Whether the value goes on past them.
  bool Truncated = false;
  /// The address and the size of each run of it.
  std::vector<std::pair<uint64_t, uint64_t>> Places;
};

Decoded decode(const RecordedValue &Value);
/// Such as "[3].x", for the scalar at \p Index.
std::string pathTo(const RecordedValue &Value, size_t Index);
std::string describe(const Scalar &S);

/// NaNs are the same, and a size that is unknown is as any other.
bool areSame(const Scalar &A, const Scalar &B);
/// Of standard output.
llvm::SmallVector<llvm::StringRef> wordsOf(llvm::StringRef Output);

// Comparison.cpp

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

} // namespace jitbench

#endif
