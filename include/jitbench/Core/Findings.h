// What --explain and --profile find, for Report to word.

#ifndef JITBENCH_CORE_FINDINGS_H
#define JITBENCH_CORE_FINDINGS_H

#include "jitbench/Core/Result.h"

namespace jitbench {

struct Explanation {
  /// Nothing in a loop of the program's own.
  std::optional<bool> Inlined;
  struct Code {
    /// The hottest loop within a call, or else all of the call.
    bool IsLoop = false;
    /// Empty within the timing loop.
    std::string Function;
    std::string Assembly;
    uint64_t Passes = 0;
    /// By LLVM's model; without one, Bottleneck says why there is none.
    std::optional<double> CyclesPerPass;
    std::string Bottleneck;
    /// The optimizer's own, the most telling first.
    std::vector<std::string> Remarks;
  };
  std::optional<Code> Hot;
};

struct CalledFunction {
  std::string Name;
  /// In one run of the program. The time includes what it calls.
  double Calls = 0, InclusiveNs = 0;
  double Share = 0;
};

struct Profiled {
  /// The hottest first.
  std::vector<ProfileLine> Lines;
  std::vector<ProfileStack> Stacks;
  size_t Samples = 0;
  struct File {
    std::string ShownName;
    std::vector<std::string> Lines;
  };
  std::map<std::string, File> Files;
  struct Instruction {
    std::string Text;
    uint64_t Offset = 0;
    double Share = 0;
  };
  /// The hottest functions in order, by name. The timing loop has none.
  std::vector<std::pair<std::string, std::vector<Instruction>>> Functions;
};

} // namespace jitbench

#endif
