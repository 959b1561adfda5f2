// Chooses the one cause that accounts for most of a call's time.

#include "jitbench/Insight/Insight.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace jitbench {

// Rough cycles that are lost. Misses overlap, and a prefetcher hides most of
// those that come in order.
static double lostToBranches(const ModelledMisses::Figures &F) {
  return 16 * F.Branch;
}
static double lostToCaches(const ModelledMisses::Figures &F) {
  return 4 * (F.Cache[0] - F.InOrder[0]) + F.InOrder[0] +
         40 * (F.Cache[1] - F.InOrder[1]) + 6 * F.InOrder[1];
}

static std::string fileAndLine(const ProfileLine &L) {
  return L.Line ? (sys::path::filename(L.File) + ":" + Twine(L.Line)).str()
                : L.Function;
}

static double shareOfAllocation(const Profiled &Sampled) {
  static const Regex Allocator(
      "^(operator "
      "(new|delete)|(__libc_|_int_)?(malloc|calloc|realloc|c?free|memalign)$)");
  double Share = 0;
  for (const ProfileStack &Each : Sampled.Stacks)
    if (any_of(Each.Frames,
               [](StringRef Name) { return Allocator.match(Name); }))
      Share += Each.Share;
  return Share;
}

void findCause(Explanation &Found, const Executed &Steps,
               const Profiled &Sampled, const BenchmarkResult &Result) {
  constexpr double Some = 0.25, Large = 0.3, Most = 0.6, Agreement = 1.3,
                   FullSpeed = 2, MemoryWait = 300;
  const double Cycles = Result.Cycles;
  if (Sampled.Lines.empty() || Result.warned(WarningKind::NoWork))
    return;
  const ProfileLine &Hottest = Sampled.Lines.front();
  Found.Place = fileAndLine(Hottest);
  auto Blame = [&](Cause Why, auto Lost) {
    Found.Why = Why;
    Found.Place = std::ranges::max_element(
                      Found.Misses.ByPlace, {},
                      [&](const auto &Each) { return Lost(Each.second); })
                      ->first;
  };
  const std::optional<Explanation::Code> &Hot = Found.Hot;
  double Predicted = Hot ? Hot->CyclesPerPass.value_or(0) *
                               std::max<uint64_t>(Hot->Passes, 1)
                         : 0,
         Branches = lostToBranches(Found.Misses.All),
         Caches = lostToCaches(Found.Misses.All);
  bool LoopExplains =
      Agreement * Predicted >= Cycles && Predicted <= Agreement * Cycles;
  auto Instructions = Steps.Counts.find({CounterOrigin::Steps, "instructions"});
  bool IsBusy = Instructions != Steps.Counts.end() &&
                Instructions->second >= FullSpeed * Cycles;

  auto Caller = find_if(Sampled.Lines,
                        [](const ProfileLine &L) { return !L.Callee.empty(); });
  double InCalls = 0;
  for (const ProfileLine &L : Sampled.Lines)
    InCalls += L.Callee.empty() ? 0 : L.Share;

  if (Hottest.Function == "(blocked)") {
    Found.Why = Cause::Waiting;
  } else if (shareOfAllocation(Sampled) >= Large) {
    Found.Why = Cause::Allocation;
    if (Caller != Sampled.Lines.end())
      Found.Place = fileAndLine(*Caller);
  } else if (!LoopExplains && !IsBusy &&
             std::max(Branches, Caches) > Large * Cycles) {
    if (Branches > Caches)
      Blame(Cause::Branches, lostToBranches);
    else
      Blame(Cause::Caches, lostToCaches);
  } else if (Hot && Hot->By != LoopLimit::Throughput &&
             Predicted >= Most * Cycles && Most * Predicted <= Cycles) {
    Found.Why = Hot->By == LoopLimit::Chain ? Cause::Chain : Cause::Divider;
    Found.Culprit = Hot->Culprit;
  } else if (LoopExplains || IsBusy) {
    Found.Why = Cause::Throughput;
  } else if (MemoryWait *
                 (Found.Misses.All.Cache[1] - Found.Misses.All.InOrder[1]) >
             Most * Cycles) {
    // Nothing else accounts for the time, so those misses do not overlap.
    Blame(Cause::Caches, lostToCaches);
  } else if (InCalls >= Some) {
    Found.Why = Cause::Library;
    Found.Place = fileAndLine(*Caller);
    Found.Culprit = Caller->Callee;
  }
}

} // namespace jitbench
