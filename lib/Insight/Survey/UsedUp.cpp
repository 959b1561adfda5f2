// Tells calls that use their input up from those that set something up.
//
// Either way, early calls do other work than later ones, and memory then comes
// to rest. Set-up fills blank memory, and leaves the result as it was. Using up
// overwrites or releases what was there, or leaves nothing to do.

#include "Surveyed.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

/// No more than a look at a container and a return.
constexpr double IdleInstructions = 30;

static bool differ(const Path &A, const Path &Last, const History &Seen) {
  constexpr double LeastShare = 0.02, LeastInstructions = 4, OverVariation = 3;
  return distance(A, Last) >
         std::max({LeastShare * std::max(A.Taken.OwnInstructions,
                                         Last.Taken.OwnInstructions),
                   LeastInstructions,
                   OverVariation * distance(Seen.Last, Seen.BeforeLast)});
}

bool firstCallDiffers(const History &Seen) {
  return differ(Seen.First, Seen.Last, Seen);
}

/// The same for shared libraries, where the allocator's work varies a little.
static bool differInLibraries(const Path &A, const Path &Last,
                              const History &Seen) {
  constexpr double LeastShare = 0.1, LeastInstructions = 500, OverVariation = 3;
  auto Gap = [&](const Path &Other) {
    return std::abs(static_cast<double>(Other.Taken.Instructions) -
                    Last.Taken.Instructions);
  };
  return Gap(A) >
         std::max({LeastShare * Last.Taken.Instructions, LeastInstructions,
                   OverVariation * Gap(Seen.BeforeLast)});
}

/// The calls from the first on that do clearly more than the last ones.
static uint64_t countWorkingCalls(const History &Seen) {
  constexpr double Clearly = 1.15;
  const Chunk &Final = Seen.Chunks.back();
  double One = Seen.Last.Taken.OwnInstructions,
         Further = Final.Calls > 1
                       ? (Final.Taken.OwnInstructions - One) / (Final.Calls - 1)
                       : One;
  uint64_t Calls = 1, Doubtful = 0;
  for (const Chunk &C : drop_begin(Seen.Chunks)) {
    if (C.Taken.OwnInstructions <= Clearly * (One + Further * (C.Calls - 1)))
      return Calls - Doubtful;
    Calls += C.Calls;
    // The input may have run out within it.
    Doubtful = C.Calls - 1;
  }
  return 1;
}

static bool isReleased(const Writes &W, int64_t HeapGrowth) {
  constexpr int64_t FewWords = 8, BytesPerPointer = 16;
  // The allocator keeps a small buffer after a sort of pointers has freed it.
  auto Moved = static_cast<int64_t>(W.HeapBack);
  return HeapGrowth < 0 ||
         (Moved > 2 * FewWords && HeapGrowth < BytesPerPointer * Moved) ||
         W.VariablesBack || W.CountedOut ||
         (!HeapGrowth && (W.HeapBack || (W.Forward && W.Filled < FewWords)));
}

/// Whether a count has risen from zero to about the passes of a loop in the
/// first call, and little else was written.
static bool hasAdvanced(const History &Seen) {
  constexpr uint64_t LeastPasses = 8, MaxStep = 64;
  const Writes &W = Seen.end().Resting;
  if (W.Filled > std::size(W.Positions) || Seen.end().HeapGrowth > 0)
    return false;
  for (const Block &B : Seen.First.Ran.Blocks)
    for (uint64_t Step = 1; Step <= MaxStep; Step *= 2)
      if (B.InProgram && B.Count >= LeastPasses &&
          any_of(W.Positions,
                 [&](uint32_t At) { return At / Step - B.Count <= 1; }))
        return true;
  return false;
}

static bool storesNothing(const Benchmark &S, const Path &Call) {
  return none_of(Call.Ran.Code, [&](const auto &Each) {
    return Call.Ran.Blocks[Each.first].InProgram &&
           S.From->Code->mixOf(arrayRefFromStringRef(Each.second)).DataStores;
  });
}

/// Whether later calls agree on another result than the first one's.
static bool resultChanges(const Benchmark &S, const History &Seen,
                          uint64_t Calls, Host &Where) {
  if (!S.Found.ResultBytes || S.Found.hasMadeUpInputs())
    return false;
  Observer Watch(S, Where, protocol::Observation::Results);
  uint64_t First = Watch.count(Loop::Single, 1)[0],
           Later = Watch.count(Loop::Single, Calls)[0];
  // A result that is drawn at random agrees a few times by chance.
  constexpr int Draws = 40;
  return First != Later &&
         all_of(
             seq(Seen.Settled ? 1 : Draws),
             [&](int) { return Watch.count(Loop::Single, 1)[0] == Later; }) &&
         !Watch.Failed;
}

/// For a benchmark that crashed, or that the survey did not see to its end: the
/// calls that a container lasts for, if it is only ever emptied.
static uint64_t findEmptying(const History &Seen, const Surveyed &Process) {
  auto [Calls, Last] = Seen.Looks.back();
  auto OnlyFalls = [&](auto Figure) {
    return (Process.failed() || Seen.Looks.size() > 2) &&
           adjacent_find(Seen.Looks, [&](const auto &A, const auto &B) {
             return B.second.*Figure > A.second.*Figure;
           }) == Seen.Looks.end();
  };
  if (Last.ShareLeft < 0 ||
      (Last.ShareLeft < 1 && OnlyFalls(&Changes::ShareLeft)))
    return std::clamp<uint64_t>(std::round(Calls / (1 - Last.ShareLeft)), 1,
                                Process.Calls);
  const Changes &First = Seen.Looks.front().second;
  bool Unlinks =
      First.All.CountedDown + First.All.CountedOut && First.HeapGrowth <= 0 &&
      First.All.Forward + First.All.VariablesBack + First.All.HeapBack;
  return (Last.HeapGrowth < First.HeapGrowth && Last.HeapGrowth < 0 &&
          OnlyFalls(&Changes::HeapGrowth)) ||
                 (Process.failed() && Unlinks)
             ? Process.Calls
             : 0;
}

uint64_t findUsedUp(const Benchmark &S, const History &Seen, Surveyed &Process,
                    Host &Where, bool &KeepsSetUp) {
  const Changes &End = Seen.end();
  if (Process.failed() || End.ShareLeft < 0)
    return findEmptying(Seen, Process);
  uint64_t Calls = countWorkingCalls(Seen);
  const Writes &W = End.Resting;
  if (Calls == 1 && !firstCallDiffers(Seen)) {
    if (!Seen.Settled)
      return findEmptying(Seen, Process);
    if (!W.Bulk || !differInLibraries(Seen.First, Seen.Last, Seen))
      return 0;
    Process.ask(Loop::PutBack);
    return differInLibraries(Process.follow(1), Seen.Last, Seen);
  }
  if (S.ownLoop())
    return W.Bulk || isReleased(W, End.HeapGrowth) ? Calls : 0;
  if (End.HeapGrowth < 0)
    return Calls;

  // Data that one call writes and later ones leave alone is their input, if
  // putting it back brings the work back.
  if (W.Bulk > End.All.Bulk / 2) {
    Process.ask(Loop::PutBack);
    Path Again = Process.follow(1);
    if (Process.failed())
      return Calls;
    if (differ(Again, Seen.Last, Seen)) {
      KeepsSetUp =
          Calls == 1 && Seen.Looks.front().second.InVariables &&
          differ(Again, Seen.First, Seen) &&
          Again.Taken.OwnInstructions < Seen.First.Taken.OwnInstructions &&
          !Process.look().InVariables;
      return Calls;
    }
  } else if (constexpr uint64_t LeastScattered = 4;
             W.Overwritten >= LeastScattered && W.Overwritten > W.Filled &&
             W.Overwritten > End.All.Overwritten / 2 && End.HeapGrowth <= 0) {
    return Calls;
  }
  if (isReleased(W, End.HeapGrowth))
    return Calls;
  if (Seen.Last.Taken.OwnInstructions <= IdleInstructions &&
      ((Calls > 1 && Seen.Settled) || hasAdvanced(Seen) ||
       (!S.Found.HasResult && storesNothing(S, Seen.Last))))
    return Calls;
  return resultChanges(S, Seen, Process.Calls, Where) ? Calls : 0;
}

} // namespace jitbench
