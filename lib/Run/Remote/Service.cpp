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
  ContentionMonitor Core{{}, 0};
  std::unique_ptr<Host> Local;

  ContentionMonitor &goOnFrom(ContentionState Known) {
    Core.Known = std::move(Known);
    return Core;
  }
};

Service::Service(std::string Prefix, Progress Watcher, Asker Ask)
    : Prefix(std::move(Prefix)), Watcher(std::move(Watcher)),
      Ask(std::move(Ask)) {}
Service::~Service() = default;

std::optional<Benchmark> Service::benchmarkOf(Id On, SentBenchmark Sent) {
  auto Conclude = [this](Process &Timed, BenchmarkResult &Result) {
    // The near side counts up from one.
    constexpr Id Lent = UINT64_MAX;
    Processes[Lent] = {&Timed, [](Process *) {}};
    SentQuestion Asked{.Result = std::move(Result), .Timed = Lent};
    Ask(Asked);
    Result = std::move(Asked.Result);
  };
  if (ReceivedProgram *From = Hosts[On]->Programs[Sent.Program].first.get())
    return receive(std::move(Sent), From->Built, Conclude);
  return std::nullopt;
}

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
  std::optional<Benchmark> Own = benchmarkOf(On, std::move(S));
  if (Own)
    Hosts[On]->Local->prepare(*Own, Layouts);
  return Own.has_value();
}

uint64_t Service::linksFor(Id On, SentBenchmark S) {
  std::optional<Benchmark> Own = benchmarkOf(On, std::move(S));
  return Own ? Hosts[On]->Local->linksFor(*Own) : 1;
}

bool Service::claimCpu(Id On) {
  Hosts[On]->Claim = Hosts[On]->Local->claimCpu();
  Hosts[On]->Core = {Hosts[On]->Claim, 0};
  return ++Claims;
}
void Service::changeCpu(Id On) { Hosts[On]->Claim.ChangeCpu(); }
void Service::releaseCpu(Id On) {
  Hosts[On]->Local->releaseCpu();
  --Claims;
}

SentSamples<std::optional<Sampled>> Service::sample(Id On, ContentionState Core,
                                                    SentBenchmark S, Task Work,
                                                    bool HasGates) {
  ServedHost &Where = *Hosts[On];
  std::optional<Benchmark> Own = benchmarkOf(On, std::move(S));
  if (!Own)
    return std::nullopt;
  if (HasGates)
    Work.Enough = [this](const BenchmarkResult &SoFar) {
      SentQuestion Asked{SoFar};
      Ask(Asked);
      return Asked.Enough;
    };
  std::optional<Sampled> Done = Where.Local->sample(
      *Own, std::move(Work), Where.goOnFrom(std::move(Core)), Where.Claim);
  return {{Where.Core.Known, std::move(Done)}};
}

SentSamples<BenchmarkResult>
Service::timeSingleCalls(Id On, ContentionState Core, SentBenchmark S,
                         Plan Known, BenchmarkResult Result) {
  ServedHost &Where = *Hosts[On];
  std::optional<Benchmark> Own = benchmarkOf(On, std::move(S));
  if (!Own)
    return std::nullopt;
  Where.Local->timeSingleCalls(*Own, Known, Where.goOnFrom(std::move(Core)),
                               Where.Claim, Result);
  return {{Where.Core.Known, std::move(Result)}};
}

std::optional<ContentionState>
Service::compareInTurns(Id On, ContentionState Core, Id New,
                        std::vector<SentBenchmark> Of, std::vector<Side> Group,
                        Settings S, size_t Count) {
  ServedHost &Where = *Hosts[On];
  ServedComparison Made;
  for (SentBenchmark &Each : Of) {
    std::optional<Benchmark> Own = benchmarkOf(On, std::move(Each));
    if (!Own)
      return std::nullopt;
    Made.Of.push_back(std::move(*Own));
  }
  Made.Sessions = Where.Local->compareInTurns(
      to_vector_of<const Benchmark *>(make_pointer_range(Made.Of)),
      std::move(Group), S, Count, Where.goOnFrom(std::move(Core)), Where.Claim);
  Comparisons[New] = std::move(Made);
  return Where.Core.Known;
}

std::optional<ContentionState> Service::extend(Id On, ContentionState Core,
                                               Id Of, double MaxNs) {
  ContentionMonitor &Own = Hosts[On]->goOnFrom(std::move(Core));
  Comparisons[Of].Sessions->extend(MaxNs);
  return Own.Known;
}

std::vector<SideResult> Service::results(Id Of) {
  return Comparisons[Of].Sessions->results();
}
bool Service::isOpen(Id Of) { return Comparisons[Of].Sessions->isOpen(); }
void Service::endComparison(Id Of) { Comparisons.erase(Of); }

void Service::start(Id On, Id New, SentBenchmark S, SentJob Sent) {
  std::string Reason = Hosts[On]->Programs[S.Program].second;
  Sent.Work.Variables = Sent.Variables;
  std::optional<Benchmark> Own = benchmarkOf(On, std::move(S));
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
  SentRun Done{Own.run(Batches)};
  if (Shared)
    Done.Shared = Own.exchange();
  return Done;
}

std::optional<int> Service::finish(Id Of) { return Processes[Of]->finish(); }
std::string Service::error(Id Of) { return Processes[Of]->error(); }
void Service::endTurn(Id Of) { Processes[Of]->endTurn(); }
void Service::beginExit(Id Of) { Processes[Of]->beginExit(); }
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
