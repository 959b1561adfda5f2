#include "jitbench/Engine/BuildCosts.h"
#include "jitbench/Frontend/Compile.h"
#include "jitbench/Stats/Summary.h"
#include "llvm/ADT/MapVector.h"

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
  MapVector<const CompileJob *, std::vector<double>> Samples;
  for (const Benchmark &S : All)
    Samples[&S.From->job(S.Source)];
  std::vector<CompileJob> Jobs;
  for (const CompileJob *Job : make_first_range(Samples)) {
    Jobs.push_back(*Job);
    Jobs.back().IsLibrary = true;
    Jobs.back().KeepIR = false;
  }
  for (unsigned Round = 0; Round < Rounds; ++Round)
    for (auto [Own, Done] : zip(make_second_range(Samples),
                                compileAll(Jobs, Cache(), Tools.Interrupted)))
      if (!Done.Failed)
        Own.push_back(Done.CompileNs);

  for (auto [S, T] : zip(All, Times))
    if (const std::vector<double> &Own = Samples[&S.From->job(S.Source)];
        Own.size() == Rounds) {
      Estimate Found =
          estimate(Own, Statistic::Median, Confidence).widenedTo(LeastMargin);
      T.Result.CompileNs = Found.Value;
      T.Result.CompileIntervalNs = Found.Bounds;
    }
}

} // namespace jitbench
