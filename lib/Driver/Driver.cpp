#include "jitbench/Driver/Driver.h"
#include "Commands.h"
#include "jitbench/Core/Units.h"

#include "jitbench/Frontend/Compile.h"
#include "llvm/Support/FileSystem.h"
#include <unistd.h>

using namespace llvm;

namespace jitbench {

static Expected<int> runSnippet(const Request &Typed, Invocation &Call) {
  Expected<Snippet> S = Call.read(Typed.Inputs);
  if (!S)
    return S.takeError();
  switch (S->Asked.Action) {
  case Command::List:
    return listCommand(*S, Call);
  case Command::Once:
    return onceCommand(*S, Call);
  case Command::Functions:
    return functionsCommand(*S, Call);
  case Command::Watch:
    return watchCommand(S->Asked, Call);
  default:
    return measureCommand(*S, Call);
  }
}

static Expected<int> dispatch(const Request &Typed, Invocation &Call) {
  switch (Typed.Action) {
  case Command::Help:
    printHelp(Typed.Writing.Help, outs());
    return Measured;
  case Command::Version:
    outs() << versionText() << '\n';
    return Measured;
  case Command::PrintLitDir:
    outs() << Call.Around.Prefix << "/share/jitbench/lit\n";
    return Measured;
  case Command::PrintFeatures:
    for (const std::string &Feature : hostFeatures())
      outs() << Feature << '\n';
    return Measured;
  case Command::CheckMachine:
    return checkMachineCommand(Call);
  case Command::ClearCache: {
    Expected<uint64_t> Freed = Call.builder(Typed.Building).Store.clear();
    if (!Freed)
      return Freed.takeError();
    errs() << "jitbench: freed " << formatSize(*Freed) << " in "
           << Cache::defaultFolder() << '\n';
    if (Typed.Inputs.empty())
      return Measured;
    break;
  }
  default:
    break;
  }

  if (any_of(Typed.Inputs, isResultsFile))
    return showCommand(Typed, Call);
  if (none_of(Typed.Inputs, [](const std::string &Path) {
        return sys::fs::is_directory(Path);
      }))
    return runSnippet(Typed, Call);
  return suiteCommand(Typed, Call);
}

/// For a command line that cannot be read as a whole. Git would take the plain
/// status for a verdict on the commit.
static int refuse(Error Problem, ArrayRef<std::string> Words) {
  OutputOptions Asked;
  for (auto [Index, Word] : enumerate(Words))
    if (Word == "--exit-status=git-bisect" ||
        (Word == "git-bisect" && Index && Words[Index - 1] == "--exit-status"))
      Asked.Statuses = StatusScheme::GitBisect;
  int Failure = exitStatusOf(Problem, Asked);
  printError(std::move(Problem));
  return Failure;
}

Expected<int> run(ArrayRef<std::string> Arguments, const Surroundings &Around) {
  errs().enable_colors(wantsColor(STDERR_FILENO));
  ArgumentList CommandLine{Arguments.vec()};
  if (Error E = expandResponseFiles(CommandLine))
    return refuse(std::move(E), Arguments);
  Expected<Request> Typed = parseArguments(CommandLine);
  if (!Typed)
    return refuse(Typed.takeError(), CommandLine.Words);
  Invocation Call{Around, CommandLine};
  for (StringRef Word : Arguments)
    if (Word.consume_front("@"))
      Call.FilesRead.push_back(Word.str());
  Expected<int> Status = dispatch(*Typed, Call);
  if (Status || Around.Interrupted())
    return Status;
  Call.Display.clear();
  Error Problem = Status.takeError();
  int Failure = exitStatusOf(Problem, Typed->Writing);
  printError(std::move(Problem));
  return Failure;
}

} // namespace jitbench
