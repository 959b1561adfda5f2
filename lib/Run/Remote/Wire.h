// What two jitbench programs say to each other. The near one calls the members
// of the far one's Service, which may ask back while it takes samples. Both are
// built from the same sources, and every supported processor lays their records
// out alike.

#ifndef JITBENCH_LIB_RUN_REMOTE_WIRE_H
#define JITBENCH_LIB_RUN_REMOTE_WIRE_H

#include "jitbench/Frontend/Records.h"
#include "jitbench/Run/Remote.h"
#include <map>

namespace jitbench {

/// The far side's first line. What a login script prints may come before it.
constexpr llvm::StringLiteral Greeting = "jitbench serves ";
/// Follows that, and is the same for builds that can work together.
llvm::StringRef wireVersion();

struct FrameHeader {
  /// An index into Operations, or one of these.
  enum : uint64_t { Interrupt = 1000, Reply, Output, Alive, Advance, Question };
  uint64_t Kind, Size;
};
/// The far side sends a frame at least this often.
constexpr int AliveMs = 1000;

bool writeFrame(int FD, uint64_t Kind, llvm::StringRef Payload = {});
/// It blocks. False at the end of the stream.
bool readFrame(int FD, FrameHeader &Header, std::string &Payload);

struct SentFile {
  std::string Name, Bytes;
};

struct SentProgram {
  std::vector<SentFile> Objects;
  /// A system library has no bytes: the other machine has its own.
  std::vector<SentFile> Libraries;
  std::vector<std::string> LibraryVariables, SharedVariables, Replacements,
      Exports, Imports;
  std::string Advice;
  bool HasUserLibraries, AllowsUndefined, ReadsOutside, TakesOver;
};

/// As much of a Benchmark as it takes to start a process for it.
struct SentBenchmark {
  /// Of the program, as its host numbers them.
  uint64_t Program;
  std::string Path, Symbol, InProgram;
  unsigned Object, Threads;
  std::vector<Shape> Parameters;
  Shape Result;
  uint64_t InputPeriod;
  bool SteadyInputs;
  Procedure Between;
  std::vector<size_t> Copied;
  CallRange Renewed;
  bool Cold, Singly;
  /// Each address is an index into Functions, plus one.
  protocol::Entries Harness;
  std::vector<CodeRef> Functions;
  std::optional<OwnLoop> Own;
};

struct SentJob {
  /// Its Variables lead nowhere.
  Job Work;
  std::vector<RecordedVariable> Variables;
};

/// What the last run of a process has left.
struct SentRun {
  std::optional<std::vector<Timing>> Timings;
  std::optional<hosted::Exchange> Shared;
};

/// What sampling needs of the near side, which alone has the gates and the
/// benchmark's Entry. The reply is the same record.
struct SentQuestion {
  BenchmarkResult Result;
  /// Unless zero, the Entry is to conclude the result from this process.
  uint64_t Timed = 0;
  /// Otherwise the reply gives the verdict of the task's Sufficiency.
  bool Enough = true;
};

/// What sampling has found, with the state in which it leaves the monitor.
/// Nothing if a program could not be set up on the far side.
template <typename Found>
using SentSamples = std::optional<std::pair<ContentionState, Found>>;

SentProgram sendable(const BuiltProgram &B);
SentBenchmark sendable(const Benchmark &S, uint64_t Program);

/// A program as it has arrived, with the folder that holds its libraries.
struct ReceivedProgram {
  BuiltProgram Built;
  std::shared_ptr<void> Folder;
};
llvm::Expected<std::unique_ptr<ReceivedProgram>> receive(SentProgram Sent);
using Concluder = std::function<void(Process &Timed, BenchmarkResult &)>;
Benchmark receive(SentBenchmark Sent, BuiltProgram &From, Concluder Conclude);

/// The members of Host and of Process, which it has by the near side's numbers.
/// A call that gives nothing is not waited for.
class Service {
public:
  using Id = uint64_t;

  /// It serves the near side's calls until the reply has come.
  using Asker = std::function<void(SentQuestion &)>;

  Service(std::string Prefix, Progress Watcher, Asker Ask);
  ~Service();
  bool holdsCpu() const { return Claims; }

  Processor processor();
  std::string systemValue(std::string Path, std::string Key);

  void openHost(Id New, ProcessOptions Running, std::string Input,
                Settings Experiment);
  void closeHost(Id On);
  Context describe(Id On, Context Run, bool Timing);
  std::pair<CpuCount, bool> usableAndGuarded(Id On);
  void addProgram(Id On, SentProgram Sent);
  /// An error, or else what nothing defines.
  std::pair<std::string, std::vector<std::string>> link(Id On, Id Program);
  void prepareFirst(Id On, Id Program);
  bool prepare(Id On, SentBenchmark S, std::vector<ProcessLayout> Layouts);
  uint64_t linksFor(Id On, SentBenchmark S);
  bool claimCpu(Id On);
  void changeCpu(Id On);
  void releaseCpu(Id On);

  SentSamples<std::optional<Sampled>> sample(Id On, ContentionState Core,
                                             SentBenchmark S, Task Work,
                                             bool HasGates);
  SentSamples<BenchmarkResult> timeSingleCalls(Id On, ContentionState Core,
                                               SentBenchmark S, Plan Known,
                                               BenchmarkResult Result);
  std::optional<ContentionState> compareInTurns(Id On, ContentionState Core,
                                                Id New,
                                                std::vector<SentBenchmark> Of,
                                                std::vector<Side> Group,
                                                Settings S, size_t Count);
  std::optional<ContentionState> extend(Id On, ContentionState Core, Id Of,
                                        double MaxNs);
  std::vector<SideResult> results(Id Of);
  bool isOpen(Id Of);
  void endComparison(Id Of);

  void start(Id On, Id New, SentBenchmark S, SentJob Sent);
  void end(Id Of);
  /// With \p Shared, the process gets that exchange and gives its own back.
  SentRun run(Id Of, std::vector<Batch> Batches,
              std::optional<hosted::Exchange> Shared);
  std::optional<int> finish(Id Of);
  std::string error(Id Of);
  void endTurn(Id Of);
  void beginExit(Id Of);
  std::vector<float> callTimes(Id Of);
  Reported reported(Id Of);
  std::string read(Id Of, Process::Stream Which);
  hosted::Exchange exchange(Id Of);
  void follow(Id Of, Procedure Between);
  void copyFunctions(Id Of, std::vector<size_t> Numbers, uint64_t CallsPerCopy);
  std::optional<PlacedFunction> functionAt(Id Of, uint64_t Address);
  std::vector<std::vector<SourceFrame>>
  framesAt(Id Of, std::vector<uint64_t> Addresses);

private:
  struct ServedHost;
  struct ServedComparison {
    std::vector<Benchmark> Of;
    std::unique_ptr<PairedRun> Sessions;
  };
  std::optional<Benchmark> benchmarkOf(Id On, SentBenchmark Sent);

  std::string Prefix;
  Progress Watcher;
  Asker Ask;
  std::map<Id, std::unique_ptr<ServedHost>> Hosts;
  std::map<Id, std::shared_ptr<Process>> Processes;
  std::map<Id, ServedComparison> Comparisons;
  unsigned Claims = 0;
};

constexpr std::tuple Operations{&Service::processor,
                                &Service::systemValue,
                                &Service::openHost,
                                &Service::closeHost,
                                &Service::describe,
                                &Service::usableAndGuarded,
                                &Service::addProgram,
                                &Service::link,
                                &Service::prepareFirst,
                                &Service::prepare,
                                &Service::linksFor,
                                &Service::claimCpu,
                                &Service::changeCpu,
                                &Service::releaseCpu,
                                &Service::start,
                                &Service::end,
                                &Service::run,
                                &Service::finish,
                                &Service::error,
                                &Service::endTurn,
                                &Service::beginExit,

                                &Service::callTimes,
                                &Service::reported,
                                &Service::read,
                                &Service::exchange,
                                &Service::follow,
                                &Service::copyFunctions,
                                &Service::functionAt,
                                &Service::framesAt,
                                &Service::sample,
                                &Service::timeSingleCalls,
                                &Service::compareInTurns,
                                &Service::extend,
                                &Service::results,
                                &Service::isOpen,
                                &Service::endComparison};

JITBENCH_FIELDS(Processor, A, B, C)
JITBENCH_FIELDS(SentFile, A, B)
JITBENCH_FIELDS(SentProgram, A, B, C, D, E, F, G, H, I, J, K, L)
JITBENCH_FIELDS(SentBenchmark, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P,
                Q, R)
JITBENCH_FIELDS(SentQuestion, A, B, C)
JITBENCH_FIELDS(SentJob, A, B)
JITBENCH_FIELDS(SentRun, A, B)
JITBENCH_FIELDS(CodeRef, A, B)
JITBENCH_FIELDS(OwnLoop, A, B, C, D, E, F, G, H, I)
JITBENCH_FIELDS(RecordedVariable, A, B)
JITBENCH_FIELDS(PlacedFunction, A, B, C)
JITBENCH_FIELDS(SourceFrame, A, B, C, D)
JITBENCH_FIELDS(CacheLevel, A, B, C, D)
JITBENCH_FIELDS(ProcessOptions, A, B, C, D, E, F, G, H, I, J)
JITBENCH_FIELDS(ContentionState, A, B, C, D, E, F)
JITBENCH_FIELDS(Sampled, A, B, C, D, E, F, G)
JITBENCH_FIELDS(SideResult, A, B, C, D, E)
JITBENCH_FIELDS(BenchmarkId, A, B, C, D, E, F)
JITBENCH_FIELDS(Warning, A, B, C)
JITBENCH_FIELDS(Listing, A, B, C, D)
JITBENCH_FIELDS(ProfileLine, A, B, C, D, E, F)
JITBENCH_FIELDS(ProfileStack, A, B)
JITBENCH_FIELDS(CounterId, A, B)
JITBENCH_FIELDS(Figures, A, B, C, D, E)
JITBENCH_FIELDS(Growth, A, B, C)
JITBENCH_FIELDS(MadeUpInput, A, B, C, D, E)
JITBENCH_FIELDS(CallTimes, A, B, C, D, E)
JITBENCH_FIELDS(Suggestion, A, B, C, D, E)
JITBENCH_FIELDS(BenchmarkResult, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P,
                Q, R, S, T, U, V, W, X, Y, Z, AA, AB, AC, AD, AE, AF, AG, AH,
                AI, AJ, AK, AL, AM, AN, AO, AP, AQ, AR, AS, AT, AU, AV, AW, AX,
                AY, AZ, BA)

/// These two travel without their functions.
inline auto fields(Task &Work) {
  auto &[Benchmark, A, Enough, B, C, D, E, F, G] = Work;
  return std::tie(A, B, C, D, E, F, G);
}
inline auto fields(Side &Own) {
  auto &[Benchmark, A, B, C] = Own;
  return std::tie(A, B, C);
}
inline auto fields(Job &Work) {
  auto &[A, B, C, D, E, F, G, H, I, J, Variables, K, L, M] = Work;
  return std::tie(A, B, C, D, E, F, G, H, I, J, K, L, M);
}
/// Only what a host says of its machine.
inline auto fields(Context &Run) {
  return std::tie(Run.Host, Run.Platform, Run.CPU, Run.TimerName,
                  Run.TimerResolutionNs, Run.CyclesCounted, Run.CyclesKnown,
                  Run.Cpus, Run.Caches, Run.CoreKind);
}

} // namespace jitbench

#endif
