// Finds the branches that a predictor gets right only because the same input
// comes again, and checks that copies of the code can take their place.

#include "Surveyed.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>
#include <set>

using namespace llvm;

namespace jitbench {

/// A misprediction costs as much as some 60 instructions, so at these rates
/// they add 2%, 7% and a quarter to the time.
constexpr double Slight = 1.0 / 3000, Noticeable = 1.0 / 800, Grave = 1.0 / 250;

namespace {
/// The mispredictions of some calls, had they met their input for the first
/// time.
struct Misses {
  /// Where they are few beside the code that runs, a call takes one path
  /// through it, and a copy would cost more in misses of that code.
  bool matter(double Count, double Rate) const {
    constexpr double Least = 16, LeastPerBlock = 0.75;
    return Count >=
           std::max({Least, Rate * Instructions, LeastPerBlock * Blocks});
  }

  double All = 0;
  /// Those that have no copied code in their recent history.
  double Uncopied = 0;
  double Instructions = 0, Blocks = 0;
  /// Where they are in the trace, and how many each stands for.
  std::vector<size_t> Places;
  double Weight = 1;
};
} // namespace

static Misses missesOf(const Path &Calls) {
  constexpr size_t Recent = 32;
  const BlockListing &Ran = Calls.Ran;
  std::vector<size_t> Places;
  std::vector<Decision> Made = Ran.decisions(&Places);
  // A trace may have ended before the calls did.
  Misses Found{.Instructions = static_cast<double>(Calls.Taken.Instructions),
               .Blocks = static_cast<double>(Ran.Code.size()),
               .Weight = static_cast<double>(Calls.Taken.Blocks) /
                         std::max<size_t>(Ran.Trace.size(), 1)};
  for (size_t Index : findMispredictions(Made)) {
    Found.All += Found.Weight;
    Found.Places.push_back(Places[Index]);
    if (none_of(ArrayRef(Made).take_front(Index + 1).take_back(Recent),
                [&](Decision D) {
                  return Ran.Blocks[D.From].InCopy || Ran.Blocks[D.To].InCopy;
                }))
      Found.Uncopied += Found.Weight;
  }
  return Found;
}

/// The share of them that follow the data. The others, such as the ends of a
/// triangle's rows, would be learned on new inputs as well.
static double shareOfData(const Misses &Found, const Path &Calls,
                          const MachineCode &Code) {
  const BlockListing &Ran = Calls.Ran;
  std::vector<std::vector<Operation>> Operations(Ran.Blocks.size());
  std::vector<std::vector<uint64_t>> Addresses(Ran.Blocks.size());
  for (const auto &[Index, Bytes] : Ran.Code) {
    Operations[Index] = Code.operationsOf(arrayRefFromStringRef(Bytes),
                                          Ran.Blocks[Index].Address);
    Addresses[Index].resize(Operations[Index].size());
  }
  DataFlow Flow;
  double Count = 0, Seen = 0;
  size_t Next = 0;
  for (size_t Place : Found.Places) {
    bool ReadsData = false;
    for (; Next <= Place; ++Next)
      ReadsData =
          Flow.run(Operations[Ran.Trace[Next]], Addresses[Ran.Trace[Next]]);
    Seen += Found.Weight;
    if (Found.matter(Count += ReadsData * Found.Weight, Grave))
      break;
  }
  return Count / Seen;
}

/// Calls that each take another path may still go round a few inputs. Gives the
/// calls in such a round, or zero.
static uint64_t findRound(const Path &Last, Surveyed &Process) {
  constexpr size_t AroundLoop = 16;
  uint64_t Calls =
      MaxTraceLength / std::max<uint64_t>(Last.Taken.Blocks, 64) / 2;
  if (Calls < 4)
    return 0;
  Path Many = Process.follow(Calls);
  std::vector<Decision> Made = Many.Ran.decisions();
  erase_if(Made,
           [&](Decision D) { return !Many.Ran.Blocks[D.From].InProgram; });
  if (Made.size() < 2 * AroundLoop + Calls ||
      Many.Ran.Trace.size() == MaxTraceLength)
    return 0;
  size_t Cycle =
      findCycle(ArrayRef(Made).drop_front(AroundLoop).drop_back(AroundLoop));
  return std::round(static_cast<double>(Cycle) * Calls / Made.size());
}

static std::vector<size_t> functionsIn(const Path &Calls, const Process &In) {
  std::set<size_t> Found;
  for (const Block &Each : Calls.Ran.Blocks)
    if (auto F = Each.Count && Each.InProgram ? In.functionAt(Each.Address)
                                              : std::nullopt)
      Found.insert(F->Number);
  return {Found.begin(), Found.end()};
}

static bool ranMostlyInCopy(const Path &Calls) {
  double Outside = 0;
  for (const Block &Each : Calls.Ran.Blocks)
    Outside += Each.Decides && !Each.InCopy ? Each.Count : 0;
  return Outside < Grave * Calls.Taken.Instructions;
}

void planCopies(const Benchmark &S, const Path &Last, bool Repeats,
                Surveyed &Process, Survey &Plan) {
  // No predictor holds this many.
  constexpr double TooMany = 200e3, Tolerance = 0.02;
  Path Round = Last;
  Misses Found = Repeats ? missesOf(Round) : Misses();
  if (!Found.matter(Found.All, Slight) && !Plan.Level && !Plan.restores()) {
    uint64_t Calls = findRound(Last, Process);
    if (Calls < 2)
      return;
    Round = Process.follow(Calls);
    Found = missesOf(Round);
  }
  double Least = S.ownLoop() ? Grave : Slight;
  if (Found.All > TooMany || !Found.matter(Found.All, Least))
    return;
  double Share = shareOfData(Found, Round, *S.From->Code);
  auto Matter = [&](double Count, double Rate) {
    return Found.matter(Share * Count, Rate);
  };
  if (!Matter(Found.All, Least))
    return;
  if (S.ownLoop())
    return Plan.Warnings.push_back(warning(msg::LoopIsLearned));

  std::vector<size_t> Functions = functionsIn(Round, *Process.Watch.Running);
  Process.Watch.Running->copyFunctions(Functions, Round.Calls);
  // The second turn meets what the first copy has left behind.
  Process.follow(Round.Calls, /*CodeCopies=*/2);
  Path Copy = Process.follow(Round.Calls, /*CodeCopies=*/2);
  double Own = Round.Taken.OwnInstructions;
  if (!Process.failed() &&
      std::abs(Copy.Taken.OwnInstructions - Own) <= Tolerance * Own + 100) {
    Found.Uncopied = ranMostlyInCopy(Copy) ? 0 : missesOf(Copy).Uncopied;
    if (Matter(Found.All - Found.Uncopied, Slight)) {
      Plan.NeedsCopies = Matter(Found.All - Found.Uncopied, Noticeable);
      Plan.Learned = Found.All - Found.Uncopied;
      Plan.Copied = Functions;
      Plan.Between.CallsPerCopy = Round.Calls;
    }
  }
  if (Matter(Found.Uncopied, Grave)) {
    Plan.Shows = Shortfall::Learned;
    Plan.Warnings.push_back(warning(msg::LibraryIsLearned));
  }
}

} // namespace jitbench
