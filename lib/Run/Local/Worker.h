// A process on this machine, which is forked from an executor and driven
// through a mailbox.

#ifndef JITBENCH_LIB_RUN_LOCAL_WORKER_H
#define JITBENCH_LIB_RUN_LOCAL_WORKER_H

#include "jitbench/JIT/Executor.h"
#include "jitbench/Run/Host.h"
#include "jitbench/Support/Subprocess.h"

namespace jitbench {

class Worker : public Process {
public:
  /// \p Cpu gives the one to time on at the moment, or -1. With a \p Template,
  /// it is forked from that and not from the executor.
  Worker(std::shared_ptr<Executor> Parent, const Benchmark &S, const Job &Work,
         const Host &Owner, std::function<int()> Cpu,
         protocol::CycleFacts &Cycles, Worker *Template = nullptr);
  /// Gives the program's destructors a moment to run, and then kills it.
  ~Worker() override;

  std::optional<std::vector<Timing>>
  run(std::span<const Batch> Batches) override;
  std::string error() const override;
  bool hasCopies() const override {
    return Box->HasCopies && !Box->Conditions.Cold &&
           !Box->Between.interrupts();
  }
  std::vector<float> callTimes() const override;
  void endTurn() override;
  void beginExit() override;
  uint64_t dataBytes() const override;
  std::optional<uint64_t> stateHash() override;
  void conclude(BenchmarkResult &Result) override {
    Entered->conclude(*this, Result);
  }
  std::optional<int> finish() override;
  Reported reported() const override;
  std::string read(Stream Which) const override;
  hosted::Exchange &exchange() override { return Box->Hosted; }
  void follow(const Procedure &Between) override { Box->Between = Between; }
  void copyFunctions(llvm::ArrayRef<size_t> Numbers,
                     uint64_t CallsPerCopy) override;
  std::optional<PlacedFunction> functionAt(uint64_t Address) const override;
  std::vector<std::vector<SourceFrame>>
  framesAt(llvm::ArrayRef<uint64_t> Addresses) const override;
  int pid() const override { return Pid; }

private:
  void storeEntries(const Benchmark &S, const Job &Work);
  void storeArguments(const Benchmark &S);
  void storeShapes(const Benchmark &S, const Job &Work);
  void storeExploration(const Job &Work);
  void storeFiles(const Job &Work);
  void chooseCpus();
  int forkWorker(unsigned MailboxIndex);
  bool exitsByItself() const;
  void giveTurn(std::span<const Batch> Batches);
  bool takeTurn(std::span<const Batch> Batches);
  bool waitForEnd(double LimitNs);
  void abort(const std::string &Reason);
  bool abortForMemory();
  void noteEnd();

  std::shared_ptr<Executor> Parent;
  const BuiltProgram &From;
  std::shared_ptr<const Entry> Entered;
  const ProcessOptions &Asked;
  std::function<bool()> Interrupted;
  std::function<int()> Cpu;
  /// Of all its host's workers.
  protocol::CycleFacts &Cycles;
  std::optional<double> TimeoutNs;
  /// How much longer than that a batch of many calls may take.
  double BatchAllowanceNs;
  unsigned Index = 0;
  protocol::Mailbox *Box = nullptr;
  int Pid = 0;
  bool Stopped = false;
  double MemoryCheckedNs = 0;
  std::optional<MemoryFile> Files[2];
};

// Fault.cpp

llvm::StringRef errorOutput(const protocol::Mailbox &Box);

/// One line, such as "crashed with SIGSEGV (Segmentation fault) at 0x0".
std::string describeEnd(const protocol::Mailbox &Box);

/// Adds to \p Cause when it happened, the backtrace, and the worker's last
/// words.
std::string describeFault(const std::string &Cause,
                          const protocol::Mailbox &Box, const Executor &Parent);

} // namespace jitbench

#endif
