#include "Observer.h"
#include <cstring>

using namespace llvm;

namespace jitbench {

using protocol::Observation;
using protocol::Substitution;

Observer::Observer(const Benchmark &S, Launcher &Launch, Observation What,
                   std::vector<protocol::Event> Wanted, double TimeoutShare) {
  // Sections follow one thread, and would miss the others' work.
  if ((S.Registered && S.Registered->Threads > 1 &&
       What < Observation::Stacks) ||
      errorToBool(Launch
                      .executorFor(*S.From, {},
                                   What == Observation::Allocations
                                       ? Substitution::Allocator
                                       : Substitution::None)
                      .moveInto(Parent)))
    return;
  WorkerOptions Options = Launch.optionsFor(S, *Parent);
  Options.Observe = What;
  Options.Quiet = What == Observation::Survey || What == Observation::Results;
  // Binding it to a CPU would leave traces in its heap.
  if (What == Observation::Survey)
    Options.Cpu = [] { return -1; };
  Options.Output = Options.Quiet ? "/dev/null" : "";
  // Caches and the predictor change events and profiles, and no other count.
  // The peak of the heap is that of one call.
  bool FeelsState = What == Observation::Events || What >= Observation::Stacks;
  CodeCopies =
      FeelsState && S.Calls.NeedsCopies ? leastCodeCopies(S.Calls.Learned) : 0;
  Options.Conditions = {.Cold = S.Cold && FeelsState,
                        .Singly = What == Observation::Allocations};
  Options.Events = std::move(Wanted);
  Options.Report = Report.path();
  if (Options.TimeoutNs)
    *Options.TimeoutNs *= TimeoutShare;
  Process.emplace(Parent, Options);
}

std::vector<Timing> Observer::run(ArrayRef<Batch> Batches) {
  auto Timings = Process ? Process->run(Batches) : std::nullopt;
  Failed = !Timings;
  return Timings.value_or(std::vector<Timing>());
}

Observer::Counts Observer::count(Loop Kind, uint64_t Calls) {
  Counts Result = {};
  for (const Timing &T : run(Batch{Kind, Calls, true, CodeCopies})) {
    copy(Process->mailbox().Counts[0], Result.begin());
    Last = T;
  }
  return Result;
}

Steps Observer::steps(size_t Index) const {
  Steps Taken = {};
  if (!Failed)
    std::memcpy(&Taken, Process->mailbox().Counts[Index], sizeof(Taken));
  return Taken;
}

BlockListing Observer::listBlocks() {
  std::string Whole = run(Batch{Loop::Report, 1}).empty() ? "" : Report.read();
  StringRef Rest = Whole;
  auto Take = [&](void *To, size_t Size) {
    copy(Rest.take_front(Size), static_cast<char *>(To));
    Rest = Rest.substr(Size);
  };
  BlockReport Sizes = {};
  Take(&Sizes, sizeof(Sizes));
  BlockListing Found;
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
