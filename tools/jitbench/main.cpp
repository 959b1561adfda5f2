#include "jitbench/Driver/Driver.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <csignal>

using namespace llvm;
using namespace jitbench;

static volatile std::sig_atomic_t Interrupted = 0;

/// The first signal lets jitbench report what is finished; a second ends it.
static void catchInterrupts() {
  struct sigaction Action = {};
  Action.sa_handler = [](int) { Interrupted = 1; };
  Action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &Action, nullptr);
  sigaction(SIGTERM, &Action, nullptr);
  // Under nohup it stays ignored.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN)
    sigaction(SIGHUP, &Action, nullptr);
  // A reader of standard error that has gone must not cost the results.
  std::signal(SIGPIPE, [](int) {});
}

int main(int Argc, char **Argv) {
  if (sys::Process::FixupStandardFileDescriptors())
    return BadInput;
  // A parent that ignores this would make every child's status vanish.
  std::signal(SIGCHLD, SIG_DFL);
  catchInterrupts();
  std::string Self = sys::fs::getMainExecutable(Argv[0], nullptr);
  Surroundings Around{
      sys::path::parent_path(sys::path::parent_path(Self)).str(),
      [] { return Interrupted != 0; }};
  Expected<int> Status =
      run(std::vector<std::string>(Argv + 1, Argv + Argc), Around);
  int Own = Status ? *Status : Interrupted ? WasInterrupted : BadInput;
  Error Unwritten = flushStandardOutput();
  Own = Unwritten ? BadInput : Own;
  Error Problem = joinErrors(Status.takeError(), std::move(Unwritten));
  Interrupted ? consumeError(std::move(Problem))
              : printError(std::move(Problem));
  errs().clear_error();
  return Own;
}
