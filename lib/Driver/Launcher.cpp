#include "Launcher.h"
#include "Google.h"

using namespace llvm;

namespace jitbench {

constexpr double DefaultTimeoutNs = 20e9;
constexpr uint64_t DefaultMemoryLimit = uint64_t(4) << 30;

namespace {
class FailedRunner : public Runner {
public:
  explicit FailedRunner(Error Problem)
      : Reason("could not be started: " + toString(std::move(Problem))) {}
  std::optional<std::vector<Timing>> run(std::span<const Batch>) override {
    return std::nullopt;
  }
  std::string error() const override { return Reason; }
  bool hasCopies() const override { return false; }

private:
  std::string Reason;
};
} // namespace

Expected<std::shared_ptr<Executor>>
Launcher::executorFor(const Build &B, const ProcessLayout &Where,
                      bool CountAllocations) {
  for (const Linked &Known : Recent)
    if (Known.From == &B && Known.Where == Where &&
        Known.CountAllocations == CountAllocations)
      return Known.Process;
  Streams Output = Asked.Action == Command::Once ? Streams::Inherited
                   : Asked.ShowOutput            ? Streams::Shown
                                                 : Streams::Silent;
  auto Started = Executor::start(
      B.Linked, {Shop.Around.Prefix + "/libexec/jitbench/jitbench-executor",
                 Output, Where.CodeShift, Where.Seed, CountAllocations});
  if (!Started)
    return Started.takeError();
  if (Recent.size() == MaxAlive)
    Recent.pop_front();
  Recent.push_back({&B, Where, CountAllocations, *Started});
  return Started;
}

static protocol::Entries entriesOf(const Subject &S, const Executor &Parent,
                                   bool AsProgram) {
  protocol::Entries E{.Hosted = S.Hosted};
  if (S.Hosted || AsProgram) {
    for (unsigned Object = 0; !E.Main && Object < S.From->Linked.Objects.size();
         ++Object)
      E.Main = Parent.find(Object, "main");
    return E;
  }
  auto Find = [&](const char *Suffix) {
    return Parent.find(S.Object, S.Found.Harness + Suffix);
  };
  E.Enter = Find(harness::Enter);
  E.Make = Find(harness::Make);
  E.Drop = Find(harness::Drop);
  transform(harness::Loops, E.Loops, Find);
  return E;
}

Worker *Launcher::templateFor(const Executor &Parent, WorkerOptions Options) {
  auto Known = find_if(
      Recent, [&](const Linked &L) { return L.Process.get() == &Parent; });
  if (!Known->Template) {
    Options.Harness.IsTemplate = true;
    Options.Shuffle = Known->Where.Seed >> 1;
    auto &Made = Known->Template.emplace(
        std::make_unique<Worker>(Known->Process, Options));
    if (!Made->prepareTemplate())
      Made.reset();
  }
  return Known->Template->get();
}

WorkerOptions Launcher::optionsFor(const Subject &S, const Executor &Parent) {
  bool Once = Asked.Action == Command::Once;
  uint64_t HalfOfMemory = sysconf(_SC_PHYS_PAGES) / 2 * getpagesize();
  WorkerOptions Chosen{
      .Harness = entriesOf(S, Parent, Once && S.Found.Symbol == "main"),
      .Name = S.source().Path.str(),
      .Cpu = Cpu,
      .TimeoutNs =
          Once ? Asked.TimeoutNs : Asked.TimeoutNs.value_or(DefaultTimeoutNs),
      // Making inputs stretches a batch many times.
      .BatchAllowanceNs = 100 * S.Experiment.BatchNs,
      .MemoryLimit = Asked.MemoryLimit
                         ? static_cast<uint64_t>(*Asked.MemoryLimit)
                         : std::min(DefaultMemoryLimit, HalfOfMemory),
      .Interrupted = Shop.Around.Interrupted,
      .PerfMap = Asked.PerfMap,
      .AllowDebugger = Asked.Debugger};
  if (S.Hosted)
    Chosen.Template = templateFor(Parent, Chosen);
  return Chosen;
}

std::unique_ptr<Runner> Launcher::start(Subject &S,
                                        const ProcessLayout &Where) {
  auto Parent = executorFor(*S.From, Where);
  if (!Parent)
    return std::make_unique<FailedRunner>(Parent.takeError());
  WorkerOptions Chosen = optionsFor(S, **Parent);
  Chosen.Shuffle = Where.Seed >> 1;
  if (S.Hosted)
    return std::make_unique<GoogleWorker>(*Parent, Chosen, S);
  return std::make_unique<Worker>(*Parent, Chosen);
}

Monitor Launcher::monitor() const {
  return {[&Display = Shop.Display](double Fraction) {
            Display.progress(Fraction);
          },
          Shop.Around.Interrupted};
}

} // namespace jitbench
