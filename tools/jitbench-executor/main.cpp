// jitbench-executor: the process in which snippets run. jitbench starts it.

#include "Executor.h"
#include <cstdio>
#include <cstdlib>

using namespace jitbench::executor;

/// The snippet's own children must not load the snippet's libraries.
static void restoreVariable(const char *Name) {
  char Saved[64];
  std::snprintf(Saved, sizeof(Saved), "%s%s", SavedPrefix, Name);
  if (const char *Value = std::getenv(Saved))
    setenv(Name, Value, 1);
  else
    unsetenv(Name);
  unsetenv(Saved);
}

int main() {
  restoreVariable("LD_PRELOAD");
  restoreVariable("LD_LIBRARY_PATH");
  Hello Greeting{threadPointer()};
  if (!startSupervising() || !sendAll(SocketFD, &Greeting, sizeof(Greeting))) {
    std::fputs("jitbench-executor is started by jitbench\n", stderr);
    return 2;
  }
  do
    superviseUntilRequest();
  while (answerRequest());
  killAllDescendants();
  // Libraries' destructors belong to the workers.
  _exit(0);
}
