#include "jitbench/Driver/Driver.h"
#include "Commands.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Engine/RunContext.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include <unistd.h>

using namespace llvm;

namespace jitbench {

static Expected<int> runSnippet(const Request &Typed, Invocation &Call) {
  Expected<Snippet> S = readSnippet(Typed.Inputs, Call.CommandLine);
  if (!S)
    return S.takeError();
  switch (S->Asked.Action) {
  case Command::List:
    return listCommand(*S, Call);
  case Command::Once:
    return onceCommand(*S, Call);
  case Command::Watch:
    return watchCommand(S->Asked, Call);
  default:
    return measureCommand(*S, Call);
  }
}

/// Puts the words of FILE in the place of each @FILE.
static Expected<ArgumentList> expandFiles(ArrayRef<std::string> Arguments) {
  BumpPtrAllocator Memory;
  SmallVector<const char *> Words;
  for (const std::string &Word : Arguments)
    Words.push_back(Word.c_str());
  if (Error E = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                    .expandResponseFiles(Words))
    return E;
  return ArgumentList{{Words.begin(), Words.end()}};
}

Expected<int> run(ArrayRef<std::string> Arguments, const Surroundings &Around) {
  errs().enable_colors(wantsColor(STDERR_FILENO));
  ArgumentList CommandLine;
  if (Error E = expandFiles(Arguments).moveInto(CommandLine))
    return E;
  Expected<Request> Typed = parseArguments(CommandLine);
  if (!Typed)
    return Typed.takeError();
  Invocation Call{Around, CommandLine};
  switch (Typed->Action) {
  case Command::Help:
    printHelp(outs());
    return Measured;
  case Command::Version:
    outs() << versionText() << '\n';
    return Measured;
  case Command::PrintLitDir:
    outs() << Around.Prefix << "/share/jitbench/lit\n";
    return Measured;
  case Command::CheckMachine:
    return checkMachineCommand(Call);
  case Command::ClearCache: {
    Expected<uint64_t> Freed = Call.builder(Typed->Building).Store.clear();
    if (!Freed)
      return Freed.takeError();
    errs() << "jitbench: freed " << formatSize(*Freed) << " in "
           << Cache::defaultFolder() << '\n';
    if (Typed->Inputs.empty())
      return Measured;
    break;
  }
  default:
    break;
  }

  if (any_of(Typed->Inputs, isResultsFile))
    return showCommand(*Typed, Call);
  if (none_of(Typed->Inputs, [](const std::string &Path) {
        return sys::fs::is_directory(Path);
      }))
    return runSnippet(*Typed, Call);
  return suiteCommand(*Typed, Call);
}

} // namespace jitbench
