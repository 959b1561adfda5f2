// A host, its processes and its comparisons, as the near side sees them.

#include "SshConnection.h"
#include "jitbench/Support/Files.h"

using namespace llvm;

namespace jitbench {

namespace {
class RemoteProcess : public Process {
public:
  RemoteProcess(SshConnection &Far, const Benchmark &S, Service::Id Id)
      : Far(Far), Entered(S.Entered), Id(Id) {}
  ~RemoteProcess() override { Far.call<&Service::end>(Id); }

  std::optional<std::vector<Timing>>
  run(std::span<const Batch> Batches) override {
    SentRun Done =
        Far.call<&Service::run>(Id, std::vector(Batches.begin(), Batches.end()),
                                Shared ? std::optional(*Shared) : std::nullopt);
    if (Shared && Done.Shared)
      *Shared = *Done.Shared;
    return Done.Timings;
  }
  std::string error() const override {
    std::string Reason = Far.call<&Service::error>(Id);
    return Far.failure().empty() ? Reason : "was interrupted";
  }
  void endTurn() override { Far.call<&Service::endTurn>(Id); }
  void beginExit() override { Far.call<&Service::beginExit>(Id); }
  std::vector<float> callTimes() const override {
    return Far.call<&Service::callTimes>(Id);
  }
  void conclude(BenchmarkResult &Result) override {
    Entered->conclude(*this, Result);
  }
  std::optional<int> finish() override {
    std::optional<int> Status = Far.call<&Service::finish>(Id);
    if (Shared)
      *Shared = Far.call<&Service::exchange>(Id);
    return Status;
  }
  Reported reported() const override {
    return Far.call<&Service::reported>(Id);
  }
  std::string read(Stream Which) const override {
    return Far.call<&Service::read>(Id, Which);
  }
  /// It is large, so it only travels with the batches once it has been used.
  hosted::Exchange &exchange() override {
    if (!Shared)
      Shared =
          std::make_unique<hosted::Exchange>(Far.call<&Service::exchange>(Id));
    return *Shared;
  }
  void follow(const Procedure &Between) override {
    Far.call<&Service::follow>(Id, Between);
  }
  void copyFunctions(ArrayRef<size_t> Numbers, uint64_t CallsPerCopy) override {
    Far.call<&Service::copyFunctions>(Id, Numbers.vec(), CallsPerCopy);
  }
  std::optional<PlacedFunction> functionAt(uint64_t Address) const override {
    auto [Known, IsNew] = Functions.try_emplace(Address);
    if (IsNew)
      Known->second = Far.call<&Service::functionAt>(Id, Address);
    return Known->second;
  }
  std::vector<std::vector<SourceFrame>>
  framesAt(ArrayRef<uint64_t> Addresses) const override {
    auto Frames = Far.call<&Service::framesAt>(Id, Addresses.vec());
    Frames.resize(Addresses.size());
    return Frames;
  }

  SshConnection &Far;
  std::shared_ptr<const Entry> Entered;
  const Service::Id Id;
  std::unique_ptr<hosted::Exchange> Shared;
  mutable std::map<uint64_t, std::optional<PlacedFunction>> Functions;
};

class RemoteComparison : public PairedRun {
public:
  RemoteComparison(SshConnection &Far, Service::Id On, Service::Id Id,
                   size_t Sides, ContentionMonitor &Core)
      : Far(Far), On(On), Id(Id), Sides(Sides), Core(Core) {}
  ~RemoteComparison() override { Far.call<&Service::endComparison>(Id); }

  std::vector<SideResult> results() override {
    std::vector<SideResult> Found = Far.call<&Service::results>(Id);
    Found.resize(Sides);
    return Found;
  }
  bool isOpen() const override { return Far.call<&Service::isOpen>(Id); }
  void extend(double MaxNs) override {
    Core.Known = Far.call<&Service::extend>(On, Core.Known, Id, MaxNs)
                     .value_or(Core.Known);
  }

private:
  SshConnection &Far;
  const Service::Id On, Id;
  const size_t Sides;
  ContentionMonitor &Core;
};

class RemoteHost : public Host {
public:
  RemoteHost(SshConnection &Far, const Request &Asked, const Progress &Watcher)
      : Host(Asked, Watcher), Far(Far), Id(Far.newId()) {
    const std::string &Input = Asked.Running.Input;
    Far.call<&Service::openHost>(Id, Asked.Running,
                                 Input.empty() ? "" : contentsOf(Input),
                                 Asked.Sampling.Experiment);
    std::tie(Usable, Guards) = Far.call<&Service::usableAndGuarded>(Id);
  }
  ~RemoteHost() override { Far.call<&Service::closeHost>(Id); }

  std::unique_ptr<Host> forOtherPrograms() const override {
    return Far.host(Asked, Watcher);
  }
  void describe(Context &Run) const override { take(Run, /*Timing=*/false); }
  void describeTiming(Context &Run) const override {
    take(Run, /*Timing=*/true);
  }
  std::string systemValue(const std::string &Path,
                          const std::string &Key) const override {
    return Far.call<&Service::systemValue>(Path, Key);
  }
  CpuCount usable() const override { return Usable; }
  bool canGuard() const override { return Guards; }

  Expected<StringSet<>> link(const BuiltProgram &B) override {
    auto [Reason, Undefined] = Far.call<&Service::link>(Id, numberOf(B));
    if (!Reason.empty() || !Far.failure().empty())
      return createStringError(Reason.empty() ? Far.failure() : Reason);
    return StringSet<>(from_range, Undefined);
  }
  std::unique_ptr<Process> start(const Benchmark &S, const Job &Work) override {
    auto Made = std::make_unique<RemoteProcess>(Far, S, Far.newId());
    Far.call<&Service::start>(Id, Made->Id, asSent(S),
                              SentJob{Work, Work.Variables});
    return Made;
  }
  void prepareFirst(const BuiltProgram &B) override {
    Far.call<&Service::prepareFirst>(Id, numberOf(B));
  }
  void prepare(const Benchmark &S,
               std::span<const ProcessLayout> Layouts) override {
    Far.call<&Service::prepare>(Id, asSent(S),
                                std::vector(Layouts.begin(), Layouts.end()));
  }
  size_t linksFor(const Benchmark &S) const override {
    return std::max<size_t>(Far.call<&Service::linksFor>(Id, asSent(S)), 1);
  }
  Monitor claimCpu() override {
    Far.call<&Service::claimCpu>(Id);
    return {Watcher.Advance, Watcher.Interrupted, steadyNowNs,
            [this] { Far.call<&Service::changeCpu>(Id); }};
  }
  void releaseCpu() override { Far.call<&Service::releaseCpu>(Id); }

  std::optional<Sampled> sample(const Benchmark &S, Task Work,
                                ContentionMonitor &Core,
                                const Monitor &Claim) override;
  std::unique_ptr<PairedRun>
  compareInTurns(ArrayRef<const Benchmark *> Of, std::vector<Side> Group,
                 const Settings &S, size_t Comparisons, ContentionMonitor &Core,
                 const Monitor &Claim) override;
  void timeSingleCalls(const Benchmark &S, const Plan &Known,
                       ContentionMonitor &Core, const Monitor &Claim,
                       BenchmarkResult &Result) override;

private:
  SentBenchmark asSent(const Benchmark &S) const {
    return sendable(S, numberOf(*S.From));
  }
  void take(Context &Run, bool Timing) const {
    Context Told = Far.call<&Service::describe>(Id, Run, Timing);
    if (Far.failure().empty())
      fields(Run) = fields(Told);
  }
  /// Sends it, the first time.
  Service::Id numberOf(const BuiltProgram &B) const {
    auto [Known, IsNew] = Sent.try_emplace(&B, Sent.size());
    if (IsNew)
      Far.call<&Service::addProgram>(Id, sendable(B));
    return Known->second;
  }

  SshConnection &Far;
  const Service::Id Id;
  CpuCount Usable;
  bool Guards = false;
  mutable std::map<const BuiltProgram *, Service::Id> Sent;
};
} // namespace

/// The near side samples the others. It reports a failure that is known
/// already, and it makes each sample of a function in its program from whole
/// runs of that, which no pause between them changes.
static bool isSampledFar(const Benchmark *S) {
  return S->InProgram.empty() && S->Found.Unsuitable.empty() &&
         S->Calls.Error.empty();
}

std::optional<Sampled> RemoteHost::sample(const Benchmark &S, Task Work,
                                          ContentionMonitor &Core,
                                          const Monitor &Claim) {
  auto Answer = [&](SentQuestion &Asked) {
    if (Asked.Timed)
      RemoteProcess(Far, S, Asked.Timed).conclude(Asked.Result);
    else
      Asked.Enough = Work.Enough(Asked.Result);
  };
  auto Done = isSampledFar(&S)
                  ? Far.callWith<&Service::sample>({Claim.Progress, Answer}, Id,
                                                   Core.Known, asSent(S), Work,
                                                   Work.Enough != nullptr)
                  : std::nullopt;
  if (!Done)
    return Host::sample(S, std::move(Work), Core, Claim);
  Core.Known = std::move(Done->first);
  return std::move(Done->second);
}

std::unique_ptr<PairedRun> RemoteHost::compareInTurns(
    ArrayRef<const Benchmark *> Of, std::vector<Side> Group, const Settings &S,
    size_t Comparisons, ContentionMonitor &Core, const Monitor &Claim) {
  std::vector<SentBenchmark> Each;
  for (const Benchmark *One : Of)
    Each.push_back(asSent(*One));
  Service::Id New = Far.newId();
  auto Left = all_of(Of, isSampledFar)
                  ? Far.callWith<&Service::compareInTurns>(
                        {Claim.Progress}, Id, Core.Known, New, std::move(Each),
                        Group, S, Comparisons)
                  : std::nullopt;
  if (!Left)
    return Host::compareInTurns(Of, std::move(Group), S, Comparisons, Core,
                                Claim);
  Core.Known = std::move(*Left);
  return std::make_unique<RemoteComparison>(Far, Id, New, Group.size(), Core);
}

void RemoteHost::timeSingleCalls(const Benchmark &S, const Plan &Known,
                                 ContentionMonitor &Core, const Monitor &Claim,
                                 BenchmarkResult &Result) {
  if (auto Done = Far.callWith<&Service::timeSingleCalls>(
          {Claim.Progress}, Id, Core.Known, asSent(S), Known, Result))
    std::tie(Core.Known, Result) = std::move(*Done);
}

std::unique_ptr<Host> SshConnection::host(const Request &Asked,
                                          const Progress &Watcher) {
  return std::make_unique<RemoteHost>(*this, Asked, Watcher);
}

} // namespace jitbench
