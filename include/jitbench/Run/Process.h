// A process that runs one benchmark, on whatever machine.

#ifndef JITBENCH_RUN_PROCESS_H
#define JITBENCH_RUN_PROCESS_H

#include "jitbench/Measure/Runner.h"
#include "jitbench/Run/Benchmark.h"
#include <bitset>
#include <cstring>

namespace jitbench {

/// One that a recording holds. Without a Locator, it is found by its Symbol.
struct RecordedVariable {
  Shape Of;
  unsigned Object = 0;
};

/// What a process is started for. By default, that is timing.
struct Job {
  /// A Program runs its main, with no harness. A Template stops short of the
  /// program's own loops, for its host to fork.
  enum { Calls, Program, Template } Runs = Calls;
  ProcessLayout Where;
  protocol::Substitution Substituted = {};
  protocol::Observation Observe = {};
  std::vector<protocol::Event> Events;
  values::Plan Values;
  protocol::Regime Conditions;
  /// Standard output is kept, and nothing that it writes is shown.
  bool KeepsOutput = false, Quiet = false;
  /// In place of the host's.
  std::optional<double> TimeoutNs;
  /// For answers: the variables, and the numbers and variations of the calls.
  llvm::ArrayRef<RecordedVariable> Variables;
  std::vector<uint64_t> Explored;
  std::vector<values::Variation> Variations;
  /// See protocol::Mailbox.
  uint64_t KeptEvery = 0;
};

using Counts = std::array<uint64_t, protocol::MaxCounts>;

/// What a process has reported so far. See protocol::Mailbox.
struct Reported {
  /// For each batch of the last run.
  std::array<Counts, MaxBatches> Counted = {};
  /// The events that could not be opened.
  std::bitset<protocol::MaxCounts> Refused;
  Changes Changed;
  uint64_t SharedBytes = 0;
  values::Findings Tried;
  bool HasThreads = false;
  /// It has crashed as it would on an address that is not aligned.
  bool Misaligned = false;
  /// The signal that has ended it, if any.
  int Signal = 0;
  bool StackOverflow = false;
  /// All that it has written to standard error.
  uint64_t ErrorBytes = 0;
  /// A loop of the program's own has declined to run, or has given up.
  bool Skipped = false, GaveUp = false;
  /// It has met an instruction that the processor refuses, and that is no trap.
  bool LacksFeature = false;
  probes::ProgramRun Whole;
};

struct PlacedFunction {
  CodeRef Code;
  protocol::Range Addresses;
  /// The same in every link of one program.
  size_t Number = 0;
};

/// None of the program's code runs before the first run() or finish(). By
/// itself, this class stands for a process that could not be started.
class Process : public Runner {
public:
  /// The Report holds the blocks, the stacks or the answers that a Job asks
  /// for.
  enum Stream { Report, Output, Errors };

  explicit Process(std::string Failure = "") : Failure(std::move(Failure)) {}

  std::optional<std::vector<Timing>> run(std::span<const Batch>) override {
    return std::nullopt;
  }
  std::string error() const override { return Failure; }
  bool hasCopies() const override { return false; }
  /// Lets the program run to its end, and gives its exit status; nothing if it
  /// crashed or had failed.
  virtual std::optional<int> finish() { return std::nullopt; }

  virtual Reported reported() const { return {}; }
  virtual std::string read(Stream) const { return ""; }
  /// With a loop of the program's own.
  virtual hosted::Exchange &exchange() {
    static hosted::Exchange Unheard;
    return Unheard;
  }
  /// These change what its benchmark's survey has said. Functions are given
  /// before any copy is made.
  virtual void follow(const Procedure &) {}
  virtual void copyFunctions(llvm::ArrayRef<size_t> Numbers,
                             uint64_t CallsPerCopy) {}

  /// Nothing outside the program.
  virtual std::optional<PlacedFunction> functionAt(uint64_t Address) const {
    return std::nullopt;
  }
  /// For each address, its frames from the innermost out.
  virtual std::vector<std::vector<SourceFrame>>
  framesAt(llvm::ArrayRef<uint64_t> Addresses) const {
    return {};
  }
  virtual int pid() const { return 0; }

protected:
  std::string Failure;
};

/// Of a field to which the program could have written anything.
template <size_t Size> std::string textIn(const char (&Field)[Size]) {
  return {Field, strnlen(Field, Size)};
}

} // namespace jitbench

#endif
