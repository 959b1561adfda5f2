#include "jitbench/Driver/Driver.h"
#include "Commands.h"
#include "jitbench/Core/Units.h"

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
    outs() << StringRef(targetProcessor().Triple).split('-').first << '\n';
    for (StringRef Feature : targetProcessor().Features)
      if (Feature.consume_front("+"))
        outs() << Feature << '\n';
    return Measured;
  case Command::Serve:
    serve(Call.Around.Prefix);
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

/// Null for this machine. Code is from now on compiled for the other.
static Expected<std::unique_ptr<Connection>>
connect(const Request &Typed, const Surroundings &Around) {
  if (Typed.Host.empty() || Typed.Action >= Command::Serve)
    return nullptr;
  auto Remote = Connection::open(Typed.Host, Around.Interrupted);
  if (Remote)
    setTargetProcessor((*Remote)->processor());
  return Remote;
}

Expected<int> run(ArrayRef<std::string> Arguments, const Surroundings &Around) {
  errs().enable_colors(wantsColor(STDERR_FILENO));
  ArgumentList CommandLine{Arguments.vec()};
  if (Error E = expandResponseFiles(CommandLine))
    return refuse(std::move(E), Arguments);
  Expected<Request> Typed = parseArguments(CommandLine);
  if (!Typed)
    return refuse(Typed.takeError(), CommandLine.Words);
  std::unique_ptr<Connection> Remote;
  if (Error E = connect(*Typed, Around).moveInto(Remote))
    return Around.Interrupted() ? Expected<int>(std::move(E))
                                : refuse(std::move(E), CommandLine.Words);
  // Losing the other machine ends a run as Ctrl-C does, with what is finished.
  auto IsLost = [&] { return Remote && !Remote->failure().empty(); };
  Surroundings Own{Around.Prefix,
                   [&] { return Around.Interrupted() || IsLost(); }};
  Invocation Call{Own, CommandLine, Remote.get()};
  for (StringRef Word : Arguments)
    if (Word.consume_front("@"))
      Call.FilesRead.push_back(Word.str());
  Expected<int> Status = dispatch(*Typed, Call);
  if (IsLost() && !Around.Interrupted()) {
    consumeError(Status.takeError());
    Status = createStringError("--host: " + Remote->failure());
  }
  if (Status || Around.Interrupted())
    return Status;
  Call.Display.clear();
  Error Problem = Status.takeError();
  int Failure = exitStatusOf(Problem, Typed->Writing);
  printError(std::move(Problem));
  return Failure;
}

} // namespace jitbench
