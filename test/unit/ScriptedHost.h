// Programs whose benchmarks a test dictates, and a host that runs them on a
// scripted machine.

#ifndef JITBENCH_TEST_UNIT_SCRIPTEDHOST_H
#define JITBENCH_TEST_UNIT_SCRIPTEDHOST_H

#include "ScriptedRunner.h"
#include "jitbench/Run/Host.h"

namespace jitbench {

/// Benchmarks of equal cost count as equal machine code.
struct ScriptedEntry : Entry {
  ScriptedEntry(double Ns) : Ns(Ns) {}

  CodeRef timedCode(const Benchmark &) const override { return {}; }
  uint64_t fingerprint(const Benchmark &) const override { return Ns; }
  protocol::Entries
  locate(const Benchmark &,
         llvm::function_ref<uint64_t(const CodeRef &)>) const override {
    return {};
  }
  void describe(const Benchmark &, BenchmarkResult &Result) const override {
    Result.CodeBytes = 10;
  }
  void checkCode(const Benchmark &, BenchmarkResult &) const override {}

  /// Of a call. At zero, it fails.
  double Ns;
  /// Whether a survey can see its memory.
  bool CanBeFollowed = true;
};

/// Its calls change nothing, and allocate twice each.
struct ScriptedProcess : Process {
  ScriptedProcess(std::unique_ptr<Runner> Source, bool CanBeFollowed)
      : Source(std::move(Source)) {
    Last.Changed.Known = CanBeFollowed;
  }

  std::optional<std::vector<Timing>>
  run(std::span<const Batch> Batches) override {
    Last.Counted[0][protocol::Allocations] = 2 * Batches.front().Iterations;
    return Source->run(Batches);
  }
  std::string error() const override { return Source->error(); }
  bool hasCopies() const override { return true; }
  std::optional<uint64_t> stateHash() override { return Source->stateHash(); }
  Reported reported() const override { return Last; }

  std::unique_ptr<Runner> Source;
  Reported Last;
};

struct ScriptedHost : Host {
  using Host::Host;

  std::unique_ptr<Host> forOtherPrograms() const override {
    return std::make_unique<ScriptedHost>(Asked, Watcher);
  }
  void describe(Context &Run) const override { Run.Host = "scripted"; }
  CpuCount usable() const override { return {.Cpus = 4, .Cores = 2}; }
  llvm::Expected<llvm::StringSet<>> link(const BuiltProgram &B) override {
    if (B.Units.front().Failed)
      return llvm::createStringError("undefined symbol");
    return llvm::StringSet<>();
  }
  std::unique_ptr<Process> start(const Benchmark &S, const Job &Work) override {
    const auto &Own = static_cast<const ScriptedEntry &>(*S.Entered);
    bool IsTimed = Work.Observe == protocol::Observation::None;
    // The first process, which only finds the plan, is a little off.
    double Share = IsTimed && !Timed[S.Id.title()]++ ? 1 + Own.Ns / 1e4 : 1;
    ScriptedRunner Source(Own.Ns * Share * (Work.Conditions.Cold ? 5 : 1));
    Source.FailAfter = Own.Ns ? SIZE_MAX : 0;
    TimedWithoutCpu |= IsTimed && !HasCpu;
    return std::make_unique<ScriptedProcess>(
        Machine.startable([&](const ProcessLayout &) { return Source; })
            .Start(Work.Where),
        Own.CanBeFollowed);
  }
  Monitor claimCpu() override {
    HasCpu = true;
    return {.Interrupted = Watcher.Interrupted,
            .NowNs = Machine.monitor().NowNs};
  }
  void releaseCpu() override { HasCpu = false; }

  ScriptedMachine Machine;
  /// The timed processes of each benchmark.
  std::map<std::string, unsigned> Timed;
  bool HasCpu = false, TimedWithoutCpu = false;
};

} // namespace jitbench

#endif
