// Lists benchmarks, or calls each once.

#include "Commands.h"
#include "jitbench/Engine/GoogleBenchmark.h"
#include "jitbench/Engine/MadeUpInputs.h"
#include "jitbench/Engine/Selecting.h"
#include "jitbench/Report/Report.h"
#include "jitbench/Support/Files.h"
#include <set>

using namespace llvm;

namespace jitbench {

static void awaitDebugger(const Benchmark &S, int Pid,
                          const Progress &Watcher) {
  constexpr useconds_t PollUs = 50'000;
  errs() << "jitbench: '" << S.Id.title() << "' waits for: gdb -p " << Pid
         << '\n';
  while (readSystemValue("/proc/" + Twine(Pid) + "/status", "TracerPid") ==
             "0" &&
         !Watcher.Interrupted())
    usleep(PollUs);
}

static int fail(const Benchmark &S, const std::string &Reason) {
  writeProblems({.Benchmarks = {{.Name = S.Id.name(),
                                 .Variant = S.Id.Variant,
                                 .Where = S.Found.Where,
                                 .Error = Reason}}},
                errs());
  return BenchmarkFailed;
}

static Expected<int> callOnce(Benchmark S, bool Debugger, Launcher &Launch) {
  auto Parent = Launch.executorFor(*S.From);
  if (!Parent)
    return Parent.takeError();
  fitInputs(S, {}, Launch);
  if (!S.Found.Unsuitable.empty())
    return fail(S, S.Found.Unsuitable);
  GoogleWorker Process(*Parent, Launch.optionsFor(S, **Parent));
  if (Debugger)
    awaitDebugger(S, Process.pid(), Launch.Watcher);
  bool IsProgram = S.Found.Symbol == "main";
  std::optional<int> Status =
      IsProgram || Process.run({{Batch{Loop::Single, 1}}}) ? Process.finish()
                                                           : std::nullopt;
  auto Ended = Process.mailbox().Hosted.Ended.State;
  if (Ended == hosted::Outcome::Skipped)
    return Measured;
  if (Status && Ended != hosted::Outcome::Failed)
    return *Status;
  return fail(S, Process.error());
}

/// Builds \p S, and gives the worst status that \p Do has for a benchmark.
static Expected<int> forEachBenchmark(
    const Snippet &S, Invocation &Call,
    function_ref<Expected<int>(const Benchmark &, Launcher &)> Do) {
  Expected<std::vector<Recipe>> Recipes = recipesFor(S);
  Expected<Programs> Built =
      Recipes ? Call.build(*Recipes, S.Asked) : Recipes.takeError();
  if (!Built)
    return Built.takeError();
  Launcher Launch(Call.Around.Prefix, S.Asked.Running,
                  S.Asked.Sampling.Experiment, Call.progress());
  auto All = selectBenchmarks(*Built, S.Asked.Choosing, [&](auto &B) {
    return listRegistered(B, Launch);
  });
  if (!All)
    return All.takeError();

  Call.Display.enter("running");
  int Worst = Measured;
  for (const Benchmark &Each : *All) {
    if (Call.Around.Interrupted())
      return WasInterrupted;
    Expected<int> Status = Do(Each, Launch);
    if (!Status)
      return Status;
    Worst = std::max(Worst, *Status);
  }
  return Worst;
}

Expected<int> onceCommand(const Snippet &S, Invocation &Call) {
  return forEachBenchmark(
      S, Call, [&](const Benchmark &Each, Launcher &Launch) {
        return callOnce(Each, S.Asked.Running.Debugger, Launch);
      });
}

Expected<int> listCommand(const Snippet &S, Invocation &Call,
                          StringRef NamePrefix) {
  // Variants share their names.
  std::set<std::pair<std::string, unsigned>> Listed;
  std::optional<std::vector<std::string>> Others;
  Expected<int> Status =
      forEachBenchmark(S, Call, [&](const Benchmark &Each, Launcher &) {
        if (S.Asked.Insight.Explain && !Others)
          Others = explainOthers(*Each.From);
        if (Listed.emplace(Each.Id.name(), Each.Id.Occurrence).second)
          outs() << NamePrefix << Each.Id.name() << '\n';
        return Measured;
      });
  outs().flush();
  if (Others)
    for (const std::string &Line : *Others)
      errs() << Line << '\n';
  return Status;
}

} // namespace jitbench
