#include "jitbench/Driver/Driver.h"
#include "Delivery.h"
#include "Machine.h"
#include "Session.h"
#include "Watch.h"
#include "jitbench/Core/Units.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include <unistd.h>

using namespace llvm;

namespace jitbench {

static Cache cacheFor(const Options &Asked) {
  return Asked.UseCache ? Cache(Cache::defaultFolder(), Asked.CacheBytes)
                        : Cache();
}

static Expected<int> conclude(RunResults &Results, const Options &Asked,
                              Workshop &Shop) {
  Shop.Display.clear();
  bool Interrupted = Shop.Around.Interrupted();
  if (Interrupted)
    Results.Notes.emplace_back("interrupted: this is what was finished");
  if (Error E = deliver(Results, Asked))
    return E;
  if (Asked.TimeReport)
    Shop.Display.printTimes();
  return Interrupted ? WasInterrupted : exitStatusOf(Results);
}

static Expected<int> showSaved(const Options &Asked, Workshop &Shop) {
  if (!all_of(Asked.Inputs, isResultsFile))
    return createStringError("saved results and sources cannot be mixed; to "
                             "compare them, use --against");
  if (Asked.FailIfSlower || !Asked.Gates.empty() || !Asked.Against.empty() ||
      !Asked.Baseline.empty() || !Asked.Variants.empty() ||
      !Asked.Filter.empty())
    return createStringError("saved results are shown as they are; filters, "
                             "comparisons and gates need a source to measure");
  if (Error E = checkOutputs(Asked))
    return E;
  RunResults All;
  for (const std::string &Path : Asked.Inputs) {
    Expected<RunResults> One = loadResults(Path);
    if (!One)
      return One.takeError();
    for (const Context &Run : One->Contexts)
      if (any_of(All.Contexts, [&](const Context &Known) {
            return Known.RunId == Run.RunId;
          }))
        return createStringError("'" + Path + "' repeats the run " + Run.RunId +
                                 " of an earlier file");
    All.merge(std::move(*One));
  }
  if (Asked.Action != Command::List)
    return conclude(All, Asked, Shop);
  for (const BenchmarkResult &B : All.Benchmarks)
    outs() << All.uniqueName(B.Name, B.Variant, B.RunId) << '\n';
  return Measured;
}

static bool onlyVisits(const Options &Asked) {
  return Asked.Action == Command::List || Asked.Action == Command::Once;
}

static Expected<int> runSnippet(const Options &Typed,
                                const ArgumentList &CommandLine,
                                Workshop &Shop) {
  Expected<Snippet> S = readSnippet(Typed.Inputs, CommandLine);
  if (!S)
    return S.takeError();
  Shop.Store = cacheFor(S->Asked);
  if (onlyVisits(S->Asked))
    return visitSnippet(*S, Shop, "");
  if (Error E = checkOutputs(S->Asked))
    return E;
  if (S->Asked.Action == Command::Watch) {
    watch(Typed.Inputs, CommandLine, Shop);
    return Measured;
  }
  Expected<RunResults> Results = measureSnippet(*S, Shop);
  if (!Results)
    return Results.takeError();
  return conclude(*Results, S->Asked, Shop);
}

/// Gives a status only for --list and --once.
static Expected<int> addToSuite(const std::string &Path,
                                const ArgumentList &CommandLine, Workshop &Shop,
                                RunResults &All) {
  Expected<Snippet> S = readSnippet(Path, CommandLine);
  if (!S)
    return S.takeError();
  if (onlyVisits(S->Asked))
    return visitSnippet(*S, Shop, Path + ":");
  Expected<RunResults> One = measureSnippet(*S, Shop);
  if (!One)
    return One.takeError();
  All.merge(std::move(*One));
  return Measured;
}

/// One broken snippet does not keep the others from being measured.
static Expected<int> runSuite(const Options &Typed,
                              const ArgumentList &CommandLine, Workshop &Shop) {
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
    if (Shop.Around.Interrupted())
      break;
    Expected<int> Status = addToSuite(Path, CommandLine, Shop, All);
    Shop.Display.clear();
    if (Status)
      Worst = std::max(Worst, *Status);
    else if (Status.errorIsA<NothingMatches>() && ++FilteredOut < Paths.size())
      consumeError(Status.takeError());
    else {
      printError(Status.takeError());
      All.Notes.push_back(Path + " could not be measured");
      All.Unmeasured.push_back(Path);
      Worst = BadInput;
    }
  }
  if (All.Contexts.empty())
    return Shop.Around.Interrupted() ? WasInterrupted : Worst;
  return conclude(All, Typed, Shop);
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
  Expected<Options> Typed = parseArguments(CommandLine);
  if (!Typed)
    return Typed.takeError();
  Workshop Shop{Around};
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
    if (Error E = checkMachine(Shop, outs()))
      return E;
    return Measured;
  case Command::ClearCache: {
    Expected<uint64_t> Freed = cacheFor(*Typed).clear();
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
    return showSaved(*Typed, Shop);
  if (none_of(Typed->Inputs, [](const std::string &Path) {
        return sys::fs::is_directory(Path);
      }))
    return runSnippet(*Typed, CommandLine, Shop);
  Shop.Store = cacheFor(*Typed);
  return runSuite(*Typed, CommandLine, Shop);
}

} // namespace jitbench
