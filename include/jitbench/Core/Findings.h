// What --explain and --profile find, for Report to word.

#ifndef JITBENCH_CORE_FINDINGS_H
#define JITBENCH_CORE_FINDINGS_H

#include "jitbench/Core/Result.h"

namespace jitbench {

/// For one call, by the models of the caches and of the predictor.
struct ModelledMisses {
  struct Figures {
    /// In the first level and in the last, and those of them that a prefetcher
    /// could foresee.
    double Cache[2] = {}, InOrder[2] = {};
    double Branch = 0;
  };
  bool OfCaches = false, OfBranches = false;
  Figures All;
  /// By "file:line", or by function where there is no line.
  std::map<std::string, Figures> ByPlace;
};

/// What limits a loop by LLVM's model of the processor.
enum class LoopLimit { Throughput, Chain, Divider };

enum class Cause {
  Unknown,
  Waiting,
  Allocation,
  Branches,
  Caches,
  Library,
  Chain,
  Divider,
  Throughput
};

struct Explanation {
  ModelledMisses Misses;
  Cause Why = Cause::Unknown;
  /// The line of that cause, and the instructions or the function behind it.
  std::string Place, Culprit;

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
    LoopLimit By = LoopLimit::Throughput;
    std::string Culprit;
    /// The optimizer's own, at hot lines.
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
