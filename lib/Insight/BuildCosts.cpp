#include "jitbench/Frontend/Compile.h"
#include "jitbench/Insight/Insight.h"

using namespace llvm;

namespace jitbench {

std::map<const CompileJob *, Estimate>
timeCompilations(ArrayRef<const CompileJob *> Sources, const Builder &Tools,
                 double Confidence) {
  constexpr unsigned Rounds = 7;
  // The compiler's time moves with whatever else the core does.
  constexpr double LeastMargin = 0.03;
  std::vector<std::vector<double>> Samples(Sources.size());
  std::vector<CompileJob> Jobs;
  for (const CompileJob *Job : Sources) {
    Jobs.push_back(*Job);
    Jobs.back().IsLibrary = true;
    Jobs.back().KeepIR = false;
  }
  for (unsigned Round = 0; Round < Rounds; ++Round)
    for (auto [Own, Done] :
         zip(Samples, compileAll(Jobs, Cache(), Tools.Interrupted)))
      if (!Done.Failed)
        Own.push_back(Done.CompileNs);

  std::map<const CompileJob *, Estimate> Found;
  for (auto [Job, Own] : zip(Sources, Samples))
    if (Own.size() == Rounds)
      Found[Job] =
          estimate(Own, Statistic::Median, Confidence).widenedTo(LeastMargin);
  return Found;
}

} // namespace jitbench
