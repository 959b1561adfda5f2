// Threads that make the same calls at the same time.

#include "Inputs/Inputs.h"
#include "Loader/Loader.h"
#include "Timing/Timing.h"
#include <algorithm>
#include <cstdlib>
#include <pthread.h>
#include <sched.h>

namespace jitbench::executor {

namespace {

struct alignas(128) Member {
  double StartNs;
  Timing Taken;
};

} // namespace

static Calls Section;
static Member *Members;
static thread_local Member *Own;
static pthread_barrier_t Between;
/// Default arguments need not be safe on several threads.
static pthread_mutex_t Making = PTHREAD_MUTEX_INITIALIZER;
static std::atomic<uint32_t> Ready;

static void takePart(char *Slots) {
  Calls Work = Section;
  Work.Slots = Slots;
  // A barrier's threads wake microseconds apart.
  for (++Ready; Ready < Box->Conditions.Threads;)
    if (Box->Conditions.Oversubscribed)
      sched_yield();
  *Own = {nowNs(), {.Sections = 0}};
  timeOnThisThread(Work, Own->Taken);
}

static void *help(void *Place) {
  for (Own = static_cast<Member *>(Place); Own;) {
    pthread_barrier_wait(&Between);
    if (Section.Stride) {
      pthread_mutex_lock(&Making);
      withOwnInputs(Section.Iterations * callsPerIteration(Section.Kind),
                    [](char *Slots) {
                      pthread_mutex_unlock(&Making);
                      takePart(Slots);
                      // Destructors would disturb those that are still timed.
                      pthread_barrier_wait(&Between);
                      pthread_mutex_lock(&Making);
                    });
      pthread_mutex_unlock(&Making);
    } else {
      takePart(Section.Slots);
      pthread_barrier_wait(&Between);
    }
    pthread_barrier_wait(&Between);
  }
  return nullptr;
}

static void startTeam(const Regime &Asked) {
  Own = Members =
      static_cast<Member *>(mapPages(Asked.Threads * sizeof(Member)));
  pthread_barrier_init(&Between, nullptr, Asked.Threads);
  // Libraries drop their locks while there has never been a second thread. So
  // that one thread pays what two do, the first of these only comes and goes.
  for (uint32_t Number = 0; Number < Asked.Threads; ++Number) {
    cpu_set_t One;
    CPU_ZERO(&One);
    CPU_SET(Asked.Cpus[Number], &One);
    pthread_attr_t Pinned;
    pthread_attr_init(&Pinned);
    pthread_attr_setaffinity_np(&Pinned, sizeof(One), &One);
    pthread_t Thread;
    if (pthread_create(&Thread, &Pinned, help,
                       Number ? Members + Number : nullptr))
      std::abort();
    pthread_attr_destroy(&Pinned);
  }
}

void timeTogether(const Calls &Work, Timing &Taken) {
  if (!Members)
    startTeam(Box->Conditions);
  Section = Work;
  Ready = 0;
  pthread_barrier_wait(&Between);
  takePart(Work.Slots);
  pthread_barrier_wait(&Between);
  pthread_barrier_wait(&Between);

  // The calls are done when the slowest thread is. One that started late, as on
  // a shared CPU, has spent that time waiting for the others.
  constexpr double UsualSkewNs = 1000;
  std::span All(Members, Box->Conditions.Threads);
  double FirstNs = std::ranges::min(All, {}, &Member::StartNs).StartNs, Ns = 0;
  for (const Member &Each : All)
    Ns = std::max(Ns, Each.Taken.Ns +
                          std::max(Each.StartNs - FirstNs - UsualSkewNs, 0.0));
  Taken.Ns += Ns;
  Taken.Sections += Own->Taken.Sections;
}

} // namespace jitbench::executor
