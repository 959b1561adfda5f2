// The conditions of --expect.

#ifndef JITBENCH_OPTIONS_GATE_H
#define JITBENCH_OPTIONS_GATE_H

#include "jitbench/Core/Run.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace jitbench {

enum class Quantity {
  Time,
  Cycles,
  Allocations,
  Bytes,
  Instructions,
  PeakBytes,
  FirstLevelMisses,
  LastLevelMisses,
  BranchMisses,
  CodeBytes,
  CompileTime,
  ByteRate,
  ItemRate
};
constexpr auto namesOf(Quantity) {
  return words("time", "cycles", "allocations", "bytes", "instructions",
               "peak-bytes", "l1-misses", "ll-misses", "branch-misses",
               "code-bytes", "compile-time", "bytes_per_second",
               "items_per_second");
}

/// The counter that a gate on \p What reads.
inline CounterId counterFor(Quantity What) {
  return {What == Quantity::Instructions       ? CounterOrigin::Steps
          : What >= Quantity::FirstLevelMisses ? CounterOrigin::Model
                                               : CounterOrigin::Heap,
          std::string(nameOf(What))};
}

enum class Relation { Less, AtMost, Greater, AtLeast, Equal };

/// Name's quantity stands in a relation to Limit, or to Limit times Other's.
struct Gate {
  std::string Text;
  Quantity What = Quantity::Time;
  std::string Name;
  Relation How = Relation::Less;
  /// A time is in nanoseconds, and a rate per second.
  double Limit = 0;
  std::string Other;

  /// Unless zero, that side is a percentile of single calls.
  double Rank = 0, OtherRank = 0;

  /// Whether it is the time of calls in a loop, whose ratios are paired.
  bool isTimed() const {
    return What <= Quantity::Cycles && !Rank && !OtherRank;
  }
  bool isRate() const { return What >= Quantity::ByteRate; }
  /// Whether it is known exactly.
  bool isCount() const {
    return What >= Quantity::Allocations && What <= Quantity::CodeBytes;
  }
  bool isOfHeap() const {
    return What == Quantity::Allocations || What == Quantity::Bytes ||
           What == Quantity::PeakBytes;
  }
};

/// Each of \p Expressions names a benchmark, even if it looks like "max(v)".
llvm::Expected<Gate> parseGate(llvm::StringRef Text,
                               llvm::ArrayRef<std::string> Expressions = {});

/// Held if all of \p Bounds satisfies the relation, and failed if none does.
GateOutcome decide(Interval Bounds, Relation How, double Limit);

} // namespace jitbench

#endif
