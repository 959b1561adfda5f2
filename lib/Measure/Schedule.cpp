#include "jitbench/Measure/Schedule.h"
#include <list>

namespace jitbench {

namespace {
struct Active {
  Active(size_t Index, const Task &T)
      : Index(Index), Source(T.Start()), Work(*Source, T.Experiment, T.Enough) {
  }

  size_t Index;
  std::unique_ptr<Runner> Source;
  Sampler Work;
};
} // namespace

static bool hasRoom(const std::list<Active> &Alive) {
  if (Alive.size() >= MaxAlive)
    return false;
  uint64_t Bytes = 0;
  for (const Active &A : Alive)
    Bytes += A.Source->residentBytes();
  return Bytes < MaxResidentBytes;
}

std::vector<std::optional<Plan>> measureInTurns(std::span<const Task> Tasks,
                                                const Monitor &Watcher) {
  std::vector<std::optional<Plan>> Plans(Tasks.size());
  auto Finish = [&](const Active &A) {
    A.Work.report(*Tasks[A.Index].Result);
    A.Source->conclude(*Tasks[A.Index].Result);
    Plans[A.Index] = A.Work.plan();
  };

  // The queue's front has the turn. A newcomer goes first, so that its memory
  // is known before the next one is let in.
  std::list<Active> Alive;
  for (size_t Next = 0; Next < Tasks.size() || !Alive.empty();) {
    if (Next < Tasks.size() && hasRoom(Alive)) {
      Alive.emplace_front(Next, Tasks[Next]);
      ++Next;
    }
    Active &Current = Alive.front();
    Current.Work.takeTurn();
    if (Watcher.Interrupted())
      break;
    if (Current.Work.done()) {
      Finish(Current);
      Alive.pop_front();
    } else {
      Alive.splice(Alive.end(), Alive, Alive.begin());
    }

    double Done = Next - Alive.size();
    for (const Active &A : Alive)
      Done += A.Work.progress();
    Watcher.Progress(Done / Tasks.size());
  }

  for (const Active &A : Alive)
    if (!A.Work.failed() && A.Work.hasSamples())
      Finish(A);
  return Plans;
}

} // namespace jitbench
