// Lists benchmarks, or calls each once.

#include "Commands.h"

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

static Expected<int> callOnce(Case &C, Host &Where) {
  const Benchmark &S = *C.Of;
  if (Error E = Where.link(*S.From).takeError())
    return E;
  fitInputs(C, {}, Where);
  if (!S.Found.Unsuitable.empty())
    return fail(S, S.Found.Unsuitable);
  std::unique_ptr<Process> Running =
      Where.start(S, {S.runsMain() ? Job::Program : Job::Calls});
  if (Where.Asked.Running.Debugger)
    awaitDebugger(S, Running->pid(), Where.Watcher);
  std::optional<int> Status =
      S.runsMain() || Running->run({{Batch{Loop::Single, 1}}})
          ? Running->finish()
          : std::nullopt;
  if (Running->reported().Skipped)
    return Measured;
  return Status && !Running->reported().GaveUp ? *Status
                                               : fail(S, Running->error());
}

Expected<int> forEachBenchmark(const Snippet &S, Invocation &Call,
                               function_ref<Expected<int>(Case &, Host &)> Do) {
  Expected<std::vector<Recipe>> Recipes =
      recipesFor(S, Call.builder(S.Asked.Building).Store);
  Expected<Programs> Built =
      Recipes ? Call.build(*Recipes, S.Asked) : Recipes.takeError();
  if (!Built)
    return Built.takeError();
  std::unique_ptr<Host> Where = Call.host(S.Asked);
  auto All = selectCases(*Built, S.Asked.Choosing, *Where);
  if (!All)
    return All.takeError();

  Call.Display.enter("running");
  int Worst = Measured;
  for (Case &Each : *All) {
    if (Call.Around.Interrupted())
      return WasInterrupted;
    Expected<int> Status = Do(Each, *Where);
    if (!Status)
      return Status;
    if (Call.Around.Interrupted())
      return WasInterrupted;
    Worst = std::max(Worst, *Status);
  }
  return Worst;
}

Expected<int> onceCommand(const Snippet &S, Invocation &Call) {
  return forEachBenchmark(S, Call, callOnce);
}

Expected<int> listCommand(const Snippet &S, Invocation &Call,
                          StringRef NamePrefix) {
  // Variants share their names.
  std::set<std::pair<std::string, unsigned>> Listed;
  std::optional<std::vector<std::string>> Others;
  Expected<int> Status = forEachBenchmark(S, Call, [&](Case &Each, Host &) {
    if (S.Asked.Insight.Explain && !Others)
      Others = explainOthers(*Each.Of->From);
    if (Listed.emplace(Each.id().name(), Each.id().Occurrence).second)
      outs() << NamePrefix << Each.id().name() << '\n';
    return Measured;
  });
  outs().flush();
  if (Others)
    for (const std::string &Line : *Others)
      errs() << Line << '\n';
  return Status;
}

} // namespace jitbench
