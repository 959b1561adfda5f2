// Measures each snippet of a folder.

#include "Commands.h"
#include "Output.h"
#include "jitbench/Engine/Selecting.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace jitbench {

/// Gives a status only for --list and --once.
static Expected<int> addToSuite(const std::string &Path, Invocation &Call,
                                RunResults &All) {
  Expected<Snippet> S = Call.read(Path);
  if (!S)
    return S.takeError();
  if (S->Asked.Action == Command::List)
    return listCommand(*S, Call, Path + ":");
  if (S->Asked.Action == Command::Once)
    return onceCommand(*S, Call);
  Expected<RunResults> One = measureSnippet(*S, Call);
  if (!One)
    return One.takeError();
  All.merge(std::move(*One));
  return Measured;
}

/// One broken snippet does not keep the others from being measured.
Expected<int> suiteCommand(const Request &Typed, Invocation &Call) {
  if (Typed.Action == Command::Watch)
    return createStringError("--watch takes files, not a folder");
  std::vector<std::string> Paths;
  for (const std::string &Input : Typed.Inputs) {
    Expected<std::vector<std::string>> Found =
        sys::fs::is_directory(Input) ? listSources(Input) : std::vector{Input};
    if (!Found)
      return Found.takeError();
    append_range(Paths, *Found);
  }
  if (Error E = checkOutputs(Typed))
    return E;

  RunResults All;
  int Worst = Measured;
  size_t FilteredOut = 0;
  for (const std::string &Path : Paths) {
    if (Call.Around.Interrupted()) {
      All.NotReached.push_back(Path);
      continue;
    }
    Expected<int> Status = addToSuite(Path, Call, All);
    Call.Display.clear();
    if (Status)
      Worst = std::max(Worst, *Status);
    else if (Call.Around.Interrupted()) {
      consumeError(Status.takeError());
      All.NotReached.push_back(Path);
    } else if (Status.errorIsA<NothingMatches>() &&
               ++FilteredOut < Paths.size())
      consumeError(Status.takeError());
    else {
      printError(Status.takeError());
      All.Notes.push_back(Path + " could not be measured");
      All.Unmeasured.push_back(Path);
      Worst = BadInput;
    }
  }
  if (All.Contexts.empty())
    return Call.Around.Interrupted() ? WasInterrupted : Worst;
  return conclude(std::move(All), Typed.Writing, Call);
}

} // namespace jitbench
