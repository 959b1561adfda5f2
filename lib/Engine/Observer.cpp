#include "Observer.h"

using namespace llvm;

namespace jitbench {

using protocol::Observation;
using protocol::Substitution;

Observer::Observer(const Benchmark &S, Launcher &Launch, Observation What,
                   std::vector<protocol::Event> Wanted) {
  constexpr double CountingSlowdown = 20;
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
  // Cold caches change events and profiles, and no other count. The peak of the
  // heap is that of one call.
  Options.Conditions = {.Cold = S.Cold && (What == Observation::Events ||
                                           What >= Observation::Stacks),
                        .Singly = What == Observation::Allocations};
  Options.Events = std::move(Wanted);
  Options.Report = Report.path();
  if (Options.TimeoutNs && What == Observation::Blocks)
    *Options.TimeoutNs *= CountingSlowdown;
  Process.emplace(Parent, Options);
}

Observer::Counts Observer::count(Loop Kind, uint64_t Calls) {
  Counts Result = {};
  auto Timings = Process ? Process->run({{Batch{Kind, Calls}}}) : std::nullopt;
  Failed = !Timings;
  if (Timings) {
    copy(Process->mailbox().Counts[0], Result.begin());
    Last = Timings->front();
  }
  return Result;
}

} // namespace jitbench
