// The process in which one benchmark runs, and Measure's view of it.

#ifndef JITBENCH_JIT_WORKER_H
#define JITBENCH_JIT_WORKER_H

#include "jitbench/JIT/Executor.h"
#include "jitbench/Measure/Runner.h"
#include "jitbench/Support/Subprocess.h"

namespace jitbench {

class Worker;

struct WorkerOptions {
  protocol::Entries Harness;
  /// If set, the worker is forked from this one and not from the executor.
  Worker *Template = nullptr;
  /// The program's argv, and files for its standard input and output.
  std::vector<std::string> Arguments;
  std::string Input, Output;
  /// What it writes to standard error is never shown.
  bool Quiet = false;
  /// The CPU to time on at the moment, or -1.
  std::function<int()> Cpu = [] { return -1; };
  /// Whether its calls can depend on more than its own memory.
  bool ReadsOutside = true;
  /// For start-up code, and for any one batch.
  std::optional<double> TimeoutNs;
  /// How much longer than the timeout a batch of many calls may take.
  double BatchAllowanceNs = 0;
  uint64_t MemoryLimit = UINT64_MAX;
  std::function<bool()> Interrupted = [] { return false; };
  bool PerfMap = false;
  bool AllowDebugger = false;
  /// See protocol::Mailbox for these.
  uint32_t StackShift = 0, HeapShift = 0;
  protocol::Observation Observe = protocol::Observation::None;
  std::string Report;
  std::vector<protocol::Event> Events;
  values::Plan Values;
  protocol::Regime Conditions;
  Procedure Between;
  /// The functions for Batch::CodeCopies, as the executor numbers them.
  std::vector<size_t> Copied;
  /// What Values.Nodes is to point at.
  std::vector<values::Node> Nodes;
  /// Says why the processor has refused an instruction.
  std::function<std::string(llvm::ArrayRef<uint8_t>)> DescribeIllegal;
};

/// None of the snippet's code runs before the first run() or finish().
class Worker : public Runner {
public:
  Worker(std::shared_ptr<Executor> Parent, WorkerOptions Options);
  /// Gives the program's destructors a moment to run, and then kills it.
  ~Worker() override;

  std::optional<std::vector<Timing>>
  run(std::span<const Batch> Batches) override;
  std::string error() const override { return Failure; }
  bool hasCopies() const override {
    return Box->HasCopies && !Options.Conditions.Cold &&
           !Options.Between.interrupts();
  }
  std::vector<float> callTimes() const override;
  void endTurn() override;
  void beginExit() override;
  uint64_t dataBytes() const override;
  std::optional<uint64_t> stateHash() override;

  /// Lets the program run to its end, and gives its exit status; nothing if it
  /// crashed or had failed.
  std::optional<int> finish();
  /// Runs a template up to its loops. False if it fails, or has started
  /// threads, which no fork would keep.
  bool prepareTemplate() {
    return run({{Batch{Loop::Single, 0}}}) && !Box->HasThreads;
  }
  /// Takes the place of WorkerOptions::Copied, before any copy is made.
  void copyFunctions(llvm::ArrayRef<size_t> Numbers, uint64_t CallsPerCopy);
  /// The end of what it wrote to standard error, once it has ended.
  std::string errorOutput() const;
  int pid() const { return Pid; }
  /// What the worker reported about the last run().
  protocol::Mailbox &mailbox() const { return *Box; }

private:
  void storeArguments();
  uint64_t residentBytes() const;
  int forkWorker(unsigned MailboxIndex);
  bool exitsByItself() const;
  void giveTurn(std::span<const Batch> Batches);
  bool takeTurn(std::span<const Batch> Batches);
  bool waitForEnd(double LimitNs);
  void abort(const std::string &Reason);
  void abortForMemory();
  void noteEnd();

  std::shared_ptr<Executor> Parent;
  WorkerOptions Options;
  unsigned Index = 0;
  protocol::Mailbox *Box = nullptr;
  int Pid = 0;
  bool Stopped = false;
  double MemoryCheckedNs = 0;
  std::string Failure;
  std::optional<MemoryFile> CallTimes;
};

} // namespace jitbench

#endif
