// Where a Google Benchmark program hands over to jitbench.

#include "LoopServer.h"
#include <cstdlib>

using namespace jitbench;

static void describe(const Instance &Listed, hosted::Description &Out) {
  const benchmark::Benchmark::Choices &C = Listed.Family->Chosen;
  const char *Units[] = {"ns", "us", "ms", "s"};
  if (Listed.Name.size() >= sizeof(Out.Name))
    refuse("a benchmark's name is longer than 1023 bytes");
  Out = {.FamilyLength = static_cast<unsigned>(C.Name.size()),
         .Line = C.Line,
         .Iterations = static_cast<uint64_t>(C.Iterations),
         .MinSeconds = C.MinTime,
         .Repetitions = static_cast<unsigned>(C.Repetitions),
         .Threads = static_cast<unsigned>(Listed.Threads),
         .WantsComplexity = C.Complexity};
  copyText(Out.Name, Listed.Name);
  copyText(Out.File, C.File);
  copyText(Out.TimeUnit, Units[Listed.Family->GetTimeUnit()]);
}

size_t benchmark::RunSpecifiedBenchmarks(BenchmarkReporter *,
                                         BenchmarkReporter *) {
  hosted::Host Host;
  jitbenchHost(&Host);
  std::vector<Instance> All = registeredInstances();

  if (Host.Wanted.Index != hosted::ListAll) {
    LoopServer(Host, All.at(Host.Wanted.Index)).serve();
    std::exit(0);
  }
  Batch Asked;
  for (size_t I = 0; Host.NextBatch(&Asked) && I < All.size(); ++I) {
    describe(All[I], Host.Shared->Described);
    Timing Nothing;
    Host.FinishBatch(&Nothing, 0);
  }
  Host.Shared->Ended.State = hosted::Outcome::Finished;
  std::exit(0);
}

/// For files that have none.
[[gnu::weak]] int main() {
  return static_cast<int>(benchmark::RunSpecifiedBenchmarks());
}
