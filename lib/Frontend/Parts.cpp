#include "Parts.h"
#include "CommandLine.h"
#include "jitbench/Frontend/Records.h"

using namespace llvm;

namespace jitbench {

unsigned Parts::divide(std::vector<FoundBenchmark> &Benchmarks) {
  // Each part compiles the source's own functions again, and is linked apart.
  constexpr unsigned LeastInPart = 16, MaxParts = 8;
  auto Harnessed = make_filter_range(
      Benchmarks, [](const FoundBenchmark &B) { return !B.Harness.empty(); });
  unsigned Total = range_size(Harnessed),
           Count = std::min({Cores, MaxParts, Total / LeastInPart});
  if (Count < 2)
    return 0;
  for (unsigned Number = 0; FoundBenchmark &B : Harnessed)
    B.Part = Number++ * Count / Total;
  return Processes.start(Count);
}

bool Parts::join(Unit &Result) {
  if (!Processes.started())
    return true;
  std::string Printed = ownOutput();
  bool Whole = !Result.Failed;
  for (auto [Index, Ended] : enumerate(Processes.finish(pack(Result)))) {
    std::optional<Unit> Other = unpack<Unit>(Ended.Value.value_or(""));
    if (!Whole || !Other || Other->Failed || Ended.Output != Printed) {
      Whole = false;
      continue;
    }
    // Only the process that had all of a harness has learnt how it uses its
    // inputs.
    for (auto [Own, Theirs] : zip(Result.Benchmarks, Other->Benchmarks))
      if (Own.Part == Index + 1)
        Own = std::move(Theirs);
    Result.OtherParts.push_back(std::move(Other->Object));
  }
  return Whole;
}

bool mayBeDivided(const CompileJob &Job) {
  // Passes are counted, and remarks are made, over a whole module.
  return Job.AllowsParts && Job.Kind <= Language::C && Job.Compiler.empty() &&
         !Job.LinkTime && !Job.KeepIR && !flagsDefeatCaching(Job.Flags) &&
         none_of(Job.Flags, [](StringRef Flag) {
           return Flag.starts_with("-mllvm") || Flag.starts_with("-R");
         });
}

} // namespace jitbench
