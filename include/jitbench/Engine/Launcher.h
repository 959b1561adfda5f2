// Gives benchmarks processes to run in.

#ifndef JITBENCH_ENGINE_LAUNCHER_H
#define JITBENCH_ENGINE_LAUNCHER_H

#include "jitbench/Engine/Timing.h"
#include "jitbench/JIT/Cpu.h"
#include "jitbench/JIT/Worker.h"
#include <list>

namespace jitbench {

/// How a run keeps in touch with whoever waits for it.
struct Progress {
  /// Ends the phase before. The name is a literal.
  std::function<void(llvm::StringRef Name)> EnterPhase = [](auto) {};
  std::function<void(double Fraction)> Advance = [](auto) {};
  std::function<bool()> Interrupted = [] { return false; };
};

class Launcher {
public:
  /// \p Prefix is the folder that holds libexec.
  Launcher(std::string Prefix, const ProcessOptions &Asked,
           const Settings &Experiment, Progress Watcher)
      : Watcher(std::move(Watcher)), Prefix(std::move(Prefix)), Asked(Asked),
        Experiment(Experiment) {}
  ~Launcher();

  Launcher forOtherPrograms() const {
    return {Prefix, Asked, Experiment, Watcher};
  }

  /// Links \p B, unless it was linked this way a moment ago.
  llvm::Expected<std::shared_ptr<Executor>>
  executorFor(const BuiltProgram &B, const ProcessLayout &Where = {},
              protocol::Substitution Substituted = {});
  /// Makes the links that sampling starts with, since the first by itself would
  /// leave the other CPUs idle.
  void linkAhead(const BuiltProgram &B);
  WorkerOptions optionsFor(const Benchmark &S, const Executor &Parent,
                           values::Mode Purpose = values::Mode::Time);

  /// Waits for a CPU to time so many benchmarks on, and holds it until
  /// releaseCpu(). A failure to start becomes a runner's error.
  TimingContext claimCpu(size_t Benchmarks);
  void releaseCpu() { Claim.reset(); }
  const Settings &experiment() const { return Experiment; }
  bool givesInput() const { return !Asked.Input.empty(); }
  std::optional<double> timeoutNs() const { return Asked.TimeoutNs; }

  const Progress Watcher;

private:
  struct Linked {
    const BuiltProgram *From;
    ProcessLayout Where;
    protocol::Substitution Substituted;
    std::shared_ptr<Executor> Process;
    /// For a Google Benchmark program; null if it cannot have one.
    std::optional<std::unique_ptr<Worker>> Template;
  };

  Linked *findLink(const BuiltProgram &B, const ProcessLayout &Where,
                   protocol::Substitution Substituted);
  ExecutorOptions executorOptions(const ProcessLayout &Where,
                                  protocol::Substitution Substituted) const;
  void remember(Linked New);
  void linkOnAllCpus(const BuiltProgram &B,
                     std::span<const ProcessLayout> Layouts);
  void prepare(const Benchmark &S, std::span<const ProcessLayout> Layouts);
  std::unique_ptr<Runner> start(const Benchmark &S, const ProcessLayout &Where);
  Startable startable(const Benchmark &S);
  Worker *templateFor(const Executor &Parent, WorkerOptions Options);

  std::string Prefix;
  ProcessOptions Asked;
  Settings Experiment;
  std::optional<CpuClaim> Claim;
  /// The one that was used last is at the back.
  std::list<Linked> Recent;
  /// The longest that a Google Benchmark program has spent in its main.
  double TemplateNs = 0;
};

} // namespace jitbench

#endif
