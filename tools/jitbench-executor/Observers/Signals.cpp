// Keeps the sampling signal from a program that sets handlers or masks for all
// signals. Only a program that is sampled links these.

#include "Observers/Observers.h"
#include <csignal>
#include <cstring>
#include <pthread.h>

namespace jitbench::executor {

// SIGPROF is left to the program's own profiler.
int samplingSignal() { return SIGRTMAX - 2; }

static int setAction(int Signal, const struct sigaction *New,
                     struct sigaction *Old) {
  if (Signal != samplingSignal())
    return sigaction(Signal, New, Old);
  if (Old)
    *Old = {};
  return 0;
}

static sighandler_t setHandler(int Signal, sighandler_t New) {
  return Signal == samplingSignal() ? SIG_DFL : signal(Signal, New);
}

template <auto Real>
static int setMask(int How, const sigset_t *New, sigset_t *Old) {
  sigset_t Allowed = {};
  if (New) {
    Allowed = *New;
    sigdelset(&Allowed, samplingSignal());
  }
  return Real(How, New ? &Allowed : nullptr, Old);
}

uint64_t guardingSignals(const char *Name) {
  const Export Functions[] = {
      {"sigaction", addressOf(setAction)},
      {"signal", addressOf(setHandler)},
      {"__sysv_signal", addressOf(+[](int Signal, sighandler_t New) {
         return Signal == samplingSignal() ? SIG_DFL : sysv_signal(Signal, New);
       })},
      {"sigprocmask", addressOf(setMask<sigprocmask>)},
      {"pthread_sigmask", addressOf(setMask<pthread_sigmask>)}};
  for (const Export &Each : Functions)
    if (!std::strcmp(Each.Name, Name))
      return Each.Address;
  return 0;
}

} // namespace jitbench::executor
