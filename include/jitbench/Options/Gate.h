// The conditions of --expect.

#ifndef JITBENCH_OPTIONS_GATE_H
#define JITBENCH_OPTIONS_GATE_H

#include "jitbench/Core/Run.h"
#include "llvm/Support/Error.h"

namespace jitbench {

enum class Quantity {
  Time,
  Cycles,
  Allocations,
  Bytes,
  Instructions,
  CodeBytes,
  CompileTime
};
constexpr auto namesOf(Quantity) {
  return words("time", "cycles", "allocations", "bytes", "instructions",
               "code-bytes", "compile-time");
}

enum class Relation { Less, AtMost, Greater, AtLeast, Equal };

/// Name's quantity stands in a relation to Limit, or to Limit times Other's.
struct Gate {
  std::string Text;
  Quantity What = Quantity::Time;
  std::string Name;
  Relation How = Relation::Less;
  /// A time is in nanoseconds.
  double Limit = 0;
  std::string Other;

  /// Whether the timing of calls decides it.
  bool isTimed() const {
    return What == Quantity::Time || What == Quantity::Cycles;
  }
  /// Whether it is known exactly.
  bool isCount() const { return !isTimed() && What != Quantity::CompileTime; }
};

llvm::Expected<Gate> parseGate(llvm::StringRef Text);

/// Held if all of \p Bounds satisfies the relation, and failed if none does.
GateOutcome decide(Interval Bounds, Relation How, double Limit);

} // namespace jitbench

#endif
