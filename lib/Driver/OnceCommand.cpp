// Lists benchmarks, or calls each once.

#include "Google.h"
#include "Launcher.h"
#include "Machine.h"
#include "Session.h"
#include <sys/wait.h>

using namespace llvm;

namespace jitbench {

static void awaitDebugger(const Subject &S, int Pid, const Workshop &Shop) {
  constexpr useconds_t PollUs = 50'000;
  errs() << "jitbench: '" << S.title() << "' waits for: gdb -p " << Pid << '\n';
  while (readSystemValue("/proc/" + Twine(Pid) + "/status", "TracerPid") ==
             "0" &&
         !Shop.Around.Interrupted())
    usleep(PollUs);
}

static Expected<int> callOnce(Subject &S, const Options &Asked,
                              Launcher &Launch, Workshop &Shop) {
  auto Parent = Launch.executorFor(*S.From);
  if (!Parent)
    return Parent.takeError();
  GoogleWorker Process(*Parent, Launch.optionsFor(S, **Parent), S);
  if (Asked.Debugger)
    awaitDebugger(S, Process.pid(), Shop);
  bool IsProgram = S.Found.Symbol == "main";
  std::optional<int> Status =
      IsProgram || Process.run({{Batch{Loop::Single, 1}}}) ? Process.finish()
                                                           : std::nullopt;
  auto Ended = Process.mailbox().Hosted.Ended.State;
  if (Ended == hosted::Outcome::Skipped)
    return Measured;
  if (Status && Ended != hosted::Outcome::Failed)
    return *Status;
  S.Result.Error = Process.error();
  writeProblems({.Benchmarks = {S.Result}}, errs());
  return BenchmarkFailed;
}

Expected<int> visitSnippet(const Snippet &S, Workshop &Shop,
                           StringRef NamePrefix) {
  Expected<std::vector<Recipe>> Recipes = recipesFor(S);
  if (!Recipes)
    return Recipes.takeError();
  Expected<Builds> All = buildAll(*Recipes, S.Asked, Shop);
  if (!All)
    return All.takeError();
  Launcher Launch(S.Asked, Shop);
  Expected<std::vector<Subject>> Subjects = findSubjects(*All, S.Asked, Launch);
  if (!Subjects)
    return Subjects.takeError();

  Shop.Display.enter("running");
  int Worst = Measured;
  const Subject *Listed = nullptr;
  for (Subject &Each : *Subjects) {
    if (Shop.Around.Interrupted())
      return WasInterrupted;
    if (S.Asked.Action == Command::List) {
      // Variants share their names.
      if (!Listed || Listed->Result.Name != Each.Result.Name ||
          Listed->From == Each.From)
        outs() << NamePrefix << Each.Result.Name << '\n';
      Listed = &Each;
      continue;
    }
    Expected<int> Status = callOnce(Each, S.Asked, Launch, Shop);
    if (!Status)
      return Status;
    Worst = std::max(Worst, *Status);
  }
  return Worst;
}

} // namespace jitbench
