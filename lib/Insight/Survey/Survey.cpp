// The order of a survey's questions: when default arguments are evaluated,
// whether the input is used up, what only some calls pay, and what a predictor
// would learn.

#include "Surveyed.h"
#include "jitbench/Core/Units.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

/// In instructions. Beside such a call, what a new process lacks weighs little.
constexpr double LongCall = 5e6;
/// A default that builds this much is there to give data.
constexpr uint64_t LargeBytes = 64 << 10;

namespace {

class Surveyor {
public:
  Surveyor(const Benchmark &Original, SurveyLength Length, Host &Where)
      : S(Original), Length(Length), Where(Where) {
    Plan = {.Between = {.Concurrent = S.Threads > 0}};
  }
  Survey run();

private:
  bool start();
  bool needsReevaluating();
  bool defaultsBringWorkBack();
  void makeSecondCall();
  void giveUp();
  bool makeFirstCalls();
  void planRestoring(uint64_t Calls);
  void planSteadyCalls();
  void planCopiesAfter(const Path &Last, bool Repeats);

  /// With the plan so far, which each new process follows.
  Benchmark S;
  Survey &Plan = S.Calls;
  SurveyLength Length;
  Host &Where;
  /// A call that hangs should not be waited for twice.
  double TimeoutShare = 0.25;
  std::optional<Surveyed> Process;
  History Seen;
  /// Whether the defaults that are made once wrote to a variable.
  bool SharedWrote = false;
};

} // namespace

/// Makes the first call of a new process.
bool Surveyor::start() {
  Process.emplace(S, Where, TimeoutShare);
  SharedWrote = !S.ownLoop() && Process->ask(Loop::Report).DefaultWrote;
  Seen = {Process->follow(1)};
  Seen.Chunks = {Seen.First};
  Seen.Looks = {{1, Process->look()}};
  if (!Process->failed() || Where.Watcher.Interrupted() || TimeoutShare > 1)
    return Seen.end().Known;

  // Only a call at full speed shows whether the fault is its own.
  Observer Plain(S, Where, protocol::Observation::None);
  Plain.count(Loop::Single, 1);
  if (Plain.Failed) {
    Plan.Error = S.ownLoop() ? "" : Plain.Running->error();
    return false;
  }
  TimeoutShare = Observer::CountingSlowdown;
  return start();
}

/// Whether defaults that are made once write to a variable each time. Large
/// data stays as it is made, unless the call writes too.
bool Surveyor::needsReevaluating() {
  if (!S.Found.HasSharedDefaults ||
      !(Seen.end().InVariables ||
        (SharedWrote &&
         Process->Watch.Running->reported().SharedBytes < LargeBytes)))
    return false;
  bool Wrote = Process->ask(Loop::Evaluate).DefaultWrote;
  // The evaluation has left its own traces in the heap.
  if (!Wrote && (Process->look().any() || Process->failed()))
    start();
  return Wrote;
}

/// A default that writes only to the heap shows in what the next call does.
/// Otherwise the process is again where the second call has left it.
bool Surveyor::defaultsBringWorkBack() {
  if (!S.Found.HasSharedDefaults || Plan.Between.Reevaluates ||
      Process->failed() || !Seen.Looks.front().second.InHeap ||
      Process->Watch.Running->reported().SharedBytes >= LargeBytes ||
      Seen.end().any() || !firstCallDiffers(Seen))
    return false;
  Process->ask(Loop::Evaluate);
  Path Again = Process->follow(1);
  if (!Process->failed() &&
      2 * distance(Again, Seen.First) < distance(Seen.Last, Seen.First))
    return true;
  if (start())
    makeSecondCall();
  return false;
}

void Surveyor::makeSecondCall() {
  // It would be the same, and the first has taken long enough.
  if (!Seen.end().InVariables && !Seen.end().InHeap && !S.ownLoop() &&
      !S.isMain() && !S.Found.hasMadeUpInputs() &&
      Length == SurveyLength::Usual &&
      (Process->Slept || Seen.First.Taken.Instructions > LongCall)) {
    Seen.Chunks.push_back(Seen.Last = Seen.BeforeLast = Seen.First);
    Seen.Looks.push_back(
        {2, {.Known = true, .UnwrittenBytes = Seen.end().UnwrittenBytes}});
    return;
  }
  Seen.Last = Seen.BeforeLast = Process->follow(1);
  if (Changes Now = Process->look(); Now.Known) {
    Seen.Chunks.push_back(Seen.Last);
    Seen.Looks.emplace_back(2, Now);
  }
}

bool Surveyor::makeFirstCalls() {
  if (!start())
    return false;
  if (needsReevaluating()) {
    Plan.Between.Reevaluates = true;
    if (!start())
      return false;
  }
  if (S.isMain() && Seen.end().any())
    return true;
  makeSecondCall();
  if (defaultsBringWorkBack()) {
    Plan.Between.Reevaluates = true;
    if (!start())
      return false;
    makeSecondCall();
  }
  // So far each call has had its inputs made right before it.
  Plan.Between.OneAtATime = Seen.Last.Taken.DefaultWrote;
  if (!Process->failed())
    Process->Watch.Running->follow(Plan.Between);
  return !Seen.Looks.empty() && Seen.end().Known;
}

void Surveyor::planCopiesAfter(const Path &Last, bool Repeats) {
  // Each result is the next call's input, so none comes again.
  if (Where.Asked.Sampling.Experiment.Branches == Predictor::Fresh &&
      S.Found.Mode == CallMode::Throughput)
    planCopies(S, Last, Repeats, *Process, Plan);
}

/// The input lasts for so many \p Calls.
void Surveyor::planRestoring(uint64_t Calls) {
  constexpr double Tolerance = 0.1;
  bool HasThreads = Process->hasThreads();
  double Instructions =
      static_cast<double>(Seen.First.Taken.Instructions) * Calls;
  bool Waits = Process->Slept;
  Procedure Plain = Plan.Between;
  Plain.KeepsSetUp = false;
  Plan.Complete = true;
  Plan.Counted = {Calls, Calls};
  Plan.Period = Calls;
  if (!HasThreads && !S.Threads) {
    Plan.Between.RestoreEvery = Calls;
    Plan.Between.CallsSystem = Process->CallsSystem;
    Plan.Between.Repeats =
        !(S.From->ReadsOutside &&
          (Process->CallsSystem || Seen.First.Taken.ReadsClock)) &&
        !S.Found.hasMadeUpInputs() &&
        (Calls == 1 ||
         Seen.First.Taken.AllInstructions < Seen.First.Taken.Instructions + 50);
    // Putting it back has to bring the work back, every time.
    Process.emplace(S, Where, std::max(TimeoutShare, 1.0));
    Path First = Process->follow(Calls), Again = Process->follow(Calls);
    if (Plan.Between.KeepsSetUp)
      First = std::exchange(Again, Process->follow(Calls));
    if (!Process->failed() &&
        (S.Found.hasMadeUpInputs() ||
         distance(First, Again) <= Tolerance * First.Taken.OwnInstructions)) {
      bool Repeats = !distance(First, Again);
      Plan.Between.Repeats &= Repeats;
      Plan.Level = Calls == 1 && Repeats;
      if (Repeats)
        planCopiesAfter(Again, Repeats);
      return;
    }
  }
  Plan.Between = Plain;
  Plan.Period = 1;
  Plan.Counted = {0, Calls};
  if (!S.Threads && (Instructions > LongCall || Waits || S.isMain())) {
    Plan.Renewed = Plan.Counted;
    return;
  }
  Plan.Shows = Shortfall::UsedUp;
  Plan.Warnings.push_back(warning(msg::CallsUseUp));
}

void Surveyor::planSteadyCalls() {
  constexpr double FarMore = 10, LeastSetUp = 1000;
  planRareCosts(S, Seen, Plan);
  if (S.ownLoop())
    Plan.InBatchOfOne = std::min(Seen.Last.Taken.Instructions,
                                 Seen.BeforeLast.Taken.Instructions);
  const Steps &First = Seen.First.Taken, &Last = Seen.Last.Taken;
  const Writes &Kept = Seen.end().Resting;
  Plan.SetsUp =
      !S.ownLoop() && Plan.Period == 1 && Kept.Filled + Kept.Overwritten &&
      Seen.Looks.front().second.InVariables && firstCallDiffers(Seen) &&
      (First.Instructions > FarMore * Last.Instructions + LeastSetUp ||
       (Process->Slept && !Last.SystemCalls));
  if (S.Found.hasMadeUpInputs() && Seen.Settled) {
    Plan.Level = false;
    Plan.Counted.Count =
        std::clamp<uint64_t>(LongCall / (Last.Instructions + 1), 1, 1024);
  }
  Plan.Complete = Seen.Settled || Length == SurveyLength::Long;
  if (!Plan.Complete)
    Plan.OpenAfter = Process->Calls;
  // Faster calls would have been followed further.
  if (Seen.CutShort && Plan.Period == 1 &&
      (S.ownLoop() || Seen.end().InVariables || Seen.end().InHeap))
    Plan.Counted = {};
  Plan.Between.CallsSystem = Process->CallsSystem;
}

void Surveyor::giveUp() {
  if (S.ownLoop() || !Plan.Error.empty() || Where.Watcher.Interrupted())
    return;
  Plan.Shows = Shortfall::Unchecked;
  Plan.Warnings.push_back(warning(msg::NotFollowed));
}

Survey Surveyor::run() {
  // More than the nearest caches hold.
  constexpr uint64_t MuchUnwritten = 256 << 10;
  if (S.isMain() && Length == SurveyLength::Usual)
    Plan.Error = findFailureOfMain(S, Where);
  if (!Plan.Error.empty() || !makeFirstCalls()) {
    giveUp();
    return Plan;
  }
  Plan.Instructions = Seen.Last.Taken.AllInstructions;
  if (uint64_t Bytes = Seen.end().UnwrittenBytes; Bytes >= MuchUnwritten)
    Plan.Warnings.push_back(warning({msg::ReadsUnwritten, formatSize(Bytes)}));

  // A program starts from the same state every time.
  if (S.isMain() &&
      (Seen.Looks.front().second.any() || !Where.Asked.Running.Input.empty())) {
    planRestoring(1);
    return Plan;
  }
  if (!Process->failed())
    explore(S, Length, *Process, Seen);
  // KeepRunningBatch decides the number of calls by itself.
  constexpr uint64_t SomeCalls = 10'000;
  if (Process->Overran)
    Plan.Counted = {1, SomeCalls};
  if (Process->LostTrack && !Seen.Settled)
    giveUp();
  if (Process->LostTrack || Process->Overran)
    return Plan;

  uint64_t Calls = Process->Calls;
  uint64_t Lasts =
      findUsedUp(S, Seen, *Process, Where, Plan.Between.KeepsSetUp);
  if (Lasts && !S.ownLoop()) {
    planRestoring(Lasts);
    return Plan;
  }
  if (Lasts)
    Plan.Warnings.push_back(warning(msg::LoopUsesUp));
  if (Process->failed()) {
    giveUp();
    return Plan;
  }
  planSteadyCalls();
  bool Repeats = takeOnePath(Seen.Last, Seen.BeforeLast) &&
                 (Seen.Settled || Seen.Chunks.size() > 2);
  // Looking for a used-up input has left the process in another state.
  if (Process->Calls != Calls) {
    Process.emplace(S, Where, std::max(TimeoutShare, 1.0));
    Process->call(Plan.Counted.Skipped + 1);
    Seen.Last = Process->follow(1);
  }
  if (!Plan.Renewed.Count)
    planCopiesAfter(Seen.Last, Repeats);
  return Plan;
}

Survey surveyCalls(const Benchmark &S, SurveyLength Length, Host &Where) {
  if (!S.InProgram.empty())
    return surveyProgram(S, Where);
  if (const OwnLoop *Own = S.ownLoop(); Own && Own->RunsOnce)
    return {.Made = true,
            .Renewed = {0, Own->Iterations},
            .Counted = {0, Own->Iterations},
            .Complete = true};
  // Such a loop has chosen the calls in a sample, or reports its own times.
  bool OwnSamples = S.ownLoop() && Length == SurveyLength::Usual &&
                    (S.ownLoop()->Iterations || S.ownLoop()->ManualTime);
  Survey Found = S.Found.Unsuitable.empty() && !OwnSamples
                     ? Surveyor(S, Length, Where).run()
                     : Survey();
  Found.Made = true;
  return Found;
}

} // namespace jitbench
