#include "jitbench/Run/Observer.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

using protocol::Observation;
using protocol::Substitution;

Observer::Observer(const Benchmark &S, Host &Where, Observation What,
                   std::vector<protocol::Event> Wanted, double TimeoutShare,
                   uint64_t LimitUs) {
  bool Samples =
      What == Observation::Stacks || What == Observation::RunningStacks;
  // Sections follow one thread, and would miss the others' work.
  if (S.ownLoop() && S.ownLoop()->Threads > 1 && !Samples)
    return;
  // Caches and the predictor change events and profiles, and no other count.
  // The peak of the heap is that of one call.
  bool FeelsState = What == Observation::Events || Samples,
       OfHeap = What == Observation::Allocations;
  CodeCopies =
      FeelsState && S.Calls.NeedsCopies ? leastCodeCopies(S.Calls.Learned) : 0;
  Running = Where.start(
      S,
      {.Substituted = OfHeap    ? Substitution::Allocator
                      : Samples ? Substitution::Following
                                : Substitution::None,
       .Observe = What,
       .Events = std::move(Wanted),
       .Values = {.LimitUs = LimitUs},
       .Conditions = {.Cold = S.Cold && FeelsState, .Singly = OfHeap},
       .Quiet = LimitUs || What == Observation::Survey ||
                What == Observation::Training || What == Observation::Results,
       .TimeoutNs = TimeoutShare * Where.timeoutNs().value_or(HUGE_VAL)});
}

std::vector<Timing> Observer::run(ArrayRef<Batch> Batches) {
  auto Timings = Running->run(Batches);
  Failed = !Timings;
  return Timings.value_or(std::vector<Timing>());
}

Counts Observer::count(Loop Kind, uint64_t Calls) {
  Counts Result = {};
  for (const Timing &T : run(Batch{Kind, Calls, true, CodeCopies})) {
    Result = Running->reported().Counted[0];
    Last = T;
  }
  return Result;
}

Steps Observer::steps(size_t Index) const {
  Steps Taken = {};
  if (!Failed)
    std::memcpy(&Taken, Running->reported().Counted[Index].data(),
                sizeof(Taken));
  return Taken;
}

std::vector<Decision>
BlockListing::decisions(std::vector<size_t> *Places) const {
  std::vector<Decision> Made;
  for (size_t I = 0; I + 1 < Trace.size(); ++I) {
    if (!Blocks[Trace[I]].Decides)
      continue;
    Made.push_back({Trace[I], Trace[I + 1]});
    if (Places)
      Places->push_back(I);
  }
  return Made;
}

BlockListing Observer::listBlocks() {
  std::string Whole =
      run(Batch{Loop::Report, 1}).empty() ? "" : Running->read(Process::Report);
  StringRef Rest = Whole;
  auto Take = [&](void *To, size_t Size) {
    copy(Rest.take_front(Size), static_cast<char *>(To));
    Rest = Rest.substr(Size);
  };
  BlockReport Sizes = {};
  Take(&Sizes, sizeof(Sizes));
  BlockListing Found;
  Found.Missed.resize(std::min<size_t>(Sizes.AccessCount, Rest.size()));
  Take(Found.Missed.data(), Found.Missed.size() * sizeof(Access));
  Found.Blocks.resize(std::min<size_t>(Sizes.BlockCount, Rest.size()));
  Take(Found.Blocks.data(), Found.Blocks.size() * sizeof(Block));
  for (auto [Index, Each] : enumerate(Found.Blocks))
    if (Each.Count) {
      Found.Code.emplace_back(Index, Rest.take_front(Each.Size));
      Rest = Rest.substr(Each.Size);
    }
  Found.Trace.resize(Rest.size() / sizeof(uint32_t));
  Take(Found.Trace.data(), Found.Trace.size() * sizeof(uint32_t));
  std::ranges::reverse(Found.Trace);
  erase_if(Found.Trace,
           [&](uint32_t Index) { return Index >= Found.Blocks.size(); });
  return Found;
}

} // namespace jitbench
