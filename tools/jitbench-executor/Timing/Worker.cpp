// Runs the harness of one benchmark.

#include "Inputs/Inputs.h"
#include "Memory/Memory.h"
#include "Observers/Observers.h"
#include "Supervisor/Supervisor.h"
#include "Timing/Timing.h"
#include <algorithm>
#include <alloca.h>
#include <cerrno>
#include <cstdlib>
#include <fcntl.h>
#include <sys/prctl.h>
#include <utility>

namespace jitbench::executor {

/// Null unless calls have inputs of their own.
static char *Slots;

static int argumentCount() {
  return static_cast<int>(arrayIn<char *>(Box->Arguments).size()) - 1;
}

LoopFunction *loopFor(Loop Kind) {
  return records(Box->Values) ? callAndRecord
                              : pointerTo<LoopFunction>(
                                    Box->Harness.Loops[static_cast<int>(Kind)]);
}

void redirect(int Stream, const char *Path) {
  int Opened = *Path ? open(Path, Stream ? O_WRONLY : O_RDONLY) : -1;
  dup2(Opened, Stream);
  close(Opened);
}

using ServeFunction = void(void **Shared, size_t SlotSize, size_t Alignment);

static void enter(ServeFunction *Serve) {
  pointerTo<void(ServeFunction *)>(Box->Harness.Enter)(Serve);
}

static void makeCalls(const Batch &Work, void **Shared, Timing &Taken) {
  // The empty twin never looks at its inputs.
  if (!Slots || Work.Kind == Loop::Empty)
    return timeCalls({Work.Kind, Shared, Slots, 0, Work.Iterations}, Taken);
  Timing Part = timeWithFreshInputs(Work, Shared);
  Taken.Ns += Part.Ns;
  Taken.Sections += Part.Sections;
}

/// One call, right after all its default arguments have been evaluated.
static void callWithNewDefaults(void **First, Timing &Taken) {
  static Timing *Sum;
  if (!std::exchange(Sum, &Taken))
    return makeCalls({Loop::Single, 1}, First, Taken);
  enter([](void **Shared, size_t, size_t) {
    makeCalls({Loop::Single, 1}, Shared, *Sum);
  });
}

/// Makes the calls, and between them does what the mailbox's procedure says.
static Timing runBatch(Batch Work, void **Shared) {
  const Procedure &Between = Box->Between;
  Timing Taken{.Sections = 0};
  if (Work.Kind == Loop::Empty) {
    makeCalls(Work, Shared, Taken);
    return Taken;
  }
  static uint64_t SinceRestored;
  for (uint64_t Left = Work.Iterations; Left; Left -= Work.Iterations) {
    Work.Iterations = Between.OneAtATime || Between.Reevaluates ? 1 : Left;
    if (Between.RestoreEvery) {
      if (SinceRestored == Between.RestoreEvery) {
        natively([&] { restoreSnapshot(Between); });
        SinceRestored = 0;
      }
      Work.Iterations =
          std::min(Work.Iterations, Between.RestoreEvery - SinceRestored);
      SinceRestored += Work.Iterations;
    }
    natively([&] { useCodeCopies(Work.CodeCopies); });
    Between.Reevaluates ? callWithNewDefaults(Shared, Taken)
                        : makeCalls(Work, Shared, Taken);
  }
  return Taken;
}

/// The harness calls this with the shared inputs, which live until it returns.
static void serve(void **Shared, size_t SlotSize, size_t SlotAlignment) {
  bool Surveys = Box->Observe == Observation::Survey;
  if (Surveys) {
    watchDefaults(false);
    Box->SharedBytes =
        std::max(heapInUse(), Box->SharedBytes) - Box->SharedBytes;
  }
  natively([] { raiseGuard(Guard::MadeUpInputs); });
  Slots = SlotSize ? reserveSlots(SlotSize, SlotAlignment) : nullptr;
  uint64_t Frame = addressOf(__builtin_frame_address(0));
  SharedInputs = {Frame, SharedInputs.Start - Frame};
  Box->HasCopies = Box->Harness.Loops[static_cast<int>(Loop::Many)];
  void *ForMain[] = {pointerTo<void>(argumentCount()),
                     pointerTo<void>(Box->Arguments.Start),
                     static_cast<void *>(environ)};
  if (Box->Harness.TakesArguments)
    Shared = ForMain;

  if (Surveys || Box->Between.KeepsSetUp)
    natively(dropFreeBlocks);
  if (Surveys || Box->Between.RestoreEvery)
    natively(takeSnapshot);
  takeDenormalFlag();
  if (records(Box->Values))
    beginRecording();
  for (Batch Work; nextBatch(&Work);) {
    Timing Taken;
    if (Work.Kind == Loop::Evaluate) {
      watchDefaults(true);
      enter([](void **, size_t, size_t) { watchDefaults(false); });
    } else {
      Taken = runBatch(Work, Shared);
    }
    finishBatch(&Taken);
  }
  if (records(Box->Values))
    endRecording();
}

static void takeMailbox(Mailbox &Own) {
  Box = &Own;
  if (Box->AllowDebugger)
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  recordCrashes();
  beginTurns();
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
  void *StackPadding = alloca(Box->StackShift);
  asm volatile("" : : "r"(StackPadding) : "memory");
  static void *volatile HeapPadding;
  HeapPadding = Box->HeapShift ? std::malloc(Box->HeapShift) : nullptr;
  (void)HeapPadding;

  char **Argv = pointerTo<char *>(Box->Arguments.Start);
  prepareAnswers();
  redirect(STDIN_FILENO, Box->Input);
  redirect(STDOUT_FILENO, Box->Output);
  raiseGuard(Guard::Whole);
  errno = 0;
  resetFloatingPoint();
  if (Box->Harness.Main && !Box->Harness.Hosted)
    beginProgram();
  runStartup(argumentCount(), Argv);
  if (Box->Harness.Main) {
    Box->Started = !Box->Harness.Hosted;
    std::exit(pointerTo<int(int, char **, char **)>(Box->Harness.Main)(
        argumentCount(), Argv, environ));
  }
  SharedInputs.Start = addressOf(StackPadding);
  if (Box->Observe == Observation::Survey) {
    Box->SharedBytes = heapInUse();
    watchDefaults(true);
  }
  enter(serve);
  natively([] { std::exit(0); });
  __builtin_unreachable();
}

} // namespace jitbench::executor

void jitbenchOrder(jitbench::hosted::Order *Wanted) {
  *Wanted = jitbench::executor::Box->Harness.Hosted.value_or(
      jitbench::hosted::Order());
}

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
