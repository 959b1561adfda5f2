// Where a Google Benchmark program hands over to jitbench.

#include "LoopServer.h"
#include <cstdlib>
#include <regex.h>

using namespace jitbench;

static void describe(const Instance &Listed, hosted::Description &Out) {
  const benchmark::Benchmark::Choices &C = Listed.Family->Chosen;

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
  copyText(Out.TimeUnit, GetTimeUnitString(Listed.Family->GetTimeUnit()));
}

static std::string &filter() {
  static std::string Pattern;
  return Pattern;
}
void benchmark::SetBenchmarkFilter(std::string Pattern) {
  filter() = std::move(Pattern);
}
std::string benchmark::GetBenchmarkFilter() { return filter(); }

static void applyFilter(std::vector<Instance> &All) {
  if (filter().empty() || filter() == "all")
    return;
  bool Excludes = filter().starts_with('-');
  regex_t Pattern;
  if (regcomp(&Pattern, filter().c_str() + Excludes, REG_EXTENDED | REG_NOSUB))
    refuse("the filter '" + filter() + "' is not a regular expression");
  std::erase_if(All, [&](const Instance &Each) {
    return (regexec(&Pattern, Each.Name.c_str(), 0, nullptr, 0) == 0) ==
           Excludes;
  });
  regfree(&Pattern);
}

size_t benchmark::RunSpecifiedBenchmarks(BenchmarkReporter *,
                                         BenchmarkReporter *) {
  hosted::Host Host;
  jitbenchHost(&Host);
  std::vector<Instance> All = registeredInstances();
  applyFilter(All);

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
