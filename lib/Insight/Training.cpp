#include "jitbench/Insight/Insight.h"
#include "jitbench/Run/InProgram.h"
#include "jitbench/Run/Observer.h"

using namespace llvm;

namespace jitbench {

std::string train(const Benchmark &S, Host &Where) {
  // Each benchmark gets about the same time, and so the same weight.
  constexpr double EnoughNs = 10e6;
  constexpr uint64_t MostCalls = 1 << 24;
  constexpr auto Training = protocol::Observation::Training;
  if (!S.InProgram.empty()) {
    FinishedProgram Run =
        runToEnd(S, Where, {.Observe = Training, .Quiet = true});
    return Run.Error.empty() ? Run.Of->read(Process::Report) : "";
  }
  Observer Watch(S, Where, Training);
  for (uint64_t Calls = 1;
       !Watch.Failed && Watch.Last.WallNs < EnoughNs && Calls < MostCalls;
       Calls *= 2)
    Watch.count(Loop::Single, Calls);
  return Watch.Failed ? "" : Watch.Running->read(Process::Report);
}

} // namespace jitbench
