#include "Worker.h"
#include "jitbench/Core/Units.h"
#include "jitbench/JIT/ExecutorProcess.h"
#include "jitbench/Support/Limits.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>
#include <csignal>
#include <sys/wait.h>

using namespace llvm;
using namespace jitbench::protocol;

namespace jitbench {

/// How often a running worker is checked against its limits.
constexpr timespec CheckInterval{0, 20'000'000};
constexpr double ExitGraceNs = 1e9;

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

int Worker::forkWorker(unsigned MailboxIndex) {
  Box->ForkInto = MailboxIndex;
  Box->ForkErrors = static_cast<int>(Parent->Process->request(
                        protocol::Operation::Expect, {MailboxIndex})) -
                    1;
  Box->Forked = 0;
  int Child = run({{Batch{Loop::Single, 1}}}) ? Box->Forked : 0;
  Parent->Process->request(protocol::Operation::Adopt,
                           {MailboxIndex, static_cast<uint64_t>(Child)});
  return Child;
}

bool Worker::exitsByItself() const {
  return Box->Next != Turn::Ended && Box->Started && !Interrupted();
}

void Worker::beginExit() {
  Box->Hosted.Dropped = true;
  if (exitsByItself() && Failure.empty())
    giveTurn({});
}

Worker::~Worker() {
  Box->Hosted.Dropped = true;
  if (exitsByItself()) {
    TimeoutNs = ExitGraceNs;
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

/// If it has passed its limit.
bool Worker::abortForMemory() {
  constexpr double DefaultBytes = uint64_t(4) << 30;

  double Limit = Asked.MemoryLimit.value_or(
      std::min(DefaultBytes, usableMemoryBytes() / 2));
  if (MemoryUse(Pid).Resident <= Limit)
    return false;
  abort("used more memory than the " + formatSize(Limit) +
        " that --memory-limit allows");
  return true;
}

/// The executor's two alarms mean the same.
static int signalOf(const Mailbox &Box) {
  int Signal = WIFSIGNALED(Box.WaitStatus) ? WTERMSIG(Box.WaitStatus) : 0;
  return Signal == SIGVTALRM ? SIGALRM : Signal;
}

void Worker::noteEnd() {
  std::string Cause = describeEnd(*Box);
  if (signalOf(*Box) == SIGILL && Box->FrameCount)
    Cause += ": " + From.Code->describeIllegal(Box->Illegal);
  if (signalOf(*Box) == SIGALRM && Box->Values.LimitUs)
    Cause =
        "was still running after " + formatDuration(1e3 * Box->Values.LimitUs);
  Failure = describeFault(Cause, *Box, *Parent);
}

void Worker::giveTurn(std::span<const Batch> Batches) {
  Box->Cpu = Cpu();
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
    if (Interrupted())
      abort("was interrupted");
    else if (!Parent->Process->alive())
      abort("lost its executor process");
    else if (abortForMemory())
      return false;
    else if (TimeoutNs && steadyNowNs() - SinceNs >
                              *TimeoutNs + (ManyCalls ? BatchAllowanceNs : 0))
      abort("timed out after the " + formatDuration(*TimeoutNs) +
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
    if (abortForMemory())
      return std::nullopt;
  }
  Cycles.Estimated |= Box->Cycles.Estimated;
  Cycles.Checked |= Box->Cycles.Checked;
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

std::string Worker::error() const {
  return Box->Hosted.Ended.State >= hosted::Outcome::Skipped
             ? "gave up: " + textIn(Box->Hosted.Ended.Text)
             : Failure;
}

Reported Worker::reported() const {
  Reported Now{.Changed = Box->Changed,
               .SharedBytes = Box->SharedBytes,
               .Tried = Box->Tried,
               .HasThreads = Box->HasThreads,
               .Misaligned = signalOf(*Box) == SIGSEGV && !Box->FaultAddress,
               .Signal = signalOf(*Box),
               .StackOverflow = Box->StackOverflow,
               .ErrorBytes = Box->ErrorTotal,
               .Skipped = Box->Hosted.Ended.State == hosted::Outcome::Skipped,
               .GaveUp = Box->Hosted.Ended.State == hosted::Outcome::Failed,
               .LacksFeature = signalOf(*Box) == SIGILL && Box->FrameCount &&
                               From.Code->needsFeature(Box->Illegal),
               .Whole = Box->Whole};
  std::memcpy(Now.Counted.data(), Box->Counts, sizeof(Box->Counts));
  for (auto [Number, Each] : enumerate(Box->Events))
    Now.Refused[Number] = Each.Errno;
  return Now;
}

std::string Worker::read(Stream Which) const {
  return Which == Errors ? errorOutput(*Box).str()
         : Files[Which]  ? Files[Which]->read()
                         : "";
}

std::optional<PlacedFunction> Worker::functionAt(uint64_t Address) const {
  if (const Executor::Function *F = Parent->functionAt(Address))
    return PlacedFunction{
        {F->Object, F->Name}, F->Addresses, Parent->numberOf(*F)};
  return std::nullopt;
}

std::vector<std::vector<SourceFrame>>
Worker::framesAt(ArrayRef<uint64_t> Addresses) const {
  std::vector<std::vector<SourceFrame>> Frames = Parent->framesAt(Addresses);
  if (none_of(Frames, [](const auto &Own) { return Own.empty(); }))
    return Frames;
  // A worker that has ended had its libraries where the executor has them.
  for (auto [Own, Library] :
       zip(Frames, libraryFramesAt(
                       Box->Next == Turn::Ended ? Parent->Process->Pid : Pid,
                       Addresses)))
    if (Own.empty())
      Own = {Library};
  return Frames;
}

std::vector<float> Worker::callTimes() const {
  std::string Bytes = read(Report);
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

uint64_t Worker::dataBytes() const {
  uint64_t Inherited = MemoryUse(Parent->Process->Pid).Anonymous;
  return Parent->DataBytes + std::max(MemoryUse(Pid).Anonymous, Inherited) -
         Inherited;
}

std::optional<uint64_t> Worker::stateHash() {
  if (Entered->ownLoop() || From.ReadsOutside || Box->HasThreads ||
      !run({{Batch{Loop::State, 1}}}) || !Box->StateHash)
    return std::nullopt;
  return Box->StateHash;
}

} // namespace jitbench
