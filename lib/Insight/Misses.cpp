// Misses of the caches and of the predictor, by models that need no counter.

#include "jitbench/Insight/Insight.h"
#include "jitbench/Run/Observer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitbench {

using MissesByAddress = std::map<uint64_t, ModelledMisses::Figures>;

static bool addCacheMisses(const BlockListing &Ran, double Calls,
                           MissesByAddress &All) {
  for (const Access &Each : Ran.Missed)
    if (Each.Is == Access::Unknown)
      return false;
  for (const Access &Each : Ran.Missed)
    for (unsigned Level : {0, 1}) {
      All[Each.Address].Cache[Level] += Each.Misses[Level] / Calls;
      All[Each.Address].InOrder[Level] += Each.InOrder[Level] / Calls;
    }
  return true;
}

/// A trace may end before the calls do. Each jump then keeps the rate that it
/// had in the trace, unless too many were not in it.
static bool addBranchMisses(const BlockListing &Ran, double Calls,
                            MissesByAddress &All) {
  constexpr double MostUnseen = 0.05;
  std::vector<Decision> Path = Ran.decisions();
  std::vector<double> Seen(Ran.Blocks.size()), Wrong(Ran.Blocks.size());
  for (Decision Each : Path)
    ++Seen[Each.From];
  for (size_t Index : findMispredictions(Path))
    ++Wrong[Path[Index].From];
  double Unseen = 0, Total = 0;
  for (auto [Each, Traced] : zip(Ran.Blocks, Seen)) {
    Total += Each.Decides ? Each.Count : 0;
    Unseen += Each.Decides && !Traced ? Each.Count : 0;
  }
  if (Ran.Trace.size() == MaxTraceLength && Unseen > MostUnseen * Total)
    return false;
  for (auto [Each, Traced, Missed] : zip(Ran.Blocks, Seen, Wrong))
    if (Missed)
      All[Each.Address + Each.Size - 1].Branch +=
          Missed * Each.Count / Traced / Calls;
  return true;
}

/// Empty for jitbench's own code.
static std::string placeOf(ArrayRef<SourceFrame> Frames) {
  if (Frames.empty())
    return "other code";
  if (Frames.front().File == "jitbench-executor" ||
      StringRef(Frames.front().File).contains("<jitbench>"))
    return "";
  for (const SourceFrame &F : Frames)
    if (F.Line && isUsers(F) && !StringRef(F.File).contains("<jitbench>"))
      return (sys::path::filename(F.File) + ":" + Twine(F.Line)).str();
  for (const SourceFrame &F : reverse(Frames))
    if (std::string Name = ownName(F.Function); !Name.empty())
      return Name;
  return Frames.front().File;
}

ModelledMisses modelMisses(const Benchmark &S, Host &Where) {
  constexpr double Instructions = 1e6, MostCalls = 1000;
  auto [Skipped, Calls] = S.Calls.Counted;
  if (!Calls || S.Cold)
    return {};
  Observer Watch(S, Where, protocol::Observation::Misses, {},
                 5 * Observer::CountingSlowdown);
  bool Followed = true;
  auto Follow = [&](uint64_t Count) {
    Watch.count(Loop::Single, Count);
    Followed &= !Watch.steps(0).LostTrack && Watch.Last.Overrun == 1;
    uint64_t Made = Watch.steps(0).Instructions;
    return std::pair(Made, Watch.listBlocks());
  };
  if (Skipped)
    Follow(Skipped);
  // Equal calls first fill the caches, as they do when they are timed.
  if (S.Calls.Level) {
    Calls = std::clamp(Instructions / (Follow(1).first + 1), 1.0, MostCalls);
    if (Calls > 1)
      Follow(Calls);
  }
  MissesByAddress All;
  BlockListing Ran = Follow(Calls).second;
  ModelledMisses Found{.OfCaches = addCacheMisses(Ran, Calls, All)};
  // Timing keeps the predictor from learning one call's path from the last.
  if (S.Calls.Level && S.Calls.Learned && Calls > 1)
    Ran = Follow(Calls = 1).second;
  Found.OfBranches = addBranchMisses(Ran, Calls, All);
  if (Watch.Failed || !Followed || Watch.Running->reported().HasThreads)
    return {};

  for (auto Frames = Watch.Running->framesAt(
           to_vector_of<uint64_t>(make_first_range(All)));
       auto [Each, At] : zip(make_second_range(All), Frames))
    if (std::string Place = placeOf(At); !Place.empty())
      for (ModelledMisses::Figures *Sum : {&Found.All, &Found.ByPlace[Place]}) {
        Sum->Branch += Each.Branch;
        for (unsigned Level : {0, 1}) {
          Sum->Cache[Level] += Each.Cache[Level];
          Sum->InOrder[Level] += Each.InOrder[Level];
        }
      }
  return Found;
}

CounterValues totalsOf(const ModelledMisses &Found) {
  CounterValues Totals;
  // The order of the additions follows the addresses, which vary between runs.
  auto Add = [&](const char *Name, double Count) {
    Totals[{CounterOrigin::Model, Name}] = std::round(Count * 1000) / 1000;
  };
  if (Found.OfCaches) {
    Add("l1-misses", Found.All.Cache[0]);
    Add("ll-misses", Found.All.Cache[1]);
  }
  if (Found.OfBranches)
    Add("branch-misses", Found.All.Branch);
  return Totals;
}

} // namespace jitbench
