// Runs benchmarks on this machine, and keeps the links of their programs.

#include "Worker.h"
#include "jitbench/ABI/Caches.h"
#include "jitbench/ABI/PerfEvent.h"
#include "jitbench/ABI/Seccomp.h"
#include "jitbench/JIT/Cpu.h"
#include "jitbench/Measure/Paired.h"
#include "jitbench/Support/Files.h"
#include "jitbench/Support/ForkPool.h"
#include "jitbench/Support/Limits.h"
#include "jitbench/Target/Processor.h"
#include <future>
#include <list>
#include <set>
#include <sys/utsname.h>

using namespace llvm;

namespace jitbench {

using protocol::Substitution;

namespace {
class LocalHost : public Host {
public:
  LocalHost(std::string Prefix, const Request &Asked, const Progress &Watcher)
      : Host(Asked, Watcher), Prefix(std::move(Prefix)) {}
  ~LocalHost() override;

  std::unique_ptr<Host> forOtherPrograms() const override {
    return makeLocalHost(Prefix, Asked, Watcher);
  }
  void describe(Context &Run) const override;
  std::string systemValue(const std::string &Path,
                          const std::string &Key) const override {
    return readSystemValue(Path, Key);
  }
  CpuCount usable() const override {
    UsableCpus Found = usableCpus(0);
    size_t Quota = std::min(std::ceil(readGroupLimits().Processors), 1e6);
    return {std::min(Found.InOrder.size(), Quota),
            std::min(Found.Cores, Quota)};
  }
  bool canGuard() const override {
    static const bool Can = canInstallFilter();
    return Can;
  }
  Expected<StringSet<>> link(const BuiltProgram &B) override;
  std::unique_ptr<Process> start(const Benchmark &S, const Job &Work) override;
  void prepareFirst(const BuiltProgram &B) override;
  void prepare(const Benchmark &S,
               std::span<const ProcessLayout> Layouts) override;
  size_t linksFor(const Benchmark &S) const override;
  Monitor claimCpu() override;
  void releaseCpu() override { Claim.reset(); }
  void describeTiming(Context &Run) const override {
    Run.CyclesCounted &= !Cycles.Estimated;
    Run.CyclesKnown = !Cycles.Estimated || Cycles.Checked;
    Run.CoreKind = kindOfCore(Cpu(), readSmallFile);
  }

private:
  struct Linked {
    const BuiltProgram *From;
    ProcessLayout Where;
    Substitution Substituted;
    std::shared_ptr<Executor> Parent;
    /// By OwnLoop::Start; null where there can be none.
    std::map<uint64_t, std::unique_ptr<Worker>> Templates;
  };

  Linked *findLink(const BuiltProgram &B, const ProcessLayout &Where,
                   Substitution Substituted = {});
  Expected<std::shared_ptr<Executor>>
  startExecutor(const BuiltProgram &B, const ProcessLayout &Where,
                Substitution Substituted = {}) const;
  Linked &remember(Linked New);
  Expected<Linked &> linkFor(const BuiltProgram &B, const Job &Work);
  void linkOnAllCpus(const BuiltProgram &B,
                     std::span<const ProcessLayout> Layouts);
  Worker *templateFor(const Benchmark &S, Linked &In);

  std::string Prefix;
  std::optional<CpuClaim> Claim;
  const std::function<int()> Cpu = [this] { return Claim ? Claim->cpu() : -1; };
  /// The one that was used last is at the back.
  std::list<Linked> Recent;
  /// The longest that a template has spent in its main, by OwnLoop::Start.
  std::map<uint64_t, double> TemplateNs;
  protocol::CycleFacts Cycles;
};
} // namespace

LocalHost::~LocalHost() {
  for (Linked &L : Recent) {
    L.Templates.clear();
    if (L.Parent.use_count() == 1)
      L.Parent->beginExit();
  }
}

LocalHost::Linked *LocalHost::findLink(const BuiltProgram &B,
                                       const ProcessLayout &Where,
                                       Substitution Substituted) {
  auto Known = find_if(Recent, [&](const Linked &L) {
    return L.From == &B && L.Where.CodeShift == Where.CodeShift &&
           L.Where.Scatter == Where.Scatter && L.Substituted == Substituted;
  });
  if (Known == Recent.end())
    return nullptr;
  Recent.splice(Recent.end(), Recent, Known);
  return &*Known;
}

Expected<std::shared_ptr<Executor>>
LocalHost::startExecutor(const BuiltProgram &B, const ProcessLayout &Where,
                         Substitution Substituted) const {
  return Executor::start(B.Linked,
                         {Prefix + "/libexec/jitbench/jitbench-executor",
                          Asked.Running.Untimed      ? Streams::Inherited
                          : Asked.Running.ShowOutput ? Streams::Shown
                                                     : Streams::Silent,
                          Where.CodeShift, Where.Scatter, Substituted});
}

LocalHost::Linked &LocalHost::remember(Linked New) {
  if (Recent.size() == std::max(MaxLinks, MaxSides * Offsets))
    Recent.pop_front();
  return Recent.emplace_back(std::move(New));
}

Expected<LocalHost::Linked &> LocalHost::linkFor(const BuiltProgram &B,
                                                 const Job &Work) {
  if (Linked *Known = findLink(B, Work.Where, Work.Substituted))
    return *Known;
  auto Started = startExecutor(B, Work.Where, Work.Substituted);
  if (!Started)
    return Started.takeError();
  return remember({&B, Work.Where, Work.Substituted, *Started});
}

Expected<StringSet<>> LocalHost::link(const BuiltProgram &B) {
  Expected<Linked &> In = linkFor(B, {});
  if (!In)
    return In.takeError();
  return In->Parent->Undefined;
}

/// What fails here fails again in linkFor(), which reports it.
void LocalHost::linkOnAllCpus(const BuiltProgram &B,
                              std::span<const ProcessLayout> Layouts) {
  std::vector<std::pair<ProcessLayout, std::future<std::shared_ptr<Executor>>>>
      Links;
  std::optional<OnAllCpus> Unpinned;
  for (const ProcessLayout &Where : Layouts) {
    if (findLink(B, Where))
      continue;
    if (!Unpinned)
      Unpinned.emplace();
    Links.emplace_back(
        Where, std::async(std::launch::async, [&, this] {
          return expectedToOptional(startExecutor(B, Where)).value_or(nullptr);
        }));
  }
  for (auto &[Where, Link] : Links)
    if (std::shared_ptr<Executor> Parent = Link.get())
      remember({&B, Where, {}, Parent});
}

/// The first link by itself would leave the other CPUs idle.
void LocalHost::prepareFirst(const BuiltProgram &B) {
  // A library's constructors would run, and print, in executors never used.
  if (!Asked.Sampling.Experiment.replicates() || B.Linked.HasUserLibraries ||
      B.usesGoogleBenchmark() || B.hasAdaptedLoops())
    return;
  std::array<ProcessLayout, Offsets> FirstSet;
  for (auto [Number, Where] : enumerate(FirstSet))
    Where = layoutFor(Number, Asked.Sampling.Experiment.Seed);
  linkOnAllCpus(B, FirstSet);
}

void LocalHost::prepare(const Benchmark &S,
                        std::span<const ProcessLayout> Layouts) {
  linkOnAllCpus(*S.From, Layouts);
  for (const ProcessLayout &Where : Layouts)
    if (Linked *Known = findLink(*S.From, Where))
      templateFor(S, *Known);
}

Worker *LocalHost::templateFor(const Benchmark &S, Linked &In) {
  if (!S.ownLoop() || !S.ownLoop()->Start || Asked.Running.OnlyLists)
    return nullptr;
  uint64_t Start = *S.ownLoop()->Start;
  if (In.Templates.contains(Start))
    return In.Templates[Start].get();
  // Each holds its benchmark's data, and two are enough for a comparison.
  if (In.Templates.size() == 2)
    In.Templates.clear();
  double BeforeNs = steadyNowNs();
  auto Made = std::make_unique<Worker>(
      In.Parent, S, Job{Job::Template, In.Where}, *this, Cpu, Cycles);
  // No fork would keep its threads.
  if (!Made->run({{Batch{Loop::Single, 0}}}) || Made->reported().HasThreads)
    Made.reset();
  TemplateNs[Start] = std::max(TemplateNs[Start], steadyNowNs() - BeforeNs);
  return (In.Templates[Start] = std::move(Made)).get();
}

size_t LocalHost::linksFor(const Benchmark &S) const {
  constexpr double SlowMainNs = 30e6, VerySlowMainNs = 250e6;
  auto Known = S.ownLoop() ? TemplateNs.find(S.ownLoop()->Start.value_or(0))
                           : TemplateNs.end();
  double MainNs = Known == TemplateNs.end() ? 0 : Known->second;
  return MainNs > VerySlowMainNs ? 1 : MainNs > SlowMainNs ? Offsets : MaxLinks;
}

std::unique_ptr<Process> LocalHost::start(const Benchmark &S, const Job &Work) {
  Expected<Linked &> In = linkFor(*S.From, Work);
  if (!In)
    return std::make_unique<Process>("could not be started: " +
                                     toString(In.takeError()));
  return std::make_unique<Worker>(In->Parent, S, Work, *this, Cpu, Cycles,
                                  templateFor(S, *In));
}

Monitor LocalHost::claimCpu() {
  awaitEndingTask();
  Claim.emplace(Watcher.Interrupted);
  return {Watcher.Advance, Watcher.Interrupted, steadyNowNs,
          [this] { Claim->moveOn(); }};
}

/// The kernel claims a nanosecond even for a counter that steps every forty.
/// Such a clock gives itself away by showing the same time twice.
static double clockStepNs() {
  timespec Claimed = {};
  clock_getres(CLOCK_MONOTONIC, &Claimed);
  std::array<std::chrono::steady_clock::time_point, 64> Readings;
  std::ranges::generate(Readings, std::chrono::steady_clock::now);
  std::set<int64_t> Steps;
  for (auto [Before, After] : zip(Readings, drop_begin(Readings)))
    Steps.insert(std::chrono::nanoseconds(After - Before).count());
  return std::max<double>(Claimed.tv_sec * 1e9 + Claimed.tv_nsec,
                          Steps.erase(0) && !Steps.empty() ? *Steps.begin()
                                                           : 0);
}

void LocalHost::describe(Context &Run) const {
  utsname System = {};
  uname(&System);
  Run.Host = System.nodename;
  Run.Platform =
      std::string(System.sysname) + " " + System.release + " " + System.machine;
  Run.CPU = readSystemValue("/proc/cpuinfo", "model name");
  if (Run.CPU.empty())
    Run.CPU = ownProcessor().Name;

  Run.TimerName = "CLOCK_MONOTONIC";
  Run.TimerResolutionNs = clockStepNs();
  Run.CyclesCounted = canCountCycles();
  Run.Cpus = sysconf(_SC_NPROCESSORS_ONLN);
  Run.Caches = listCaches<CacheLevel>();
}

std::unique_ptr<Host> makeLocalHost(const std::string &Prefix,
                                    const Request &Asked,
                                    const Progress &Watcher) {
  return std::make_unique<LocalHost>(Prefix, Asked, Watcher);
}

} // namespace jitbench
