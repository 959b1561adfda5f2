// What a process has recorded of its calls; see ABI/Values.h.

#ifndef JITBENCH_LIB_ANSWERS_RECORDING_H
#define JITBENCH_LIB_ANSWERS_RECORDING_H

#include "jitbench/Run/Process.h"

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
  /// As the call has left them.
  std::vector<RecordedValue> Variables;
  bool SawNonFinite = false;
};

/// How a process has ended before its last call did.
struct EarlyEnd {
  /// Continues a sentence that starts with the benchmark's name.
  std::string Cause;
  /// Of the call after those that were recorded.
  std::vector<RecordedValue> Inputs;
  /// If not, it was the making or the reading of a value that failed.
  bool InCall = false;
  bool TimedOut = false;
};

struct Recording {
  std::shared_ptr<const std::string> Bytes;
  /// Before the first call.
  std::vector<RecordedValue> Variables;
  /// Those that have ended.
  std::vector<RecordedCall> Calls;
  std::string Output;
  std::optional<EarlyEnd> Ended;
  /// What the calls have written besides.
  Message Unseen;

  const RecordedValue &variableBefore(size_t Call, size_t Index) const {
    return (Call ? Calls[Call - 1].Variables : Variables)[Index];
  }
};

/// It has Ended if \p Bytes hold fewer than \p Calls. The shapes must outlive
/// the result.
Recording parseRecording(std::string Bytes, const FoundBenchmark &B,
                         llvm::ArrayRef<RecordedVariable> Variables,
                         size_t Calls);

struct Scalar {
  enum : uint8_t { Integer, Float, Size, Address, Opaque } Kind;
  const Shape *Of;
  /// This holds any integer of 64 bits. That of an Opaque is a hash.
  long double Value;
  /// Its place in the outermost array or buffer, or -1.
  int64_t Element = -1;
  /// For an Address: what it leads to, and how many scalars follow for that.
  values::Reach To = {};
  size_t Following = 0;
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
/// Such as "n = 3, v = {1, 2}".
std::string describeValues(llvm::ArrayRef<RecordedValue> Values);

} // namespace jitbench

#endif
