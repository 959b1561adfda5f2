// Measures each snippet of a folder.

#include "Commands.h"

#include "jitbench/Support/Errors.h"
#include "jitbench/Support/Limits.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace jitbench {

/// Where most kernels may prove identical, their first build is a brief one.
static Selection firstBuildOf(const Request &Asked) {
  Selection First = Asked.Choosing;
  First.Brief = maySkipIdentical(Asked);
  First.Answers &= !First.Brief;
  return First;
}

/// One snippet seldom has work for every core.
static void compileAhead(ArrayRef<std::string> Paths, const Request &Typed,
                         Invocation &Call) {
  // Against another version, a project's sources are built in other folders.
  if (!Typed.Building.BuildFolder.empty() && !Typed.Comparing.Against.empty())
    return;
  Cache Store = Call.builder(Typed.Building).Store;
  std::vector<std::pair<std::vector<Recipe>, Selection>> Builds;
  for (const std::string &Path : Paths)
    if (auto S = expectedToOptional(readSnippet(Path, Call.CommandLine)))
      if (auto Recipes = expectedToOptional(recipesFor(*S, Store)))
        Builds.emplace_back(std::move(*Recipes), firstBuildOf(S->Asked));
  Call.Display.enter("compiling");
  Call.Ready = Call.builder(Typed.Building).compileAhead(Builds);
}

/// Nothing where the snippet has to be measured, which also reports any error.
static std::optional<RunResults> spareTiming(const Snippet &S,
                                             Invocation &Call) {
  auto Recipes = maySkipIdentical(S.Asked)
                     ? expectedToOptional(
                           recipesFor(S, Call.builder(S.Asked.Building).Store))
                     : std::nullopt;
  if (!Recipes)
    return std::nullopt;
  Request Brief = S.Asked;
  Brief.Choosing = firstBuildOf(S.Asked);
  BuildLog Log;
  RunState Run{.Asked = Brief,
               .Tools = Call.builder(Brief.Building),
               .Where = Call.host(Brief)};
  Run.Build = [&] { return Run.Tools.build(*Recipes, Brief.Choosing, Log); };
  Run.Results.Contexts = {describeRun(*Recipes, *Run.Where)};
  if (errorToBool(runStages(Run)) || !Run.Cases.empty())
    return std::nullopt;
  errs() << Log.Diagnostics;
  return std::move(Run.Results);
}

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
  if (S->Asked.Action == Command::Functions)
    return functionsCommand(*S, Call);
  std::optional<RunResults> Spared = spareTiming(*S, Call);
  Expected<RunResults> One = Spared ? *Spared : measureSnippet(*S, Call);
  if (!One)
    return One.takeError();
  All.merge(std::move(*One));
  return Measured;
}

/// Of the snippets that fail, the gravest sets the status.
static int gravityOf(const Error &Problem) {
  return Problem.isA<NoBenchmark>() ? 0 : Problem.isA<NotBuilt>() ? 1 : 2;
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
  append_range(Call.FilesRead, Paths);
  if (Error E = Typed.Action == Command::List ? Error::success()
                                              : checkOutputs(Typed, Call))
    return E;

  RunResults All;
  int Worst = Measured;
  size_t FilteredOut = 0;
  std::map<int, int> StatusByGravity;
  size_t AtOnce = 32 * usableProcessors();
  for (auto [Index, Path] : enumerate(Paths)) {
    if (Index % AtOnce == 0) {
      Call.Display.progress(static_cast<double>(Index) / Paths.size());
      compileAhead(ArrayRef(Paths).drop_front(Index).take_front(AtOnce), Typed,
                   Call);
      Call.Display.clear();
    }
    if (Call.Around.Interrupted()) {
      All.NotReached.push_back(Path);
      continue;
    }
    // One stubborn gate must leave time for the later ones.
    Call.ExtraShare = Index + 1 == Paths.size() ? 1 : 0.5;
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
      Error Problem = Status.takeError();
      StatusByGravity[gravityOf(Problem)] =
          exitStatusOf(Problem, Typed.Writing);
      printError(std::move(Problem));
      All.note({msg::Unmeasured, Path});
      All.Unmeasured.push_back(Path);
    }
  }
  Expected<int> Status =
      All.Contexts.empty() ? Worst : conclude(std::move(All), Typed, Call);
  if (!Status)
    return Status;
  return Call.Around.Interrupted() ? WasInterrupted
         : StatusByGravity.empty() ? *Status
                                   : StatusByGravity.rbegin()->second;
}

} // namespace jitbench
