// The machine on which benchmarks run.

#ifndef JITBENCH_RUN_HOST_H
#define JITBENCH_RUN_HOST_H

#include "jitbench/Inputs/Search.h"
#include "jitbench/Measure/Sampler.h"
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

  /// The request's, with what \p S asks for itself.
  Settings settingsFor(const Benchmark &S) const;
  /// For start-up code, and for any one batch.
  std::optional<double> timeoutNs() const;
  /// For timing. \p S must outlive the result.
  Startable startable(const Benchmark &S);
  /// Makes \p Calls on made-up inputs under \p Guard.
  Trial tryInputs(Benchmark S, values::Mode Guard, uint64_t Calls,
                  bool Patient);

  const Request &Asked;
  const Progress Watcher;
};

/// This machine. \p Prefix is the folder that holds libexec.
std::unique_ptr<Host> makeLocalHost(const std::string &Prefix,
                                    const Request &Asked,
                                    const Progress &Watcher);

} // namespace jitbench

#endif
