// Follows calls that go on changing memory, and finds the costs that only some
// of them pay.

#include "Surveyed.h"
#include "jitbench/Stats/RareCosts.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

/// In instructions. A chunk is a small part of a batch, so that a batch holds
/// its share of whatever is in every chunk.
constexpr double ChunkCost = 50e3;

/// What a system call or a new page will cost is not known, so either has to
/// stand out.
static double costOf(const Chunk &C) {
  return C.Taken.Instructions + ChunkCost * C.Taken.SystemCalls +
         C.Taken.NewHeapBytes;
}

namespace {

/// Where a survey ends. Only the last of these is a time, and it is for calls
/// that wait for something.
struct Limits {
  Limits(const Benchmark &S, SurveyLength Length, const History &Seen);

  double Effort = 64e6;
  uint64_t MostCalls = 1'250'000;
  /// It goes on to so many calls, for up to this much effort.
  uint64_t LeastCalls = 40;
  double MostEffort = 512e6;
  double WallNs = 1e9;
};

struct Explorer {
  bool isSpent(double Share = 1) const;
  void callUpTo(uint64_t Calls, double Share);
  void look();

  Surveyed &Process;
  History &Seen;
  Limits Most;
  double StartNs = steadyNowNs();
  double Effort = 0, Cost = 0;
  uint64_t Size = 1;
  bool Growing = true;
};

} // namespace

Limits::Limits(const Benchmark &S, SurveyLength Length, const History &Seen) {
  if (Length == SurveyLength::Long) {
    Effort *= 12;
    MostCalls *= 16;
    LeastCalls = 300;
    MostEffort *= 6;
    WallNs *= 15;
  }
  const Steps &Call = Seen.Last.Taken;
  // Free blocks come back in another order, which is all that most calls leave.
  if (!S.ownLoop() && !Seen.end().InVariables &&
      (S.Found.hasMadeUpInputs() ? Call.AllAllocations : Call.Allocations) &&
      Seen.end().HeapGrowth <= Seen.Looks.front().second.HeapGrowth) {
    Effort /= 32;
    MostEffort /= 32;
  }
}

bool Explorer::isSpent(double Share) const {
  return Process.failed() || Process.Overran || Process.LostTrack ||
         Seen.CutShort || Process.Calls >= Share * Most.MostCalls ||
         Effort >= Share * (Process.Calls < Share * Most.LeastCalls
                                ? Most.MostEffort
                                : Most.Effort);
}

void Explorer::callUpTo(uint64_t Calls, double Share) {
  constexpr double PerSection = 2e3, PerSystemCall = 10e3, SlowChunk = 2e6;
  while (Process.Calls < Calls && !isSpent(Share)) {
    // The size grows until a chunk costs enough, rare costs included.
    SmallVector<uint64_t> Sizes;
    double PerCall = Cost / (Process.Calls - 1);
    for (uint64_t Made = Process.Calls;
         Sizes.size() < (Size * PerCall > SlowChunk ? 1 : MaxBatches) &&
         Made < Calls;
         Made += Size) {
      Growing &= Size * PerCall < ChunkCost;
      if (Growing) {
        Size = 1 + Made / 8;
        Seen.Even = Seen.Chunks.size() + Sizes.size();
      }
      Sizes.push_back(Size);
    }
    for (const Chunk &C : Process.call(Sizes)) {
      Seen.Chunks.push_back(C);
      Cost += costOf(C);
      Effort += C.Taken.AllInstructions + PerSection * C.Sections +
                PerSystemCall * C.Taken.AllSystemCalls;
    }
    Seen.CutShort = steadyNowNs() - StartNs >
                    Share * Most.WallNs * (Process.Slept ? 0.25 : 2);
  }
}

void Explorer::look() {
  if (Changes Now = Process.look(); Now.Known)
    Seen.Looks.emplace_back(Process.Calls, Now);
}

/// Code without a branch has nothing in store.
static bool isStraight(const Path &Call) {
  return count_if(Call.Ran.Blocks,
                  [](const Block &B) {
                    return B.Count && B.InProgram && B.Decides;
                  }) < 2 &&
         !Call.Taken.SystemCalls &&
         none_of(
             Call.Ran.Blocks, [](const Block &B) { return B.Count > 4; }) &&
         Call.Taken.Instructions < Call.Taken.OwnInstructions + 100;
}

void explore(const Benchmark &S, SurveyLength Length, Surveyed &Process,
             History &Seen) {
  constexpr uint64_t Spacing = 5;
  constexpr double BeforeLastLook = 0.9;
  // A loop of the program's own keeps its state where it is not followed.
  auto HasSettled = [&] {
    if (S.ownLoop() || !S.Found.hasMadeUpInputs())
      return !S.ownLoop() && !Seen.end().any();
    // Only some made-up values may change anything, and made-up containers
    // leave the heap another way after each call.
    constexpr uint64_t SomeValues = 80;
    const Steps &Call = Seen.Last.Taken;
    return (Process.Calls >= SomeValues || Call.AllInstructions > ChunkCost) &&
           !Seen.end().InVariables && Seen.end().HeapGrowth <= ChunkCost &&
           (!Seen.end().InHeap || Call.AllAllocations);
  };
  Seen.Even = 1;
  Seen.Settled = HasSettled();
  // With its memory at rest, a call may still get another input than the last.
  if (Seen.Settled && S.Found.hasMadeUpInputs())
    Seen.BeforeLast = std::exchange(Seen.Last, Process.follow(1));
  if (Seen.Settled)
    return;

  Explorer Own{Process, Seen, {S, Length, Seen}};
  Own.Cost = costOf(Seen.Chunks.back());
  if (!S.ownLoop() && isStraight(Seen.First) && isStraight(Seen.Last) &&
      Seen.end().ShareLeft == 1)
    Own.Most.MostCalls = 100;
  for (uint64_t Next = 3; !Seen.Settled && Seen.end().ShareLeft >= 0 &&
                          !Own.isSpent(BeforeLastLook);
       Next = Spacing * Process.Calls + 2) {
    Own.callUpTo(Next, BeforeLastLook);
    Own.look();
    Seen.Settled = !Process.failed() && HasSettled();
  }
  if (Seen.end().ShareLeft < 0)
    return;
  // What does not change in this last stretch has come to rest.
  if (!Seen.Settled) {
    // It has a share of the time too, or all would seem to rest.
    Seen.CutShort = false;
    Own.callUpTo(UINT64_MAX, 1);
  }
  Seen.BeforeLast = Process.follow(1);
  Seen.Last = Process.follow(1);
  if (!Seen.Settled) {
    Own.look();
    Seen.Settled = !Process.failed() && HasSettled();
  }
}

/// Whether no call is out of the ordinary.
static bool isLevel(const History &Seen) {
  // The code around the loop runs only once in a chunk.
  constexpr double AroundLoop = 40;
  double One = Seen.Last.Taken.OwnInstructions;
  return !distance(Seen.Last, Seen.BeforeLast) &&
         all_of(drop_begin(Seen.Chunks),
                [&](const Chunk &C) {
                  double Each =
                      static_cast<double>(C.Taken.OwnInstructions) / C.Calls;
                  return Each <= One && Each >= One - AroundLoop &&
                         C.Taken.Allocations ==
                             C.Calls * Seen.Last.Taken.Allocations;
                }) &&
         all_equal(
             map_range(drop_begin(Seen.Chunks, Seen.Even),
                       [](const Chunk &C) { return C.Taken.Instructions; }));
}

void planRareCosts(const Benchmark &S, const History &Seen, Survey &Plan) {
  // Code that reads a clock takes another path each time.
  double Tolerance = S.From->ReadsOutside && !S.ownLoop() ? 0.5 : 0.1;
  uint64_t Before = 0, Size = Seen.Chunks.back().Calls;
  for (const Chunk &C : ArrayRef(Seen.Chunks).take_front(Seen.Even))
    Before += C.Calls;
  std::vector<double> Costs;
  for (const Chunk &C : drop_begin(Seen.Chunks, Seen.Even))
    Costs.push_back(costOf(C));

  Plan.Level = isLevel(Seen);
  Plan.Counted = {1, Before + Size * Costs.size() - 1};
  if (Seen.Settled) {
    // Whatever came before was set-up, unless memory has only come full circle.
    uint64_t SettledAfter = Seen.Looks[Seen.Looks.size() - 2].first;
    Plan.Counted = {SettledAfter, Seen.Looks.back().first - SettledAfter};
  }
  std::optional<RareCost> Rare = findRareCost(Costs, Tolerance);
  if (!Rare || (Seen.Settled && Rare->Count < 2))
    return;
  auto Calls = static_cast<uint64_t>(std::round(Rare->Steps * Size));
  if (Rare->Kind == RareCost::Growing) {
    if (!Seen.Settled)
      Plan.Counted = Plan.Renewed = {1, Before + Calls - 1};
    return;
  }
  Plan.Period = Rare->Count > 1 ? Calls : Before + Calls;
  Plan.Counted.Count =
      std::max<uint64_t>(Plan.Counted.Count / Plan.Period, 1) * Plan.Period;
}

} // namespace jitbench
