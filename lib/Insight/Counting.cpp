#include "jitbench/ABI/PerfEvent.h"
#include "jitbench/Insight/Insight.h"
#include "jitbench/Run/Observer.h"

using namespace llvm;
using namespace jitbench::protocol;

namespace jitbench {

/// A power of ten, so that a count for each call comes out round.
static uint64_t callsToCount(double CallNs) {
  constexpr double BudgetNs = 50e6;
  constexpr uint64_t Most = 1'000'000;
  uint64_t Calls = 1;
  while (Calls < Most && 10.0 * Calls * CallNs < BudgetNs)
    Calls *= 10;
  return Calls;
}

CounterValues countEvents(const Benchmark &S, double CallNs,
                          ArrayRef<std::string> Names, Host &Where,
                          std::set<std::string> &Missing) {
  std::vector<Event> Wanted;
  for (const std::string &Name : Names)
    for (const PerfEvent &Known : PerfEvents)
      if (Known.Name == Name)
        Wanted.push_back({Known.Type, Known.Config});
  Observer Watch(S, Where, Observation::Events, Wanted);
  CallRange Renewed = S.Calls.Renewed;
  uint64_t Calls = Renewed.Count
                       ? Renewed.Count
                       : alignTo(callsToCount(CallNs), S.Calls.Period);
  if (uint64_t Skipped =
          Renewed.Count ? Renewed.Skipped : std::max<uint64_t>(Calls / 10, 1))
    Watch.count(Loop::Single, Skipped);
  Counts Section = Watch.count(Loop::Empty, 1),
         Full = Watch.count(Loop::Single, Calls);
  CounterValues Found;
  if (Watch.Failed)
    return Found;
  std::ranges::replace(Section, protocol::NotCounted, 0);
  for (auto [Index, Name] : enumerate(Names))
    if (Watch.Running->reported().Refused[Index] ||
        Full[Index] == protocol::NotCounted)
      Missing.insert(Name);
    else
      Found[{CounterOrigin::Perf, Name}] =
          std::max(Full[Index] - Watch.Last.Sections * Section[Index] *
                                     (Wanted[Index].Type == PERF_TYPE_HARDWARE),
                   0.0) /
          Watch.Last.Overrun / Calls;
  return Found;
}

CounterValues countAllocations(const Benchmark &S, Host &Where) {
  auto [Skipped, Calls] = S.Calls.Counted;
  if (S.From->Linked.HasOwnAllocator || !Calls)
    return {};
  Observer Watch(S, Where, Observation::Allocations);
  if (Skipped)
    Watch.count(Loop::Single, Skipped);
  Counts Total = Watch.count(Loop::Single, Calls);
  if (Watch.Failed)
    return {};
  CounterValues Found{{counterFor(Quantity::Allocations),
                       Total[Allocations] / Watch.Last.Overrun / Calls},
                      {counterFor(Quantity::Bytes),
                       Total[AllocatedBytes] / Watch.Last.Overrun / Calls}};
  // A loop of the program's own does not say where a call ends.
  if (S.ownLoop())
    Total = Watch.count(Loop::Single, 1);
  if (!Watch.Failed && Watch.Last.Overrun == 1)
    Found[counterFor(Quantity::PeakBytes)] = Total[PeakBytes];
  return Found;
}

} // namespace jitbench
