// Instruction counts, from the basic blocks that a worker has executed.

#include "Observer.h"
#include "jitbench/ABI/Blocks.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Engine/Counting.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>
#include <cstring>
#include <valarray>

using namespace llvm;

namespace jitbench {

namespace {
struct Tally {
  /// Instructions, branches, loads and stores.
  std::valarray<double> All = std::valarray<double>(4);
  /// Instructions in the program itself rather than a shared library.
  double Own = 0;
  /// For the program's backward jumps, by where from and where to.
  std::map<std::pair<uint64_t, uint64_t>, uint64_t> Taken, Reached;
};
} // namespace

static Tally tally(Observer &Watch, const MachineCode &Code, Loop Kind,
                   uint64_t Calls) {
  Watch.count(Kind, Calls);
  std::string Report = Watch.Failed ? "" : Watch.Report.read();
  Tally Sum;
  Block Each;
  for (ArrayRef<uint8_t> Rest = arrayRefFromStringRef(Report);
       Rest.size() >= sizeof(Each);) {
    std::memcpy(&Each, Rest.data(), sizeof(Each));
    ArrayRef<uint8_t> Bytes =
        Rest.drop_front(sizeof(Each)).take_front(Each.Size);
    Rest = Rest.drop_front(sizeof(Each) + Bytes.size());
    InstructionMix Mix = Code.mixOf(Bytes);
    double Count = Each.Count;
    Sum.All += std::valarray{Count * Each.Instructions, Count * Mix.Branches,
                             Count * Mix.Loads, Count * Mix.Stores};
    Sum.Own += Each.InProgram ? Count * Each.Instructions : 0;
    if (Each.InProgram && Each.JumpFrom)
      (Each.Size ? Sum.Reached : Sum.Taken)[{Each.JumpFrom, Each.JumpTo}] +=
          Each.Count;
  }
  return Sum;
}

/// Shared libraries are left out: malloc's first call is always slow.
static std::optional<Warning> checkFirstCall(double First, double Second,
                                             double Third) {
  constexpr double MinShare = 0.2, MinInstructions = 20, OverVariation = 4;
  if (std::abs(First - Second) <=
      std::max({MinShare * std::max(First, Second), MinInstructions,
                OverVariation * std::abs(Second - Third)}))
    return std::nullopt;
  return Warning{
      WarningKind::FirstCall,
      "executes " + formatCount(First) +
          " instructions in its first call but " + formatCount(Second) +
          " in later ones, which are the ones timed",
      "if a call uses up its input, take that as a by-value default argument, "
      "which is fresh for every call"};
}

Executed countInstructions(const Benchmark &S, Launcher &Launch) {
  constexpr uint64_t ShortCall = 20'000, MaxCalls = 256;
  Observer Watch(S, Launch, protocol::Observation::Blocks);
  auto Count = [&](Loop Kind, uint64_t Calls) {
    return tally(Watch, *S.From->Code, Kind, Calls);
  };
  Tally First = Count(Loop::Single, 1), Second = Count(Loop::Single, 1),
        Third = First.Own == Second.Own ? Second : Count(Loop::Single, 1);
  Executed Found{.FirstCall = checkFirstCall(First.Own, Second.Own, Third.Own)};
  // KeepRunningBatch runs more iterations than are asked for.
  bool Overran = Watch.Last.Overrun != 1;

  // A short call is averaged over many, since some may take a longer path. The
  // difference from one call then also leaves out the code around the loop.
  std::valarray<double> One =
                            (Second.All[0] < Third.All[0] ? Second : Third).All,
                        Around = Count(Loop::Empty, 1).All,
                        PerCall = One - Around;
  if (uint64_t Calls = std::min<uint64_t>(ShortCall / (One[0] + 1), MaxCalls)) {
    std::valarray<double> Looping = Count(Loop::Empty, Calls + 1).All - Around,
                          Many = Count(Loop::Single, Calls + 1).All;
    PerCall = (Many - Looping - One - (Watch.Last.Sections - 1) * Around) /
              double(Calls);
  }
  if (Watch.Failed)
    return {};
  for (auto [Index, Name] :
       enumerate(std::array{"instructions", "branches", "loads", "stores"}))
    if (!Overran)
      (Index ? Found.Mix : Found.Counts)[{CounterOrigin::Steps, Name}] =
          std::max(PerCall[Index], 0.0);

  uint64_t Most = 1;
  for (auto [Jump, Times] : Third.Taken)
    if (const Executor::Function *Hot =
            Times > Most ? Watch.Parent->functionAt(Jump.first) : nullptr;
        Hot && Hot->Addresses.contains(Jump.second)) {
      Most = Times;
      Found.HotLoop = {{Hot->Object, Hot->Name},
                       Jump.second - Hot->Addresses.Start,
                       Jump.first - Hot->Addresses.Start};
      Found.Passes = Third.Reached[Jump];
    }
  return Found;
}

} // namespace jitbench
