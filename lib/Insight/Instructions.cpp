// Instruction counts, from the basic blocks that a worker has executed.

#include "jitbench/Insight/Insight.h"
#include "jitbench/Run/Observer.h"
#include "llvm/ADT/StringExtras.h"
#include <valarray>

using namespace llvm;

namespace jitbench {

namespace {
struct Tally {
  /// Instructions, branches, loads and stores.
  std::valarray<double> All = std::valarray<double>(4);
  double Sections = 1;
  bool Exact = true;
  /// For the program's backward jumps, by where from and where to.
  std::map<std::pair<uint64_t, uint64_t>, uint64_t> Taken, Reached;
};
} // namespace

static Tally tally(Observer &Watch, const MachineCode &Code, Loop Kind,
                   uint64_t Calls) {
  Watch.count(Kind, Calls);
  // KeepRunningBatch runs more iterations than are asked for.
  Tally Sum{.Sections = Watch.Last.Sections,
            .Exact = !Watch.steps(0).LostTrack && Watch.Last.Overrun == 1};
  BlockListing Ran = Watch.listBlocks();
  for (const auto &[Index, Bytes] : Ran.Code) {
    const Block &Each = Ran.Blocks[Index];
    InstructionMix Mix = Code.mixOf(arrayRefFromStringRef(Bytes));
    double Count = Each.Count;
    Sum.All += std::valarray{Count * Each.Instructions, Count * Mix.Branches,
                             Count * Mix.Loads, Count * Mix.Stores};
    if (Each.InProgram && Each.JumpFrom)
      (Each.Size ? Sum.Reached : Sum.Taken)[{Each.JumpFrom, Each.JumpTo}] +=
          Each.Count;
  }
  return Sum;
}

Executed countInstructions(const Benchmark &S, Host &Where) {
  constexpr uint64_t ShortCall = 20'000, MaxCalls = 256;
  auto [Skipped, Counted] = S.Calls.Counted;
  if (!Counted)
    return {};
  Observer Watch(S, Where, protocol::Observation::Blocks, {},
                 Observer::CountingSlowdown);
  bool Exact = true;
  auto Count = [&](Loop Kind, uint64_t Calls) {
    Tally Sum = tally(Watch, *S.From->Code, Kind, Calls);
    Exact &= Sum.Exact;
    return Sum;
  };
  if (Skipped)
    Count(Loop::Single, Skipped);
  uint64_t Calls = S.Calls.Level ? 1 : Counted;
  Tally Whole = Count(Loop::Single, Calls);
  std::valarray<double> Around = Count(Loop::Empty, 1).All;
  // The sections and the loop of so many calls, with nothing in them.
  auto Overhead = [&](const Tally &Of, uint64_t Made) -> std::valarray<double> {
    auto Passes = static_cast<uint64_t>(std::max(Made - Of.Sections, 0.0));
    return (Of.Sections - 1) * Around + Count(Loop::Empty, Passes + 1).All;
  };
  std::valarray<double> PerCall =
      (Whole.All - Overhead(Whole, Calls)) / double(Calls);
  // Among equal calls, the difference from one also leaves out what its code
  // needs only once, before the loop.
  if (uint64_t More =
          std::min<uint64_t>(ShortCall / (Whole.All[0] + 1), MaxCalls);
      S.Calls.Level && More) {
    Tally Many = Count(Loop::Single, More + 1);
    PerCall = (Many.All - Overhead(Many, More + 1) - PerCall) / double(More);
  }
  Executed Found;
  if (Watch.Failed)
    return Found;
  for (auto [Index, Name] :
       enumerate(std::array{"instructions", "branches", "loads", "stores"}))
    if (Exact)
      (Index ? Found.Mix : Found.Counts)[{CounterOrigin::Steps, Name}] =
          std::max(PerCall[Index], 0.0);

  // The harness's own loop makes one pass for each call.
  uint64_t Most = Calls;
  for (auto [Jump, Times] : Whole.Taken)
    if (auto Hot =
            Times > Most ? Watch.Running->functionAt(Jump.first) : std::nullopt;
        Hot && Hot->Addresses.contains(Jump.second)) {
      Most = Times;
      Found.HotLoop = {Hot->Code, Jump.second - Hot->Addresses.Start,
                       Jump.first - Hot->Addresses.Start};
      Found.Passes = divideCeil(Whole.Reached[Jump], Calls);
    }
  return Found;
}

} // namespace jitbench
