// Where a Google Benchmark program hands over to jitbench.

#include "LoopServer.h"
#include <cstdlib>
#include <cstring>
#include <regex.h>

using namespace jitbench;

constexpr const char *CurveNames[] = {"",    "(1)",  "N",    "N^2", "N^3",
                                      "lgN", "NlgN", "auto", "f(N)"};

static void describe(const Instance &Listed, hosted::Description &Out) {
  const benchmark::Benchmark::Choices &C = Listed.Family->Chosen;

  if (Listed.Name.size() >= sizeof(Out.Name))
    refuse("a benchmark's name is longer than 1023 bytes");
  Out = {.FamilyLength = static_cast<unsigned>(C.Name.size()),
         .Line = C.Line,
         .Iterations = static_cast<uint64_t>(C.Iterations),
         .Repetitions = static_cast<unsigned>(C.Repetitions),
         .Threads = static_cast<unsigned>(Listed.Threads),
         .HasOwnUnit = C.Unit >= 0,
         .ManualTime = C.ManualTime,
         .AggregatesOnly = C.AggregatesOnly,
         .HasStatistics = !C.Aggregates.empty(),
         .Entry = reinterpret_cast<uint64_t>(Listed.Family->entry())};
  copyText(Out.Complexity, std::string(CurveNames[C.Complexity]));
  copyText(Out.Name, Listed.Name);
  copyText(Out.File, std::string(C.File));
  copyText(Out.TimeUnit,
           std::string(GetTimeUnitString(Listed.Family->GetTimeUnit())));
}

static hosted::Remarks Said;

template <size_t Size>
static void addText(char (&List)[Size], const std::string &Text) {
  size_t End = 0;
  while (List[End])
    End += std::strlen(List + End) + 1;
  if (End + Text.size() + 2 > Size)
    refuse("the custom context is longer than " + std::to_string(Size) +
           " bytes");
  Text.copy(List + End, Text.size());
}

void benchmark::AddCustomContext(const std::string &Key,
                                 const std::string &Value) {
  addText(Said.Context, "=" + Key);
  addText(Said.Context, "=" + Value);
}

static bool HasMemoryManager, HasProfilerManager;
void benchmark::RegisterMemoryManager(MemoryManager *Manager) {
  HasMemoryManager = Manager;
}
void benchmark::RegisterProfilerManager(ProfilerManager *Manager) {
  HasProfilerManager = Manager;
}

static void serveStatistics(const hosted::Host &Host, const Instance &Served) {
  const auto &Own = Served.Family->Chosen.Aggregates;
  hosted::Series &Shared = Host.Shared->Aggregated;
  Shared.StatisticCount = std::min<size_t>(Own.size(), hosted::MaxStatistics);
  for (Batch Asked; Host.NextBatch(&Asked);) {
    for (size_t I = 0; I < Shared.StatisticCount; ++I) {
      Shared.Statistics[I] = {
          "", Own[I].unit_ == benchmark::kPercentage,
          Own[I].compute_({Shared.Values, Shared.Values + Shared.Count})};
      copyText(Shared.Statistics[I].Name, Own[I].name_);
    }
    Timing Nothing;
    Host.FinishBatch(&Nothing, 0);
  }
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

size_t benchmark::RunSpecifiedBenchmarks(BenchmarkReporter *Display,
                                         BenchmarkReporter *File) {
  hosted::Host Host;
  jitbenchHost(&Host);
  std::vector<Instance> All = registeredInstances();
  applyFilter(All);

  if (Host.Wanted.Index != hosted::ListAll) {
    if (Host.Wanted.Aggregates)
      serveStatistics(Host, All.at(Host.Wanted.Index));
    else
      LoopServer(Host, All.at(Host.Wanted.Index)).serve();
    std::exit(0);
  }
  for (auto [Given, Name] : {std::pair(Display || File, "reporter"),
                             {HasMemoryManager, "memory manager"},
                             {HasProfilerManager, "profiler manager"}})
    if (Given)
      addText(Said.Unused, Name);
  Host.Shared->Said = Said;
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
