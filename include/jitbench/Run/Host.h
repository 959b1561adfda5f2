// The machine on which benchmarks run.

#ifndef JITBENCH_RUN_HOST_H
#define JITBENCH_RUN_HOST_H

#include "jitbench/Inputs/Search.h"
#include "jitbench/Measure/Paired.h"
#include "jitbench/Run/Process.h"

namespace jitbench {

/// How a run keeps in touch with whoever waits for it.
struct Progress {
  /// Ends the phase before. The name is a literal.
  std::function<void(llvm::StringRef Name)> EnterPhase = [](auto) {};
  std::function<void(double Fraction)> Advance = [](auto) {};
  std::function<bool()> Interrupted = [] { return false; };
};

struct CpuCount {
  size_t Cpus = 1, Cores = 1;
};

/// Programs must outlive the host that has run them.
class Host {
public:
  Host(const Request &Asked, Progress Watcher)
      : Asked(Asked), Watcher(std::move(Watcher)) {}
  virtual ~Host() = default;

  /// The same machine, with no program yet.
  virtual std::unique_ptr<Host> forOtherPrograms() const = 0;
  /// Fills in what \p Run says of the machine.
  virtual void describe(Context &Run) const = 0;
  /// The same for what is known only while a CPU is claimed, and after timing.
  virtual void describeTiming(Context &Run) const {}
  /// As readSystemValue() gives it there.
  virtual std::string systemValue(const std::string &Path,
                                  const std::string &Key = "") const {
    return "";
  }
  virtual CpuCount usable() const = 0;
  /// Whether its kernel can enforce a protocol::Guard.
  virtual bool canGuard() const { return true; }

  /// Gives what nothing defines, where \p B allows that.
  virtual llvm::Expected<llvm::StringSet<>> link(const BuiltProgram &B) = 0;
  /// A failure to start becomes the process's error.
  virtual std::unique_ptr<Process> start(const Benchmark &S,
                                         const Job &Work) = 0;
  /// See Startable for these three. The first is told what will be timed first.
  virtual void prepareFirst(const BuiltProgram &B) {}
  virtual void prepare(const Benchmark &S,
                       std::span<const ProcessLayout> Layouts) {}
  virtual size_t linksFor(const Benchmark &S) const { return MaxLinks; }

  /// Waits for a CPU to time on, and holds it until releaseCpu().
  virtual Monitor claimCpu() = 0;
  virtual void releaseCpu() = 0;

  // Measure's functions, run beside the benchmarks. A network between two
  // batches would disturb the caches and the predictors. These three fill in
  // each Startable themselves.

  virtual std::optional<Sampled> sample(const Benchmark &S, Task Work,
                                        ContentionMonitor &Core,
                                        const Monitor &Claim);
  /// \p Of has the benchmark of each side, and they must outlive the result.
  virtual std::unique_ptr<PairedRun>
  compareInTurns(llvm::ArrayRef<const Benchmark *> Of, std::vector<Side> Group,
                 const Settings &S, size_t Comparisons, ContentionMonitor &Core,
                 const Monitor &Claim);
  virtual void timeSingleCalls(const Benchmark &S, const Plan &Known,
                               ContentionMonitor &Core, const Monitor &Claim,
                               BenchmarkResult &Result);

  /// The request's, with what \p S asks for itself.
  Settings settingsFor(const Benchmark &S) const;
  /// For start-up code, and for any one batch.
  std::optional<double> timeoutNs() const;
  /// Makes \p Calls on made-up inputs under \p Guard.
  Trial tryInputs(Benchmark S, values::Mode Guard, uint64_t Calls,
                  bool Patient);

  const Request &Asked;
  const Progress Watcher;

private:
  /// \p S must outlive the result.
  Startable startable(const Benchmark &S);
};

/// This machine. \p Prefix is the folder that holds libexec.
std::unique_ptr<Host> makeLocalHost(const std::string &Prefix,
                                    const Request &Asked,
                                    const Progress &Watcher);

} // namespace jitbench

#endif
