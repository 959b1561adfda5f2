#include "jitbench/Engine/Launcher.h"
#include "jitbench/Engine/GoogleBenchmark.h"
#include "jitbench/Measure/Paired.h"
#include "jitbench/Measure/Renewing.h"
#include "jitbench/Measure/Schedule.h"
#include "jitbench/Support/ForkPool.h"
#include <future>

using namespace llvm;

namespace jitbench {

constexpr double DefaultTimeoutNs = 20e9;
constexpr uint64_t DefaultMemoryLimit = uint64_t(4) << 30;

namespace {
class FailedRunner : public Runner {
public:
  explicit FailedRunner(std::string Reason) : Reason(std::move(Reason)) {}
  std::optional<std::vector<Timing>> run(std::span<const Batch>) override {
    return std::nullopt;
  }
  std::string error() const override { return Reason; }
  bool hasCopies() const override { return false; }

private:
  std::string Reason;
};
} // namespace

Launcher::~Launcher() {
  for (Linked &L : Recent) {
    L.Template.reset();
    if (L.Process.use_count() == 1)
      L.Process->beginExit();
  }
}

Launcher::Linked *Launcher::findLink(const BuiltProgram &B,
                                     const ProcessLayout &Where,
                                     protocol::Substitution Substituted) {
  auto Known = find_if(Recent, [&](const Linked &L) {
    return L.From == &B && L.Where.CodeShift == Where.CodeShift &&
           L.Where.Scatter == Where.Scatter && L.Substituted == Substituted;
  });
  if (Known == Recent.end())
    return nullptr;
  Recent.splice(Recent.end(), Recent, Known);
  return &*Known;
}

ExecutorOptions
Launcher::executorOptions(const ProcessLayout &Where,
                          protocol::Substitution Substituted) const {
  return {Prefix + "/libexec/jitbench/jitbench-executor",
          Asked.Untimed      ? Streams::Inherited
          : Asked.ShowOutput ? Streams::Shown
                             : Streams::Silent,
          Where.CodeShift, Where.Scatter, Substituted};
}

void Launcher::remember(Linked New) {
  if (Recent.size() == std::max(MaxLinks, MaxSides * Offsets))
    Recent.pop_front();
  Recent.push_back(std::move(New));
}

Expected<std::shared_ptr<Executor>>
Launcher::executorFor(const BuiltProgram &B, const ProcessLayout &Where,
                      protocol::Substitution Substituted) {
  if (Linked *Known = findLink(B, Where, Substituted))
    return Known->Process;
  auto Started = Executor::start(B.Linked, executorOptions(Where, Substituted));
  if (Started)
    remember({&B, Where, Substituted, *Started});
  return Started;
}

/// What fails here fails again in executorFor(), which reports it.
void Launcher::linkOnAllCpus(const BuiltProgram &B,
                             std::span<const ProcessLayout> Layouts) {
  std::vector<std::pair<ProcessLayout, std::future<std::shared_ptr<Executor>>>>
      Links;
  std::optional<OnAllCpus> Unpinned;
  for (const ProcessLayout &Where : Layouts) {
    if (findLink(B, Where, {}))
      continue;
    if (!Unpinned)
      Unpinned.emplace();
    Links.emplace_back(
        Where, std::async(std::launch::async, [&, this] {
          return expectedToOptional(
                     Executor::start(B.Linked, executorOptions(Where, {})))
              .value_or(nullptr);
        }));
  }
  for (auto &[Where, Link] : Links)
    if (std::shared_ptr<Executor> Process = Link.get())
      remember({&B, Where, {}, Process});
}

void Launcher::linkAhead(const BuiltProgram &B) {
  // A library's constructors would run, and print, in executors never used.
  if (!Experiment.replicates() || B.Linked.HasUserLibraries ||
      B.usesGoogleBenchmark())
    return;
  std::array<ProcessLayout, Offsets> FirstSet;
  for (auto [Number, Where] : enumerate(FirstSet))
    Where = layoutFor(Number, Experiment.Seed);
  linkOnAllCpus(B, FirstSet);
}

void Launcher::prepare(const Benchmark &S,
                       std::span<const ProcessLayout> Layouts) {
  linkOnAllCpus(*S.From, Layouts);
  for (const ProcessLayout &Where : Layouts)
    if (Linked *Known = S.Registered ? findLink(*S.From, Where, {}) : nullptr)
      optionsFor(S, *Known->Process);
}

static protocol::Entries entriesOf(const Benchmark &S, const Executor &Parent,
                                   bool AsProgram) {
  protocol::Entries E;
  if (S.Registered)
    E.Hosted = S.Registered->Order;
  if (S.Registered || AsProgram) {
    for (unsigned Object = 0; !E.Main && Object < S.From->Linked.Objects.size();
         ++Object)
      E.Main = Parent.find(Object, "main");
    return E;
  }
  auto Find = [&](const char *Suffix) {
    return Parent.find(S.Object, S.Found.Harness + Suffix);
  };
  E.TakesArguments = S.isMain();
  E.ParameterCount = S.Found.ParameterCount;
  E.ResultBytes = S.Found.ResultBytes;
  E.Enter = Find(harness::Enter);
  E.Make = Find(harness::Make);
  E.Drop = Find(harness::Drop);
  E.Call = Find(harness::Call);
  E.Work = Find(harness::Work);
  for (auto [Kind, Address] : enumerate(E.Loops))
    Address = Parent.find(S.Object, S.loop(static_cast<Loop>(Kind)).Symbol);
  return E;
}

static void addNodes(const Shape &S, unsigned Object, const Executor &Parent,
                     std::vector<values::Node> &Nodes) {
  size_t Own = Nodes.size();
  values::Node &N = Nodes.emplace_back(S.Form);
  if (!S.Functions.empty()) {
    N.Make = Parent.find(Object, S.Functions + harness::Make);
    N.Drop = Parent.find(Object, S.Functions + harness::Drop);
    N.Walk = Parent.find(Object, S.Functions + harness::Walk);
  }
  N.Locate = S.Locator.empty() ? 0 : Parent.find(Object, S.Locator);
  for (const Shape &Part : S.Parts)
    addNodes(Part, Object, Parent, Nodes);
  Nodes[Own].Span = Nodes.size() - Own;
}

Worker *Launcher::templateFor(const Executor &Parent, WorkerOptions Options) {
  auto Known = find_if(
      Recent, [&](const Linked &L) { return L.Process.get() == &Parent; });
  if (!Known->Template) {
    Options.Harness.IsTemplate = true;
    Options.StackShift = Known->Where.StackShift;
    Options.HeapShift = Known->Where.HeapShift;
    double BeforeNs = steadyNowNs();
    auto &Made = Known->Template.emplace(
        std::make_unique<Worker>(Known->Process, Options));
    if (!Made->prepareTemplate())
      Made.reset();
    TemplateNs = std::max(TemplateNs, steadyNowNs() - BeforeNs);
  }
  return Known->Template->get();
}

static void setRegime(const Benchmark &S, WorkerOptions &Options) {
  protocol::Regime &R = Options.Conditions = {S.Cold, S.Singly, S.Threads};
  if (!S.Threads)
    return;
  std::vector<int> Cpus = usableCpus(std::max(Options.Cpu(), 0)).InOrder;
  for (unsigned Number = 0; Number < S.Threads; ++Number)
    R.Cpus[Number] = Cpus[Number % Cpus.size()];
  R.Oversubscribed = S.Threads > Cpus.size();
  Options.Cpu = [First = Cpus.front()] { return First; };
}

WorkerOptions Launcher::optionsFor(const Benchmark &S, const Executor &Parent,
                                   values::Mode Purpose) {
  bool Once = Asked.Untimed;
  uint64_t HalfOfMemory = sysconf(_SC_PHYS_PAGES) / 2 * getpagesize();
  WorkerOptions Chosen{
      .Harness = entriesOf(S, Parent, Once && S.Found.Symbol == "main"),
      // Where versions are compared, a path would be in their answers.
      .Arguments = {S.isMain() && !Once ? "snippet" : S.source().Path.str()},
      .Input = Asked.Input,
      .Cpu = [this] { return Claim ? Claim->cpu() : -1; },
      .ReadsOutside = S.Registered || S.From->ReadsOutside,
      .TimeoutNs =
          Once ? Asked.TimeoutNs : Asked.TimeoutNs.value_or(DefaultTimeoutNs),
      // Making inputs stretches a batch many times.
      .BatchAllowanceNs = 100 * S.settings(Experiment).BatchNs,
      .MemoryLimit = Asked.MemoryLimit
                         ? static_cast<uint64_t>(*Asked.MemoryLimit)
                         : std::min(DefaultMemoryLimit, HalfOfMemory),
      .Interrupted = Watcher.Interrupted,
      .PerfMap = Asked.PerfMap,
      .AllowDebugger = Asked.Debugger,
      .Values = {.Purpose = Purpose,
                 .Period = S.InputPeriod,
                 .Steady = S.SteadyInputs && Purpose == values::Mode::Time}};
  append_range(Chosen.Arguments, Asked.Arguments);
  if (Purpose == values::Mode::Time) {
    Chosen.Between = S.Calls.Between;
    Chosen.Copied = S.Calls.Copied;
  }
  Chosen.DescribeIllegal = [From = S.From](ArrayRef<uint8_t> Bytes) {
    return From->Code->describeIllegal(Bytes);
  };
  if (Purpose != values::Mode::Time || S.Found.hasMadeUpInputs()) {
    Chosen.Values.Parameters = S.Found.Parameters.size();
    for (const Shape &Each :
         concat<const Shape>(S.Found.Parameters, ArrayRef(S.Found.Result)))
      addNodes(Each, S.Object, Parent, Chosen.Nodes);
  }
  if (Purpose >= values::Mode::Record) {
    Chosen.Values.Variables = S.variables().size();
    for (const Shape &Each : S.variables())
      addNodes(Each, S.Object, Parent, Chosen.Nodes);
  }
  if (S.Registered)
    Chosen.Template = templateFor(Parent, Chosen);
  return Chosen;
}

std::unique_ptr<Runner> Launcher::start(const Benchmark &S,
                                        const ProcessLayout &Where) {
  if (!S.Found.Unsuitable.empty())
    return std::make_unique<FailedRunner>(S.Found.Unsuitable);
  if (!S.Calls.Error.empty())
    return std::make_unique<FailedRunner>(S.Calls.Error);
  auto Parent = executorFor(*S.From, Where);
  if (!Parent)
    return std::make_unique<FailedRunner>("could not be started: " +
                                          toString(Parent.takeError()));
  WorkerOptions Chosen = optionsFor(S, **Parent);
  setRegime(S, Chosen);
  Chosen.StackShift = Where.StackShift;
  Chosen.HeapShift = Where.HeapShift;
  if (S.Registered)
    return std::make_unique<GoogleWorker>(*Parent, Chosen);
  return std::make_unique<Worker>(*Parent, Chosen);
}

Startable Launcher::startable(const Benchmark &S) {
  constexpr double SlowMainNs = 30e6, VerySlowMainNs = 250e6;
  double MainNs = S.Registered ? TemplateNs : 0;
  Startable Plain{
      [this, &S](const ProcessLayout &Where) { return start(S, Where); },
      [this, &S](std::span<const ProcessLayout> Layouts) {
        prepare(S, Layouts);
      },
      MainNs > VerySlowMainNs ? 1
      : MainNs > SlowMainNs   ? Offsets
                              : MaxLinks};
  // Single calls show a growing cost as they go.
  CallRange Renewed = S.Calls.Renewed;
  return Renewed.Count && !(S.Singly && Renewed.Skipped)
             ? renewing(Plain, Renewed.Skipped)
             : Plain;
}

TimingContext Launcher::claimCpu(size_t Benchmarks) {
  awaitEndingTask();
  Claim.emplace(Watcher.Interrupted);
  Monitor Own{Watcher.Advance, Watcher.Interrupted, steadyNowNs,
              [this] { Claim->moveOn(); }};
  return {[this](const Benchmark &S) { return startable(S); },
          Own,
          {Own, waitingBudgetNs(Experiment, Benchmarks)},
          [this](const Benchmark &S, SurveyLength Length) {
            Watcher.EnterPhase("surveying");
            Survey Found = surveyCalls(S, Length, *this);
            Watcher.EnterPhase("measuring");
            return Found;
          },
          Watcher.EnterPhase};
}

} // namespace jitbench
