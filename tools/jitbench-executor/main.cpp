// jitbench-executor: the process in which snippets run. jitbench starts it.

#include "Loader/Loader.h"
#include "Supervisor/Supervisor.h"
#include "jitbench/ABI/Descendants.h"
#include <cstdio>
#include <cstdlib>
#include <cstring>

using namespace jitbench::executor;

/// The snippet's own children must not load the snippet's libraries.
static void restoreVariable(const char *Name) {
  // Not snprintf: a second target for its jump tables slows a snippet's own.
  char Saved[64];
  std::strcpy(stpcpy(Saved, SavedPrefix), Name);
  if (const char *Value = std::getenv(Saved))
    setenv(Name, Value, 1);
  else
    unsetenv(Name);
  unsetenv(Saved);
}

int main() {
  restoreVariable("LD_PRELOAD");
  restoreVariable("LD_LIBRARY_PATH");
  Hello Greeting{addressOf(__builtin_thread_pointer())};
  if (!startSupervising() || !sendAll(SocketFD, &Greeting, sizeof(Greeting))) {
    std::fputs("jitbench-executor is started by jitbench\n", stderr);
    return 2;
  }
  do
    superviseUntilRequest();
  while (answerRequest());
  jitbench::killAllDescendants();
  // Libraries' destructors belong to the workers.
  _exit(0);
}
