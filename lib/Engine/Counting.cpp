#include "jitbench/Engine/Counting.h"
#include "jitbench/ABI/PerfEvent.h"
#include "jitbench/Core/Units.h"
#include <cmath>

using namespace llvm;
using namespace jitbench::protocol;

namespace jitbench {

namespace {
using Counts = std::array<uint64_t, MaxCounts>;

class Observer {
public:
  Observer(const Benchmark &S, Launcher &Launch, Observation What,
           std::vector<Event> Wanted = {}, uint64_t MaxSteps = 0) {
    // Sections follow one thread, and would miss the others' work.
    if ((S.Registered && S.Registered->Threads > 1) ||
        errorToBool(Launch
                        .executorFor(*S.From, {},
                                     What == Observation::Allocations
                                         ? Substitution::Allocator
                                         : Substitution::None)
                        .moveInto(Parent)))
      return;
    WorkerOptions Options = Launch.optionsFor(S, *Parent);
    Options.Observe = What;
    Options.Events = std::move(Wanted);
    Options.MaxSteps = MaxSteps;
    // The bound on steps stands in for the timeout.
    constexpr double SlowestStepNs = 50e3;
    if (Options.TimeoutNs)
      *Options.TimeoutNs += SlowestStepNs * MaxSteps;
    Process.emplace(Parent, Options);
  }

  /// Zeros once the benchmark has failed.
  Counts count(Loop Kind, uint64_t Calls) {
    Counts Result = {};
    auto Timings =
        Process ? Process->run({{Batch{Kind, Calls}}}) : std::nullopt;
    Failed = !Timings;
    if (Timings && Process) {
      copy(Process->mailbox().Counts[0], Result.begin());
      Sections = Timings->front().Sections;
      Overrun = Timings->front().Overrun;
    }
    return Result;
  }

  std::shared_ptr<Executor> Parent;
  std::optional<Worker> Process;
  bool Failed = false;
  /// Of the last count.
  double Sections = 1, Overrun = 1;
};
} // namespace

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
                          ArrayRef<std::string> Names, Launcher &Launch,
                          std::set<std::string> &Missing) {
  std::vector<Event> Wanted;
  for (const std::string &Name : Names)
    for (const PerfEvent &Known : PerfEvents)
      if (Known.Name == Name)
        Wanted.push_back({Known.Type, Known.Config});
  Observer Watch(S, Launch, Observation::Events, Wanted);
  uint64_t Calls = callsToCount(CallNs);
  Watch.count(Loop::Single, std::max<uint64_t>(Calls / 10, 1));
  Counts Section = Watch.count(Loop::Empty, 1),
         Full = Watch.count(Loop::Single, Calls);
  CounterValues Found;
  if (Watch.Failed)
    return Found;
  std::ranges::replace(Section, NotCounted, 0);
  for (auto [Index, Name] : enumerate(Names))
    if (Watch.Process->mailbox().Events[Index].Errno ||
        Full[Index] == NotCounted)
      Missing.insert(Name);
    else
      Found[{CounterOrigin::Perf, Name}] =
          std::max(Full[Index] - Watch.Sections * Section[Index] *
                                     (Wanted[Index].Type == PERF_TYPE_HARDWARE),
                   0.0) /
          Watch.Overrun / Calls;
  return Found;
}

CounterValues countAllocations(const Benchmark &S, double CallNs,
                               Launcher &Launch) {
  if (S.From->Linked.HasOwnAllocator)
    return {};
  Observer Watch(S, Launch, Observation::Allocations);
  uint64_t Calls = callsToCount(CallNs);
  Watch.count(Loop::Single, 1);
  Counts Total = Watch.count(Loop::Single, Calls);
  if (Watch.Failed)
    return {};
  return {{counterFor(Quantity::Allocations),
           Total[Allocations] / Watch.Overrun / Calls},
          {counterFor(Quantity::Bytes),
           Total[AllocatedBytes] / Watch.Overrun / Calls}};
}

/// Steps in shared libraries are left out: malloc's first call is always slow.
static std::optional<Warning>
checkFirstCall(const Counts &First, const Counts &Second, const Counts &Third) {
  constexpr double MinShare = 0.2, MinSteps = 20, OverVariation = 4;
  double Own = First[OwnSteps], Later = Second[OwnSteps],
         Change = std::abs(Own - Later);
  bool Differs =
      Change > std::max({MinShare * std::max(Own, Later), MinSteps,
                         OverVariation * std::abs(Later - Third[OwnSteps])});
  bool BothLong = First[StepsCutShort] && Second[StepsCutShort];
  if (BothLong ? First[OwnPath] == Second[OwnPath] ||
                     Second[OwnPath] != Third[OwnPath]
               : !Differs)
    return std::nullopt;
  auto Say = [](const Counts &Call) {
    return (Call[StepsCutShort] ? "over " : "") + formatCount(Call[OwnSteps]);
  };
  return Warning{
      WarningKind::FirstCall,
      BothLong
          ? "takes another path in its first call than in the later ones, "
            "which are the ones timed"
          : "executes " + Say(First) + " instructions in its first call but " +
                Say(Second) + " in later ones, which are the ones timed",
      "if a call uses up its input, take that as a by-value default argument, "
      "which is fresh for every call"};
}

/// \p One is the count for a loop of one call. A short call is averaged over
/// many, since some may take a longer path; the difference from One then also
/// leaves out the code around the loop.
static std::optional<double> stepsPerCall(Observer &Watch, uint64_t One) {
  constexpr uint64_t ShortCall = 20'000, MaxCalls = 256;
  // KeepRunningBatch ran more iterations than were asked for.
  if (Watch.Overrun != 1)
    return std::nullopt;
  uint64_t Calls = std::min(ShortCall / (One + 1), MaxCalls);
  double Around = Watch.count(Loop::Empty, 1)[AllSteps];
  if (!Calls)
    return One - Around;
  double Looping = Watch.count(Loop::Empty, Calls + 1)[AllSteps] - Around;
  Counts Many = Watch.count(Loop::Single, Calls + 1);
  if (Watch.Failed || Many[StepsCutShort])
    return std::nullopt;
  return std::max(Many[AllSteps] - Looping - One -
                      (Watch.Sections - 1) * Around,
                  0.0) /
         Calls;
}

Stepped countInstructions(const Benchmark &S, Launcher &Launch,
                          uint64_t Limit) {
  Observer Watch(S, Launch, Observation::Steps, {}, Limit);
  Counts First = Watch.count(Loop::Single, 1),
         Second = Watch.count(Loop::Single, 1);
  Counts Third =
      First[OwnPath] == Second[OwnPath] ? Second : Watch.count(Loop::Single, 1);
  if (Watch.Failed)
    return {};
  Stepped Found{.FirstCall = checkFirstCall(First, Second, Third)};

  if (std::optional<double> Steps =
          Third[StepsCutShort] ? std::nullopt
                               : stepsPerCall(Watch, std::min(Second[AllSteps],
                                                              Third[AllSteps])))
    Found.Counts[counterFor(Quantity::Instructions)] = *Steps;

  const Executor::Function *Hot =
      Third[HotJumps] > 1 ? Watch.Parent->functionAt(Third[HotFrom]) : nullptr;
  if (Hot && Hot->Addresses.contains(Third[HotTo]))
    Found.HotLoop = {{Hot->Object, Hot->Name},
                     Third[HotTo] - Hot->Addresses.Start,
                     Third[HotFrom] - Hot->Addresses.Start};
  return Found;
}

std::string formatPerCall(double Count) {
  return Count == std::floor(Count) ? formatCount(Count)
                                    : formatFixed(Count, Count < 0.01 ? 6 : 2);
}

} // namespace jitbench
