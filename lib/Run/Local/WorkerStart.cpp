// Fills in a worker's mailbox, and has it forked.

#include "Worker.h"
#include "jitbench/JIT/Cpu.h"
#include "jitbench/JIT/ExecutorProcess.h"
#include "jitbench/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace jitbench::protocol;
using jitbench::values::Mode;

namespace jitbench {

Worker::Worker(std::shared_ptr<Executor> In, const Benchmark &S,
               const Job &Work, const Host &Owner, std::function<int()> Claimed,
               CycleFacts &Cycles, Worker *Template)
    : Parent(std::move(In)), From(*S.From), Entered(S.Entered),
      Asked(Owner.Asked.Running), Interrupted(Owner.Watcher.Interrupted),
      Cpu(std::move(Claimed)), Cycles(Cycles),
      TimeoutNs(Work.TimeoutNs ? Work.TimeoutNs : Owner.timeoutNs()),
      // Making inputs stretches a batch many times.
      BatchAllowanceNs(100 * Owner.settingsFor(S).BatchNs) {
  while (Parent->BusyMailboxes.test(Index))
    ++Index;
  Parent->BusyMailboxes.set(Index);
  Box = new (&Parent->Process->Mailboxes[Index]) Mailbox();

  Mode Purpose = Work.Values.Purpose;
  bool IsTrial = Purpose == Mode::GuardEnds || Purpose == Mode::GuardStarts;
  Box->AllowDebugger = Asked.Debugger && !IsTrial;
  Box->Guarded = !Owner.canGuard()           ? Guard::None
                 : Asked.OnlyLists           ? Guard::Whole
                 : S.Found.hasMadeUpInputs() ? Guard::MadeUpInputs
                                             : Guard::None;
  Box->StackShift = Work.Where.StackShift;
  Box->HeapShift = Work.Where.HeapShift;
  Box->Observe = Work.Observe;
  Box->KeptEvery = Work.KeptEvery;
  Box->Conditions = Work.Conditions;
  Box->EventCount = Work.Events.size();
  llvm::copy(Work.Events, Box->Events);
  Box->Values = Work.Values;
  Box->Values.Period = S.InputPeriod;
  if (Purpose == Mode::Time) {
    Box->Values.Steady = S.SteadyInputs;
    Box->Between = S.Calls.Between;
    Worker::copyFunctions(S.Calls.Copied, S.Calls.Between.CallsPerCopy);
  }
  storeEntries(S, Work);
  storeArguments(S);
  storeShapes(S, Work);
  if (Purpose >= Mode::Record)
    storeExploration(Work);
  storeFiles(Work);
  chooseCpus();

  Pid = Template ? Template->forkWorker(Index)
                 : static_cast<int>(Parent->Process->request(
                       protocol::Operation::Spawn, {Index}));
  if (!Pid) {
    Failure = "could not be given a process";
    Box->Next = Turn::Ended;
  } else if (Asked.PerfMap && !IsTrial) {
    Parent->writePerfMap(Pid);
  }
}

void Worker::storeEntries(const Benchmark &S, const Job &Work) {
  Entries &Own = Box->Harness;
  if (Work.Runs != Job::Program)
    Own = Entered->locate(
        S, [&](const CodeRef &F) { return Parent->find(F.Object, F.Symbol); });
  Own.IsTemplate = Work.Runs == Job::Template;
  for (unsigned Object = 0; Work.Observe == Observation::Training &&
                            Object < From.Linked.Objects.size();
       ++Object) {
    if (From.Code->defines({Object, ProfileRuntime[0]}))
      Own.WriteProfile = Parent->find(Object, ProfileRuntime[0]);
    if (From.Code->defines({Object, ProfileRuntime[1]}))
      Own.ProfileValues = Parent->find(Object, ProfileRuntime[1]);
  }
  for (unsigned Object = 0;
       !Own.Enter && !Own.Main && Object < From.Linked.Objects.size(); ++Object)
    Own.Main = Parent->find(Object, "main");
}

/// Each list is stored once, for all workers.
void Worker::storeArguments(const Benchmark &S) {
  // Where versions are compared, a path would be in their answers.
  std::vector<std::string> Arguments{
      S.runsMain() && !Asked.Untimed ? "snippet" : S.source().Path.str()};
  append_range(Arguments, Asked.Arguments);
  Range &Stored = Parent->ArgumentLists[Arguments];
  if (!Stored.Size) {
    uint64_t Next =
        Parent->Process->store(join(Arguments, StringRef("", 1)) + '\0').Start;
    std::vector<uint64_t> Words;
    for (const std::string &Word : Arguments)
      Words.push_back(std::exchange(Next, Next + Word.size() + 1));
    Words.push_back(0);
    Stored = Parent->Process->store(Words);
  }
  Box->Arguments = Stored;
}

void Worker::copyFunctions(ArrayRef<size_t> Numbers, uint64_t CallsPerCopy) {
  std::vector<Range> Sorted;
  for (size_t Number : Numbers.take_front(MaxCopiedFunctions))
    Sorted.push_back(Parent->Functions[Number].Addresses);
  std::ranges::sort(Sorted, {}, &Range::Start);
  Box->CopiedCount = Sorted.size();
  llvm::copy(Sorted, Box->Copied);
  Box->Between.CallsPerCopy = CallsPerCopy;
}

static void addNodes(const Shape &S, unsigned Object, const Executor &Parent,
                     std::vector<values::Node> &Nodes) {
  size_t Own = Nodes.size();
  values::Node &N = Nodes.emplace_back(S.Form);
  N.Signed = S.Signed;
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

void Worker::storeShapes(const Benchmark &S, const Job &Work) {
  values::Plan &Values = Box->Values;
  std::vector<values::Node> Nodes;
  if (Values.Purpose != Mode::Time || S.Found.hasMadeUpInputs()) {
    Values.Parameters = S.Found.Parameters.size();
    for (const Shape &Each :
         concat<const Shape>(S.Found.Parameters, ArrayRef(S.Found.Result)))
      addNodes(Each, S.Object, *Parent, Nodes);
  }
  Values.Variables = Work.Variables.size();
  for (const auto &[Each, Object] : Work.Variables) {
    size_t Own = Nodes.size();
    addNodes(Each, S.Object, *Parent, Nodes);
    Nodes[Own].Edge = xxh3_64bits(Each.Name);
    if (Each.Locator.empty())
      Nodes[Own].Offset = Parent->findVariable(Object, Each.Symbol);
  }
  Values.Nodes = Parent->Process->store(Nodes).Start;
}

void Worker::storeExploration(const Job &Work) {
  values::Plan &Values = Box->Values;
  std::string Libraries;
  for (const std::string &Path : From.Linked.SharedLibraries)
    if (sys::fs::exists(Path) && !isSystemFile(realPath(Path)))
      Libraries += sys::path::filename(Path).str() + '\0';
  Values.Libraries = Parent->Process->store(Libraries + '\0').Start;
  if (Work.Explored.empty())
    return;
  Values.Calls = Parent->Process->store(Work.Explored).Start;
  Values.Variations = Parent->Process->store(Work.Variations).Start;
  Values.VariationCount = Work.Variations.size();
}

void Worker::storeFiles(const Job &Work) {
  auto Store = [](const std::string &Path, auto &Field) {
    Path.copy(Field, sizeof(Field) - 1);
  };
  Store(Asked.Input, Box->Input);
  Store(Work.KeepsOutput ? Files[Output].emplace().path()
        : Work.Quiet     ? "/dev/null"
                         : "",
        Box->Output);
  Box->CaptureErrors = Parent->Output == Streams::Silent || Work.Quiet;
  if (Work.Observe != Observation::None || Work.Conditions.Singly ||
      Work.Values.Purpose >= Mode::Record)
    Store(Files[Report].emplace().path(), Box->Report);
}

void Worker::chooseCpus() {
  // Binding a surveyed worker to a CPU would leave traces in its heap.
  if (Box->Observe == Observation::Survey)
    Cpu = [] { return -1; };
  if (Regime &Team = Box->Conditions; Team.Threads) {
    std::vector<int> Cpus = usableCpus(std::max(Cpu(), 0)).InOrder;
    for (unsigned Number = 0; Number < Team.Threads; ++Number)
      Team.Cpus[Number] = Cpus[Number % Cpus.size()];
    Team.Oversubscribed = Team.Threads > Cpus.size();
    Cpu = [First = Cpus.front()] { return First; };
  }
  Box->Cpu = Cpu();
}

} // namespace jitbench
