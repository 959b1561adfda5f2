// Makes calls, and records what they compute.

#include "Inputs/Inputs.h"
#include "Observers/Observers.h"
#include "Timing/Timing.h"

#include <csetjmp>
#include <cstdio>
#include <cstring>

namespace jitbench::executor {

using namespace values;

/// Of an input, only the start is shown, and the hash stands for the rest.
constexpr uint64_t MaxInputBytes = 64 << 10;

static int FD = -1;
static uint64_t *VariableHashes;
static uint64_t LibraryHash, WrittenBefore;
/// Where the first thread goes on from undefined behaviour.
static thread_local std::jmp_buf *Resume;

void prepareAnswers() {
  const Plan &Asked = Box->Values;
  if (Asked.Purpose == Mode::Time)
    return;
  // Under --once the streams are the user's.
  redirect(STDIN_FILENO, "/dev/null");
  redirect(STDOUT_FILENO, "/dev/null");
  if (records(Asked))
    FD = keepReportOpen();
}

static const Node *nodeAt(uint32_t Tree) {
  const Node *N = pointerTo<Node>(Box->Values.Nodes);
  while (Tree--)
    N = nextAfter(N);
  return N;
}

template <typename Function> static void forEachVariable(Function Visit) {
  const Node *N = nodeAt(Box->Values.Parameters + 1);
  for (uint32_t I = 0; I < Box->Values.Variables; ++I, N = nextAfter(N))
    Visit(*N,
          N->Locate
              ? pointerTo<void *()>(N->Locate)()
              : pointerTo<void>(N->Offset +
                                (N->ThreadLocal ? threadLocals().Start : 0)),
          VariableHashes[I]);
}

/// What this process has written, but for the recording.
static uint64_t bytesWritten() {
  std::fflush(nullptr);
  uint64_t Recorded = flushRecording(FD), All = bytesWrittenSoFar();
  return All ? All - Recorded : 0;
}

void beginRecording() {
  VariableHashes = static_cast<uint64_t *>(
      mapPages(Box->Values.Variables * sizeof(uint64_t)));
  forEachVariable([](const Node &N, void *At, uint64_t) {
    addLandmark({{addressOf(At), N.Size}, static_cast<uint64_t>(N.Edge)});
  });
  sortBlocks();
  forEachVariable([](const Node &N, void *At, uint64_t &Hash) {
    Hash = recordPart(N, At, MaxPartBytes);
  });
  LibraryHash = hashLibraries(pointerTo<char>(Box->Values.Libraries));
  WrittenBefore = bytesWritten();
}

void endRecording() {
  Box->Tried.BytesWritten = bytesWritten() - WrittenBefore;
  Box->Tried.WroteLibrary =
      hashLibraries(pointerTo<char>(Box->Values.Libraries)) != LibraryHash;
}

[[gnu::noinline]] static void fillStack() {
  char Unused[16 << 10];
  std::memset(Unused, Box->Values.Perturb ? 1 + getpid() % 255 : 0,
              sizeof(Unused));
  asm volatile("" : : "r"(Unused) : "memory");
}

static void setInCall(bool InCall) {
  if (Box->Values.LimitUs)
    setAlarm(InCall ? Box->Values.LimitUs : 0);
  Box->Tried.InCall = InCall;
}

/// The harness calls this before and after the benchmark, with the address of
/// each parameter and then of the result.
static void report(void **Addresses) {
  bool After = Box->Tried.InCall;
  CallEnd End{sawNonFinite()};
  if (After)
    setInCall(false);
  sortBlocks();
  const Node *N = nodeAt(0);
  for (uint32_t I = 0; I < Box->Values.Parameters + After;
       ++I, N = nextAfter(N)) {
    void *At = N->Locate ? pointerTo<void *()>(N->Locate)() : *Addresses++;
    recordPart(*N, After && !N->Writable ? nullptr : At,
               After ? MaxPartBytes : MaxInputBytes);
  }
  if (After) {
    recordBytes(&End, sizeof(End));
    forEachVariable([](const Node &Own, void *At, uint64_t &Hash) {
      Hash = recordPart(Own, At, MaxPartBytes, Hash);
    });
  }
  flushRecording(FD);
  if (After)
    return;
  setInCall(true);
  resetFloatingPoint();
  fillStack();
}

static void call(void **Shared, char *Slot, void (*Report)(void **)) {
  pointerTo<void(void **, char *, decltype(Report))>(Box->Harness.Call)(
      Shared, Slot, Report);
}

static void screen(void **Shared, char *Slot) {
  static Undefined Found;
  std::jmp_buf Here;
  Resume = &Here;
  setInCall(true);
  // NOLINTNEXTLINE(*-avoid-setjmp-longjmp): the executor has no exceptions.
  switch (setjmp(Here)) {
  case int(Undefined::Nothing):
    call(Shared, Slot, [](void **) {});
    Found = Undefined::Nothing;
    break;
  case int(Undefined::Assumption):
    Found = Undefined::Assumption;
    break;
  default:
    Found = Undefined::Behaviour;
  }
  Resume = nullptr;
  setInCall(false);
  recordBytes(&Found, sizeof(Found));
  flushRecording(FD);
}

void callAndRecord(void **Shared, char *Slot, uint64_t Calls) {
  while (Calls--)
    Box->Values.Purpose == Mode::Screen ? screen(Shared, Slot)
                                        : call(Shared, Slot, report);
}

uint64_t forRecording(const char *Name) {
  if (!std::strcmp(Name, UndefinedHandler))
    return addressOf(+[](int What) {
      if (Resume) // NOLINTNEXTLINE(*-avoid-setjmp-longjmp): as above.
        std::longjmp(*Resume, What);
    });
  uint64_t Clock = leapingClock(Name);
  return Clock ? Clock : trackingAllocator(Name);
}

} // namespace jitbench::executor
