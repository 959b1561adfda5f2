#include "jitbench/JIT/Worker.h"
#include "ExecutorProcess.h"
#include "Fault.h"
#include "jitbench/Core/Run.h"
#include "jitbench/Core/Units.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>
#include <csignal>
#include <cstring>
#include <sys/wait.h>

using namespace llvm;
using namespace jitbench::protocol;

namespace jitbench {

/// How often a running worker is checked against its limits.
constexpr timespec CheckInterval{0, 20'000'000};
constexpr double ExitGraceNs = 1e9;

Worker::Worker(std::shared_ptr<Executor> ParentExecutor, WorkerOptions Given)
    : Parent(std::move(ParentExecutor)), Options(std::move(Given)) {
  while (Parent->BusyMailboxes.test(Index))
    ++Index;
  Parent->BusyMailboxes.set(Index);
  Box = new (&Parent->Process->Mailboxes[Index]) Mailbox();
  Box->Harness = Options.Harness;
  storeArguments();
  Options.Input.copy(Box->Input, sizeof(Box->Input) - 1);
  Options.Output.copy(Box->Output, sizeof(Box->Output) - 1);
  Box->Between = Options.Between;
  copyFunctions(Options.Copied, Options.Between.CallsPerCopy);
  Box->Cpu = Options.Cpu();
  Box->CaptureErrors = Parent->Output == Streams::Silent || Options.Quiet;
  Box->AllowDebugger = Options.AllowDebugger;
  Box->StackShift = Options.StackShift;
  Box->HeapShift = Options.HeapShift;
  Box->Observe = Options.Observe;
  Box->Conditions = Options.Conditions;
  if (Options.Conditions.Singly && Options.Report.empty())
    Options.Report = CallTimes.emplace().path();
  Options.Report.copy(Box->Report, sizeof(Box->Report) - 1);
  Box->EventCount = Options.Events.size();
  llvm::copy(Options.Events, Box->Events);
  Box->Values = Options.Values;
  Box->Values.Nodes = Parent->Process->store(Options.Nodes).Start;

  Pid = Options.Template ? Options.Template->forkWorker(Index)
                         : static_cast<int>(Parent->Process->request(
                               Operation::Spawn, {Index}));
  if (!Pid) {
    Failure = "could not be given a process";
    Box->Next = Turn::Ended;
  } else if (Options.PerfMap) {
    Parent->writePerfMap(Pid);
  }
}

/// Each list is stored once, for all workers.
void Worker::storeArguments() {
  Range &Stored = Parent->ArgumentLists[Options.Arguments];
  if (!Stored.Size) {
    uint64_t Next =
        Parent->Process->store(join(Options.Arguments, StringRef("", 1)) + '\0')
            .Start;
    std::vector<uint64_t> Words;
    for (const std::string &Word : Options.Arguments)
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

std::string Worker::errorOutput() const {
  return jitbench::errorOutput(*Box).str();
}

int Worker::forkWorker(unsigned MailboxIndex) {
  Box->ForkInto = MailboxIndex;
  Box->ForkErrors = static_cast<int>(Parent->Process->request(Operation::Expect,
                                                              {MailboxIndex})) -
                    1;
  Box->Forked = 0;
  int Child = run({{Batch{Loop::Single, 1}}}) ? Box->Forked : 0;
  Parent->Process->request(Operation::Adopt,
                           {MailboxIndex, static_cast<uint64_t>(Child)});
  return Child;
}

bool Worker::exitsByItself() const {
  return Box->Next != Turn::Ended && Box->Started && !Options.Interrupted();
}

void Worker::beginExit() {
  if (exitsByItself() && Failure.empty())
    giveTurn({});
}

Worker::~Worker() {
  if (exitsByItself()) {
    Options.TimeoutNs = ExitGraceNs;
    finish();
  }
  if (Box->Next != Turn::Ended) {
    kill(Pid, SIGKILL);
    waitForEnd(HUGE_VAL);
  }
  Parent->BusyMailboxes.reset(Index);
}

bool Worker::waitForEnd(double LimitNs) {
  for (double Start = steadyNowNs(); steadyNowNs() - Start < LimitNs;) {
    Turn Now = Box->Next;
    if (Now == Turn::Ended)
      return true;
    if (!Parent->Process->alive())
      Box->Next = Turn::Ended;
    waitWhile(*Box, Now, &CheckInterval);
  }
  return false;
}

void Worker::abort(const std::string &Reason) {
  // The first signal makes it say where it is.
  constexpr double BacktraceNs = 200e6;
  kill(Pid, SIGXCPU);
  if (!waitForEnd(BacktraceNs)) {
    kill(Pid, SIGKILL);
    waitForEnd(HUGE_VAL);
  }
  Failure = describeFault(Reason, *Box, *Parent);
}

void Worker::abortForMemory() {
  abort("used more memory than the " + formatSize(Options.MemoryLimit) +
        " that --memory-limit allows");
}

void Worker::noteEnd() {
  std::string Cause = describeEnd(*Box);
  if (WIFSIGNALED(Box->WaitStatus) && WTERMSIG(Box->WaitStatus) == SIGILL &&
      Box->FrameCount)
    Cause += ": " + Options.DescribeIllegal(Box->Illegal);
  Failure = describeFault(Cause, *Box, *Parent);
}

void Worker::giveTurn(std::span<const Batch> Batches) {
  Box->Cpu = Options.Cpu();
  Box->BatchCount = Batches.size();
  llvm::copy(Batches, Box->Batches);
  if (std::exchange(Stopped, false))
    kill(-Pid, SIGCONT);
  pass(*Box, Turn::Driver, Turn::Worker);
}

/// False if the worker had to be stopped. It may also have ended by itself.
bool Worker::takeTurn(std::span<const Batch> Batches) {
  if (!Failure.empty())
    return false;
  bool ManyCalls = any_of(Batches, [](const Batch &B) {
    return B.Kind < Loop::Empty && B.Iterations > 1;
  });
  uint32_t Progress = Box->Progress;
  double SinceNs = steadyNowNs();
  giveTurn(Batches);

  for (;;) {
    waitWhile(*Box, Turn::Worker, &CheckInterval);
    if (Box->Next != Turn::Worker)
      return true;
    if (uint32_t Now = Box->Progress; std::exchange(Progress, Now) != Now)
      SinceNs = steadyNowNs();
    if (Options.Interrupted())
      abort("was interrupted");
    else if (!Parent->Process->alive())
      abort("lost its executor process");
    else if (residentBytes() > Options.MemoryLimit)
      abortForMemory();
    else if (Options.TimeoutNs &&
             steadyNowNs() - SinceNs >
                 *Options.TimeoutNs +
                     (ManyCalls ? Options.BatchAllowanceNs : 0))
      abort("timed out after the " + formatDuration(*Options.TimeoutNs) +
            " that --timeout allows");
    else
      continue;
    return false;
  }
}

std::optional<std::vector<Timing>> Worker::run(std::span<const Batch> Batches) {
  if (!takeTurn(Batches))
    return std::nullopt;
  if (Box->Next == Turn::Ended) {
    noteEnd();
    return std::nullopt;
  }
  // A slow leak never keeps one batch going until the next check.
  if (double Now = steadyNowNs();
      Now - MemoryCheckedNs > CheckInterval.tv_nsec) {
    MemoryCheckedNs = Now;
    if (residentBytes() > Options.MemoryLimit) {
      abortForMemory();
      return std::nullopt;
    }
  }
  return std::vector(Box->Timings, Box->Timings + Batches.size());
}

std::optional<int> Worker::finish() {
  if (!takeTurn({}))
    return std::nullopt;
  if (WIFEXITED(Box->WaitStatus))
    return WEXITSTATUS(Box->WaitStatus);
  noteEnd();
  return std::nullopt;
}

std::vector<float> Worker::callTimes() const {
  std::string Bytes = CallTimes ? CallTimes->read() : "";
  std::vector<float> Times(Bytes.size() / sizeof(float));
  Bytes.copy(reinterpret_cast<char *>(Times.data()),
             Times.size() * sizeof(float));
  return Times;
}

/// Threads that a benchmark left running would disturb its neighbours.
void Worker::endTurn() {
  if (Box->HasThreads && Box->Next != Turn::Ended &&
      !std::exchange(Stopped, true))
    kill(-Pid, SIGSTOP);
}

namespace {
struct MemoryUse {
  explicit MemoryUse(int Pid) {
    // The file gives the size, the resident pages, and those of them that files
    // back.
    auto Text = MemoryBuffer::getFileAsStream("/proc/" + Twine(Pid) + "/statm");
    SmallVector<StringRef> Figures;
    SplitString(Text ? (*Text)->getBuffer() : "", Figures);
    uint64_t Pages = 0, OfFiles = 0;
    if (Figures.size() > 2 && to_integer(Figures[1], Pages) &&
        to_integer(Figures[2], OfFiles)) {
      Resident = Pages * getpagesize();
      Anonymous = Resident - OfFiles * getpagesize();
    }
  }

  uint64_t Resident = 0, Anonymous = 0;
};
} // namespace

uint64_t Worker::residentBytes() const { return MemoryUse(Pid).Resident; }

uint64_t Worker::dataBytes() const {
  uint64_t Inherited = MemoryUse(Parent->Process->Pid).Anonymous;
  return Parent->DataBytes + std::max(MemoryUse(Pid).Anonymous, Inherited) -
         Inherited;
}

std::optional<uint64_t> Worker::stateHash() {
  if (Options.ReadsOutside || Box->HasThreads ||
      !run({{Batch{Loop::State, 1}}}) || !Box->StateHash)
    return std::nullopt;
  return Box->StateHash;
}

} // namespace jitbench
