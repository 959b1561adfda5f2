// Runs one side of a comparison, untimed.

#ifndef JITBENCH_LIB_ANSWERS_RECORDER_H
#define JITBENCH_LIB_ANSWERS_RECORDER_H

#include "Recording.h"
#include "jitbench/Inputs/Exploration.h"
#include "jitbench/Run/Host.h"

namespace jitbench {

struct Recorder {
  /// A \p Rerun has other addresses, clocks and unwritten memory.
  Recording record(llvm::ArrayRef<ExploredCall> Calls,
                   bool Rerun = false) const;
  /// What each call runs into in \p Checked, which is its program with checks.
  std::vector<values::Undefined> screen(llvm::ArrayRef<ExploredCall> Calls,
                                        const BuiltProgram &Checked) const;

  const Benchmark &Side;
  Host &Where;
  /// Zero unless the calls are explored ones, which may not end.
  double LimitNs = 0;
  std::vector<RecordedVariable> Variables;
};

// Variables.cpp

/// Gives each the variables that either can reach, under names by which they
/// can be paired. Returns the names of those that the calls themselves reach.
llvm::StringSet<> chooseVariables(Recorder &Own, Recorder &Base);

} // namespace jitbench

#endif
