// Runs the harness of one benchmark.

#include "Executor.h"
#include <alloca.h>
#include <cerrno>
#include <cstdlib>
#include <sys/prctl.h>

namespace jitbench::executor {

static Mailbox *Box;

LoopFunction *loopFor(const Mailbox &Own, Loop Kind) {
  return records(Own.Values) ? callAndRecord
                             : pointerTo<LoopFunction>(
                                   Own.Harness.Loops[static_cast<int>(Kind)]);
}

/// The harness calls this with the shared inputs, which live until it returns.
static void serve(void **Shared, size_t SlotSize, size_t SlotAlignment) {
  char *Slots =
      SlotSize ? reserveSlots(*Box, SlotSize, SlotAlignment) : nullptr;
  uint64_t Frame = addressOf(__builtin_frame_address(0));
  SharedInputs = {Frame, SharedInputs.Start - Frame};
  Box->HasCopies = Box->Harness.Loops[static_cast<int>(Loop::Many)];

  if (records(Box->Values))
    recordVariables();
  for (Batch Work; nextBatch(&Work);) {
    Timing T{.Sections = 0};
    // The empty twin never looks at its inputs.
    if (SlotSize && Work.Kind != Loop::Empty)
      T = timeWithFreshInputs(*Box, Work, Shared);
    else
      timeCalls(*Box, {Work.Kind, Shared, Slots, 0, Work.Iterations}, T);
    finishBatch(&T);
  }
  if (records(Box->Values))
    recordVariables();
}

static void takeMailbox(Mailbox &Own) {
  Box = &Own;
  if (Own.AllowDebugger)
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  recordCrashesIn(Own);
  beginTurns(Own);
}

/// Returns only in the workers that it forks.
static void serveAsTemplate() {
  for (Batch Work; nextBatch(&Work);) {
    if (Mailbox *Own = Work.Iterations ? forkSibling(*Box) : nullptr)
      return takeMailbox(*Own);
    Timing Nothing;
    finishBatch(&Nothing);
  }
  _exit(0);
}

void runWorker(Mailbox &Own) {
  takeMailbox(Own);

  // Workers of one executor would otherwise share every address.
  void *StackPadding = alloca(Own.StackShift);
  asm volatile("" : : "r"(StackPadding) : "memory");
  static void *volatile HeapPadding;
  HeapPadding = Own.HeapShift ? std::malloc(Own.HeapShift) : nullptr;
  (void)HeapPadding;

  char *Argv[] = {Own.ProgramName, nullptr};
  prepareAnswers(Own);
  errno = 0;
  resetFloatingPoint();
  runStartup(1, Argv);
  if (Own.Harness.Main) {
    Own.Started = !Own.Harness.Hosted;
    std::exit(pointerTo<int(int, char **, char **)>(Own.Harness.Main)(1, Argv,
                                                                      environ));
  }
  SharedInputs.Start = addressOf(StackPadding);
  pointerTo<void(decltype(serve) *)>(Own.Harness.Enter)(serve);
  std::exit(0);
}

} // namespace jitbench::executor

void jitbenchHost(jitbench::hosted::Host *Offer) {
  using namespace jitbench::executor;
  if (Box->Harness.IsTemplate)
    serveAsTemplate();
  *Offer = {Box->Harness.Hosted.value_or(jitbench::hosted::Order()),
            &Box->Hosted,
            nextBatch,
            finishBatch,
            beginSection,
            endSection};
}
