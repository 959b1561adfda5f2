// A host and its processes, as the near side sees them.

#include "SshConnection.h"
#include "jitbench/Support/Files.h"

using namespace llvm;

namespace jitbench {

namespace {
class RemoteProcess : public Process {
public:
  RemoteProcess(SshConnection &Far, const Benchmark &S)
      : Far(Far), Entered(S.Entered), Id(Far.newId()) {}
  ~RemoteProcess() override { Far.call<&Service::end>(Id); }

  std::optional<std::vector<Timing>>
  run(std::span<const Batch> Batches) override {
    SentRun Done =
        Far.call<&Service::run>(Id, std::vector(Batches.begin(), Batches.end()),
                                Shared ? std::optional(*Shared) : std::nullopt);
    HasCopies = Done.HasCopies;
    if (Shared && Done.Shared)
      *Shared = *Done.Shared;
    return Done.Timings;
  }
  std::string error() const override {
    std::string Reason = Far.call<&Service::error>(Id);
    return Far.failure().empty() ? Reason : "was interrupted";
  }
  bool hasCopies() const override { return HasCopies; }
  void endTurn() override { Far.call<&Service::endTurn>(Id); }
  void beginExit() override { Far.call<&Service::beginExit>(Id); }
  uint64_t dataBytes() const override {
    return Far.call<&Service::dataBytes>(Id);
  }
  std::optional<uint64_t> stateHash() override {
    return Far.call<&Service::stateHash>(Id);
  }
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
  bool HasCopies = false;
  std::unique_ptr<hosted::Exchange> Shared;
  mutable std::map<uint64_t, std::optional<PlacedFunction>> Functions;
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
    auto Made = std::make_unique<RemoteProcess>(Far, S);
    Far.call<&Service::start>(Id, Made->Id, sendable(S, numberOf(*S.From)),
                              SentJob{Work, Work.Variables});
    return Made;
  }
  void prepareFirst(const BuiltProgram &B) override {
    Far.call<&Service::prepareFirst>(Id, numberOf(B));
  }
  void prepare(const Benchmark &S,
               std::span<const ProcessLayout> Layouts) override {
    Far.call<&Service::prepare>(Id, sendable(S, numberOf(*S.From)),
                                std::vector(Layouts.begin(), Layouts.end()));
  }
  size_t linksFor(const Benchmark &S) const override {
    return std::max<size_t>(
        Far.call<&Service::linksFor>(Id, sendable(S, numberOf(*S.From))), 1);
  }
  Monitor claimCpu() override {
    Far.call<&Service::claimCpu>(Id);
    return {Watcher.Advance, Watcher.Interrupted, steadyNowNs,
            [this] { Far.call<&Service::changeCpu>(Id); }};
  }
  void releaseCpu() override { Far.call<&Service::releaseCpu>(Id); }

private:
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

std::unique_ptr<Host> SshConnection::host(const Request &Asked,
                                          const Progress &Watcher) {
  return std::make_unique<RemoteHost>(*this, Asked, Watcher);
}

} // namespace jitbench
