// What the far side does for each call.

#include "Wire.h"
#include "jitbench/Support/Files.h"
#include "jitbench/Support/Subprocess.h"

using namespace llvm;

namespace jitbench {

struct Service::ServedHost {
  Request Asked;
  MemoryFile Input;
  /// Null, with a reason, for one that could not be set up here.
  std::vector<std::pair<std::unique_ptr<ReceivedProgram>, std::string>>
      Programs;
  Monitor Claim;
  std::unique_ptr<Host> Local;

  std::optional<Benchmark> benchmarkOf(SentBenchmark Sent) {
    if (ReceivedProgram *From = Programs[Sent.Program].first.get())
      return receive(std::move(Sent), From->Built);
    return std::nullopt;
  }
};

Service::Service(std::string Prefix, std::function<bool()> Interrupted)
    : Prefix(std::move(Prefix)),
      Watcher{.Interrupted = std::move(Interrupted)} {}
Service::~Service() = default;

Processor Service::processor() { return ownProcessor(); }

std::string Service::systemValue(std::string Path, std::string Key) {
  return readSystemValue(Path, Key);
}

void Service::openHost(Id New, ProcessOptions Running, std::string Input,
                       Settings Experiment) {
  ServedHost &Own = *(Hosts[New] = std::make_unique<ServedHost>());
  Own.Asked = {.Running = std::move(Running), .Sampling = {Experiment}};
  if (std::string &Path = Own.Asked.Running.Input; !Path.empty()) {
    Own.Input.write(Input);
    Path = Own.Input.path();
  }
  Own.Local = makeLocalHost(Prefix, Own.Asked, Watcher);
}

void Service::closeHost(Id On) { Hosts.erase(On); }

Context Service::describe(Id On, Context Run, bool Timing) {
  if (Timing)
    Hosts[On]->Local->describeTiming(Run);
  else
    Hosts[On]->Local->describe(Run);
  return Run;
}

std::pair<CpuCount, bool> Service::usableAndGuarded(Id On) {
  return {Hosts[On]->Local->usable(), Hosts[On]->Local->canGuard()};
}

void Service::addProgram(Id On, SentProgram Sent) {
  auto &[Program, Reason] = Hosts[On]->Programs.emplace_back();
  Reason = toString(receive(std::move(Sent)).moveInto(Program));
}

std::pair<std::string, std::vector<std::string>> Service::link(Id On,
                                                               Id Program) {
  const auto &[Own, Reason] = Hosts[On]->Programs[Program];
  if (!Own)
    return {Reason, {}};
  Expected<StringSet<>> Undefined = Hosts[On]->Local->link(Own->Built);
  if (!Undefined)
    return {toString(Undefined.takeError()), {}};
  return {"", {Undefined->keys().begin(), Undefined->keys().end()}};
}

void Service::prepareFirst(Id On, Id Program) {
  if (const auto &Own = Hosts[On]->Programs[Program].first)
    Hosts[On]->Local->prepareFirst(Own->Built);
}

bool Service::prepare(Id On, SentBenchmark S,
                      std::vector<ProcessLayout> Layouts) {
  std::optional<Benchmark> Own = Hosts[On]->benchmarkOf(std::move(S));
  if (Own)
    Hosts[On]->Local->prepare(*Own, Layouts);
  return Own.has_value();
}

uint64_t Service::linksFor(Id On, SentBenchmark S) {
  std::optional<Benchmark> Own = Hosts[On]->benchmarkOf(std::move(S));
  return Own ? Hosts[On]->Local->linksFor(*Own) : 1;
}

bool Service::claimCpu(Id On) {
  Hosts[On]->Claim = Hosts[On]->Local->claimCpu();
  return ++Claims;
}
void Service::changeCpu(Id On) { Hosts[On]->Claim.ChangeCpu(); }
void Service::releaseCpu(Id On) {
  Hosts[On]->Local->releaseCpu();
  --Claims;
}

void Service::start(Id On, Id New, SentBenchmark S, SentJob Sent) {
  std::string Reason = Hosts[On]->Programs[S.Program].second;
  Sent.Work.Variables = Sent.Variables;
  std::optional<Benchmark> Own = Hosts[On]->benchmarkOf(std::move(S));
  Processes[New] =
      Own ? Hosts[On]->Local->start(*Own, Sent.Work)
          : std::make_unique<Process>("could not be started: " + Reason);
}

void Service::end(Id Of) { Processes.erase(Of); }

SentRun Service::run(Id Of, std::vector<Batch> Batches,
                     std::optional<hosted::Exchange> Shared) {
  Process &Own = *Processes[Of];
  if (Shared)
    Own.exchange() = *Shared;
  SentRun Done{Own.run(Batches), Own.hasCopies()};
  if (Shared)
    Done.Shared = Own.exchange();
  return Done;
}

std::optional<int> Service::finish(Id Of) { return Processes[Of]->finish(); }
std::string Service::error(Id Of) { return Processes[Of]->error(); }
void Service::endTurn(Id Of) { Processes[Of]->endTurn(); }
void Service::beginExit(Id Of) { Processes[Of]->beginExit(); }
uint64_t Service::dataBytes(Id Of) { return Processes[Of]->dataBytes(); }
std::optional<uint64_t> Service::stateHash(Id Of) {
  return Processes[Of]->stateHash();
}
std::vector<float> Service::callTimes(Id Of) {
  return Processes[Of]->callTimes();
}
Reported Service::reported(Id Of) { return Processes[Of]->reported(); }
std::string Service::read(Id Of, Process::Stream Which) {
  return Processes[Of]->read(Which);
}
hosted::Exchange Service::exchange(Id Of) { return Processes[Of]->exchange(); }
void Service::follow(Id Of, Procedure Between) {
  Processes[Of]->follow(Between);
}
void Service::copyFunctions(Id Of, std::vector<size_t> Numbers,
                            uint64_t CallsPerCopy) {
  Processes[Of]->copyFunctions(Numbers, CallsPerCopy);
}
std::optional<PlacedFunction> Service::functionAt(Id Of, uint64_t Address) {
  return Processes[Of]->functionAt(Address);
}
std::vector<std::vector<SourceFrame>>
Service::framesAt(Id Of, std::vector<uint64_t> Addresses) {
  return Processes[Of]->framesAt(Addresses);
}

} // namespace jitbench
