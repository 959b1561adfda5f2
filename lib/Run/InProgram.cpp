#include "jitbench/Run/InProgram.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Harness/FunctionNames.h"
#include "jitbench/Report/Wording/Messages.h"

using namespace llvm;

namespace jitbench {

using protocol::Observation;

std::vector<StackSample> readSamples(const Process &Sampled) {
  std::string Bytes = Sampled.read(Process::Report);
  std::vector<uint64_t> Words(Bytes.size() / sizeof(uint64_t));
  Bytes.copy(reinterpret_cast<char *>(Words.data()),
             Words.size() * sizeof(uint64_t));
  std::vector<StackSample> All;
  for (ArrayRef<uint64_t> Rest = Words;
       Rest.size() > 2 && Rest[0] && Rest[0] <= Rest.size() - 2;
       Rest = Rest.drop_front(Rest[0] + 2))
    All.push_back({Rest.slice(2, Rest[0]).vec(), static_cast<double>(Rest[1])});
  return All;
}

FinishedProgram runToEnd(const Benchmark &S, Host &Where, Job Work) {
  Benchmark Own = S;
  if (is_contained({Observation::Calls, Observation::CallTimes}, Work.Observe))
    Own.From = S.From->Probed.at(S.InProgram).get();
  Work.Runs = Job::Program;
  if (Work.Observe != Observation::None)
    Work.Substituted = protocol::Substitution::Following;
  FinishedProgram Done{Where.start(Own, Work)};
  std::optional<int> Status = Done.Of->finish();
  Done.Status = Status.value_or(0);
  Done.Whole = Done.Of->reported().Whole;
  Done.Error = !Status            ? word({msg::ProgramFails, Done.Of->error()})
               : Done.Whole.Ended ? ""
                                  : word(msg::EndsWithoutExit);
  return Done;
}

FinishedProgram runSampled(const Benchmark &S, Host &Where,
                           const ProcessLayout &Layout) {
  return runToEnd(S, Where,
                  {.Where = Layout,
                   .Observe = S.Calls.Within.Waits ? Observation::RunningStacks
                                                   : Observation::Stacks});
}

bool isFrameOf(const Benchmark &S, const SourceFrame &Frame) {
  // GCC gives an inlined function with internal linkage no more than its last
  // name.
  return isNamed(Frame.Function, S.InProgram) ||
         (!Frame.Function.starts_with("_Z") &&
          any_of(S.Calls.Within.Symbols, [&](StringRef Symbol) {
            return Symbol.starts_with("_Z") &&
                   StringRef(qualifiedName(Symbol))
                       .ends_with("::" + Frame.Function);
          }));
}

namespace {
class ProgramRunner : public Runner {
public:
  ProgramRunner(const Benchmark &S, Host &Where, ProcessLayout Layout,
                std::unique_ptr<Runner> Clock)
      : S(S), Where(Where), Layout(Layout), Clock(std::move(Clock)) {}

  std::optional<std::vector<Timing>>
  run(std::span<const Batch> Batches) override;
  std::string error() const override {
    return Failure.empty() ? Clock->error() : Failure;
  }
  bool hasCopies() const override { return false; }
  void endTurn() override { Clock->endTurn(); }
  void beginExit() override { Clock->beginExit(); }
  /// No run leaves anything to the next.
  std::optional<uint64_t> stateHash() override { return 1; }

private:
  bool passed(const FinishedProgram &Run);
  std::optional<double> callNs();
  std::optional<double> sampledCallNs();
  void learnAddresses(ArrayRef<StackSample> Samples, const Process &In);

  const Benchmark &S;
  Host &Where;
  ProcessLayout Layout;
  std::unique_ptr<Runner> Clock;
  std::string Failure;
  bool Started = false, Slept = false;
  /// Whether each address lies in the function.
  DenseMap<uint64_t, bool> Inside;
};
} // namespace

bool ProgramRunner::passed(const FinishedProgram &Run) {
  Failure = Run.Error.empty() && Run.Status != S.Calls.Within.Status
                ? word({msg::StatusVaries, S.Calls.Within.Status, Run.Status})
                : Run.Error;
  Slept = Run.Whole.Slept;
  return Failure.empty();
}

void ProgramRunner::learnAddresses(ArrayRef<StackSample> Samples,
                                   const Process &In) {
  std::vector<uint64_t> New;
  for (const StackSample &Each : Samples)
    for (uint64_t Address : Each.Stack)
      if (Inside.try_emplace(Address).second && In.functionAt(Address))
        New.push_back(Address);
  if (New.empty())
    return;
  StringMap<bool> Known;
  for (auto [Address, Frames] : zip(New, In.framesAt(New)))
    for (const SourceFrame &F : Frames) {
      auto [Match, IsNew] = Known.try_emplace(F.Function);
      Match->second |= IsNew && isFrameOf(S, F);
      Inside[Address] |= Match->second;
    }
}

std::optional<double> ProgramRunner::sampledCallNs() {
  // Fewer samples would not give a figure whose median means anything.
  constexpr size_t Wanted = 32, Least = 8;
  constexpr double MostNs = 3e9;
  double StartNs = steadyNowNs(), OwnNs = 0, AllNs = 0;
  size_t Hits = 0, Runs = 0;
  for (; Hits < Wanted && (!Runs || steadyNowNs() - StartNs < MostNs); ++Runs) {
    FinishedProgram Run = runSampled(S, Where, Layout);
    if (!passed(Run))
      return std::nullopt;
    std::vector<StackSample> Samples = readSamples(*Run.Of);
    learnAddresses(Samples, *Run.Of);
    for (const StackSample &Each : Samples) {
      bool IsOwn =
          any_of(Each.Stack, [&](uint64_t Address) { return Inside[Address]; });
      Hits += IsOwn;
      OwnNs += IsOwn * Each.Ns;
      AllNs += Each.Ns;
    }
  }
  if (Hits < Least) {
    Failure = word(
        {msg::TooSmallAShare, formatDuration(steadyNowNs() - StartNs), Hits});
    return std::nullopt;
  }
  S.Calls.Within.Shares->push_back(OwnNs / AllNs);
  return OwnNs / Runs / S.Calls.Within.Calls;
}

std::optional<double> ProgramRunner::callNs() {
  const ProgramPlan &Plan = S.Calls.Within;
  if (Plan.How == ProgramPlan::Sampled)
    return sampledCallNs();
  bool Traced = Plan.How == ProgramPlan::Traced;
  FinishedProgram Run = runToEnd(
      S, Where,
      {.Where = Layout,
       .Observe = Traced ? Observation::CallTimes : Observation::None});
  if (!passed(Run))
    return std::nullopt;
  const probes::ProgramRun &Whole = Run.Whole;
  if (!Traced)
    return Whole.WallNs;
  if (!Whole.Calls) {
    Failure = word({msg::NotCalledInRun, Run.Status});
    return std::nullopt;
  }
  // Half of what the probes cost lies within the calls.
  double ProbesNs = Whole.Calls * Whole.ProbeNs,
         OwnNs = std::max(Whole.CallsNs - ProbesNs, 0.0);
  Plan.Shares->push_back(std::min(
      OwnNs / (std::max(Whole.WallNs, Whole.CpuNs) - 2 * ProbesNs), 1.0));
  return OwnNs / Whole.Calls;
}

std::optional<std::vector<Timing>>
ProgramRunner::run(std::span<const Batch> Batches) {
  auto Call = std::ranges::find(Batches, Loop::Single, &Batch::Kind);
  if (Call == Batches.end())
    return Clock->run(Batches);
  // The first call of a process is only to warm it up, which no run does for
  // another.
  if (!std::exchange(Started, true) && Batches.size() == 1)
    return Clock->run({{Batch{Loop::Empty, 1}}})
               ? std::optional(
                     std::vector<Timing>{{.WallNs = S.Calls.Within.RunNs}})
               : std::nullopt;

  std::optional<std::vector<Timing>> All =
      Call == Batches.begin() ? std::vector<Timing>()
                              : Clock->run({Batches.begin(), Call});
  double StartNs = steadyNowNs();
  std::optional<double> Ns = All ? callNs() : std::nullopt;
  if (!Ns)
    return std::nullopt;
  double WallNs = steadyNowNs() - StartNs;
  All->push_back({.Ns = *Ns,
                  .Sections = 0,
                  .WallNs = WallNs,
                  .CpuNs = WallNs,
                  .Slept = Slept});
  std::optional<std::vector<Timing>> Rest =
      Call + 1 == Batches.end() ? std::vector<Timing>()
                                : run({Call + 1, Batches.end()});
  if (!Rest)
    return std::nullopt;
  append_range(*All, *Rest);
  return All;
}

Startable timedInProgram(const Benchmark &S, Host &Where, Startable Clock) {
  Clock.Start = [&S, &Where, Start = Clock.Start](const ProcessLayout &Layout) {
    return std::make_unique<ProgramRunner>(S, Where, Layout, Start(Layout));
  };
  return Clock;
}

} // namespace jitbench
