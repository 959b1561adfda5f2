// Measures again whenever a file is saved.

#include "Commands.h"
#include "jitbench/Frontend/Toolchain.h"
#include "jitbench/Support/ForkPool.h"
#include "llvm/Support/FileSystem.h"
#include <unistd.h>

using namespace llvm;

namespace jitbench {

/// Polling by path sees a save by rename, and works on any file system.
constexpr useconds_t PollUs = 40'000;

using Stamp = std::tuple<sys::TimePoint<>, uint64_t, uint64_t>;
using Stamps = std::map<std::string, Stamp>;

static Stamp stampOf(const std::string &Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status))
    return {};
  return {Status.getLastModificationTime(), Status.getSize(),
          Status.getUniqueID().getFile()};
}

static bool refresh(Stamps &Known) {
  bool Changed = false;
  for (auto &[Path, Old] : Known) {
    Stamp Now = stampOf(Path);
    Changed |= std::exchange(Old, Now) != Now;
  }
  return Changed;
}

static Error runRound(ArrayRef<std::string> Inputs, Invocation &Call,
                      Programs &Latest) {
  forgetCompilers();
  Expected<Snippet> S = Call.read(Inputs);
  if (!S)
    return S.takeError();

  Expected<RunResults> Results = measureSnippet(*S, Call, &Latest);
  Call.Display.clear();
  return Results ? writeOutputs(*Results, S->Asked, Call) : Results.takeError();
}

Expected<int> watchCommand(const Request &Asked, Invocation &Call) {
  if (Error E = checkOutputs(Asked, Call))
    return E;
  // Somebody is waiting for each round.
  Call.ExtraNs = 0;
  Stamps Known;
  for (const std::string &Path : Asked.Inputs)
    Known[Path] = stampOf(Path);
  Programs Latest;
  while (!Call.Around.Interrupted()) {
    sys::TimePoint<> Start = std::chrono::system_clock::now();
    printError(runRound(Asked.Inputs, Call, Latest));
    // A header that is new to us may have been saved again during the round.
    for (const std::string &Path : std::exchange(Call.FilesRead, {}))
      if (Stamp Now = stampOf(Path); !Known.count(Path))
        Known[Path] = std::get<0>(Now) < Start ? Now : Stamp();
    awaitEndingTask();
    errs() << "\njitbench: waiting for a save; Ctrl-C ends\n\n";
    while (!refresh(Known) && !Call.Around.Interrupted())
      usleep(PollUs);
    // A save may take several steps.
    do
      usleep(PollUs);
    while (refresh(Known) && !Call.Around.Interrupted());
  }
  return Measured;
}

} // namespace jitbench
