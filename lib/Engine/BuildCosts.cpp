#include "jitbench/Engine/BuildCosts.h"
#include "jitbench/Frontend/Compile.h"
#include "jitbench/Stats/Summary.h"

using namespace llvm;

namespace jitbench {

uint64_t codeBytesOf(const Benchmark &S) {
  const MachineCode &Code = *S.From->Code;
  if (uint64_t Own = Code.sizeFrom(
          {S.From->objectOf(S.Source, S.Found.Symbol), S.Found.Symbol});
      Own || S.Registered)
    return Own;
  // It is nowhere but within the timing loop.
  uint64_t Whole = Code.sizeFrom(S.loop(Loop::Single));
  return Whole - std::min(Whole, Code.sizeFrom(S.loop(Loop::Empty)));
}

void timeCompilations(ArrayRef<Benchmark> All,
                      MutableArrayRef<TimedBenchmark> Times,
                      const Builder &Tools, double Confidence) {
  constexpr unsigned Rounds = 7;
  // The compiler's time moves with whatever else the core does.
  constexpr double LeastMargin = 0.03;
  std::vector<CompileJob> Jobs;
  std::vector<size_t> JobOf;
  for (const Benchmark &S : All) {
    CompileJob Job = S.From->Jobs[S.Source];
    Job.IsLibrary = true;
    Job.KeepIR = false;
    JobOf.push_back(find(Jobs, Job) - Jobs.begin());
    if (JobOf.back() == Jobs.size())
      Jobs.push_back(std::move(Job));
  }
  std::vector<std::vector<double>> Samples(Jobs.size());
  for (unsigned Round = 0; Round < Rounds; ++Round)
    for (auto [Own, Done] :
         zip(Samples, compileAll(Jobs, Cache(), Tools.Interrupted)))
      if (!Done.Failed)
        Own.push_back(Done.CompileNs);

  for (auto [Job, T] : zip(JobOf, Times))
    if (const std::vector<double> &Own = Samples[Job]; Own.size() == Rounds) {
      Estimate Found =
          estimate(Own, Statistic::Median, Confidence).widenedTo(LeastMargin);
      T.Result.CompileNs = Found.Value;
      T.Result.CompileIntervalNs = Found.Bounds;
    }
}

} // namespace jitbench
