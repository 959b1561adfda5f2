#include "LoopServer.h"
#include <chrono>
#include <thread>

using benchmark::IterationCount;
using benchmark::State;

namespace jitbench {

constexpr IterationCount Endless = IterationCount(1) << 60;

static double nowNs() {
  return std::chrono::duration<double, std::nano>(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

double LoopServer::cpuNs() const {
  timespec Used;
  clock_gettime(Served.Family->Chosen.ProcessTime ? CLOCK_PROCESS_CPUTIME_ID
                                                  : CLOCK_THREAD_CPUTIME_ID,
                &Used);
  return Used.tv_sec * 1e9 + Used.tv_nsec;
}

/// The executor's sections serve one thread, and also count events.
void LoopServer::startTimer(State &S) const {
  S.Timing = true;
  if (ReadsCpuClock)
    S.StartCpuNs = cpuNs();
  if (S.ThreadIndex)
    S.StartNs = nowNs();
  else
    Host.BeginSection();
}

void LoopServer::stopTimer(State &S) const {
  if (!S.Timing)
    return;
  S.TimedNs += S.ThreadIndex ? nowNs() - S.StartNs : Host.EndSection();
  if (ReadsCpuClock)
    S.CpuNs += cpuNs() - S.StartCpuNs;
  S.Timing = false;
  ++S.Sections;
}

/// Through the calls that a user makes, so that their whole cost comes off.
Timing LoopServer::timeReference(const Batch &Work) {
  State S(*this, 0);
  S.ResumeTiming();
  for (uint64_t Left = Work.Iterations; --Left;) {
    benchmark::ClobberMemory();
    if (Work.Kind == Loop::Timer) {
      S.PauseTiming();
      S.ResumeTiming();
    }
  }
  S.PauseTiming();
  return {S.TimedNs, S.Sections};
}

bool LoopServer::awaitBatch() {
  for (Batch Work; !Wanted && !Finishing;) {
    if (!Host.NextBatch(&Work)) {
      Finishing = true;
    } else if (Work.Kind == Loop::Single) {
      Wanted = static_cast<IterationCount>(Work.Iterations);
      Done = 0;
      SetUpNs = 0;
      Taken = {.Sections = 0, .TimedCpuNs = 0};
      ReadsCpuClock = Served.Family->Chosen.ManualTime ||
                      Served.Family->Chosen.ProcessTime || LongPausedSections;
    } else {
      Timing Reference = timeReference(Work);
      Host.FinishBatch(&Reference, 0);
    }
  }
  return !Finishing;
}

/// With threads, the time is the mean of theirs.
void LoopServer::collect() {
  bool Manual = Served.Family->Chosen.ManualTime;
  bool WholeProcess = Served.Family->Chosen.ProcessTime;
  for (State &S : States) {
    Taken.Ns += (Manual ? S.ManualSeconds * 1e9 : S.TimedNs) / Served.Threads;
    Taken.Sections += Manual ? 0 : S.Sections / Served.Threads;
    // Each thread has read the clock of the whole process.
    Taken.TimedCpuNs +=
        S.CpuNs / Served.Threads / (WholeProcess ? Served.Threads : 1);
    S.CpuNs = S.ManualSeconds = S.TimedNs = S.Sections = 0;
  }
  Done += States[0].Granted - std::exchange(Collected, States[0].Granted);
  if (!Wanted || Done < Wanted)
    return;
  // KeepRunningBatch may have run more than was asked for.
  double Share =
      static_cast<double>(std::exchange(Wanted, 0)) / static_cast<double>(Done);
  Timing Scaled{.Ns = Taken.Ns * Share,
                .Sections = Taken.Sections * Share,
                .Overrun = 1 / Share};
  // Reading that clock is a system call, which would swamp a short section.
  constexpr double LongSectionNs = 20e3;
  LongPausedSections =
      Taken.Sections > 1 && Taken.Ns > LongSectionNs * Taken.Sections;
  if (ReadsCpuClock)
    Scaled.TimedCpuNs =
        Share * (Manual || WholeProcess ? Taken.TimedCpuNs
                                        : std::min(Taken.TimedCpuNs, Taken.Ns));
  Host.FinishBatch(&Scaled, SetUpNs);
}

IterationCount LoopServer::grant(IterationCount Step) {
  bool Fixed = Served.Family->Chosen.Iterations;
  if (States[0].Granted)
    LoopNs += nowNs() - GrantedNs;
  // Set-up that comes with every batch has to count against the time limit.
  else if (!Fixed)
    SetUpNs += LeadNs = nowNs() - InvokedNs;
  collect();

  IterationCount Room = States[0].max_iterations - States[0].Granted;
  // A loop that ends has made all its passes.
  if (Room <= 0 || (!awaitBatch() && !Fixed && !Host.Wanted.BoundLoops))
    return 0;
  if (Finishing && Host.Shared->Dropped)
    std::_Exit(0);
  IterationCount Count = Finishing ? Room : std::min(Room, Wanted - Done);
  GrantedNs = nowNs();
  return (Count + Step - 1) / Step * Step;
}

IterationCount LoopServer::refill(State &S, IterationCount Step) {
  stopTimer(S);
  S.Granted -= std::exchange(S.Left, 0);
  if (S.Skipped || S.Finished)
    return 0;
  if (Meeting)
    Meeting->arriveAndWait();
  if (!S.ThreadIndex && !Abandoned)
    NextGrant = grant(Step);
  if (Meeting)
    Meeting->arriveAndWait();
  S.Finished = Abandoned || !NextGrant;
  if (S.Finished)
    return 0;
  S.Granted += NextGrant;
  startTimer(S);
  return NextGrant;
}

void LoopServer::runThread(State &S) {
  Served.Family->Run(S);
  if (!S.Finished && !S.Skipped)
    S.SkipWithError("returned before its loop had ended");
  if (S.Finished)
    return;
  Abandoned = true;
  if (Meeting)
    Meeting->leave();
}

void LoopServer::invoke(IterationCount Budget) {
  InvokedNs = nowNs();
  Collected = 0;
  LoopNs = 0;
  States.clear();
  for (int I = 0; I < Served.Threads; ++I) {
    State &S = States.emplace_back(State(*this, Budget));
    S.Arguments = Served.Arguments;
    S.Name = Served.Family->Chosen.Name;
    S.Threads = Served.Threads;
    S.ThreadIndex = I;
  }
  if (Served.Threads > 1)
    Meeting.emplace(Served.Threads);

  if (Served.Family->Chosen.Setup)
    Served.Family->Chosen.Setup(States[0]);
  if (const auto &MakeRunner = Served.Family->Chosen.MakeRunner) {
    MakeRunner(Served.Threads)->RunThreads([this](int I) {
      runThread(States.at(I));
    });
  } else {
    std::vector<std::thread> Others;
    for (int I = 1; I < Served.Threads; ++I)
      Others.emplace_back([this, I] { runThread(States[I]); });
    runThread(States[0]);
    for (std::thread &Other : Others)
      Other.join();
  }
  if (Served.Family->Chosen.Teardown)
    Served.Family->Chosen.Teardown(States[0]);
}

void LoopServer::publish() const {
  hosted::Outcome &Ended = Host.Shared->Ended;
  auto Skipper = std::ranges::find_if(States, &State::skipped);
  const State &Speaker = Skipper == States.end() ? States[0] : *Skipper;
  Ended.State = Speaker.Failed    ? hosted::Outcome::Failed
                : Speaker.Skipped ? hosted::Outcome::Skipped
                                  : hosted::Outcome::Finished;
  copyText(Ended.Text, Speaker.Text);
  Ended.ComplexityN = static_cast<double>(Speaker.Size);
  if (benchmark::BigOFunc *Curve = Served.Family->Chosen.Curve)
    Ended.Curve = Curve(Speaker.Size);

  using benchmark::Counter;
  benchmark::UserCounters Sums;
  for (const State &S : States)
    for (const auto &[Name, Own] : S.counters)
      Sums.try_emplace(Name, 0, Own.flags).first->second.value += Own.value;
  if (Sums.size() > hosted::MaxCounters)
    refuse("a benchmark can have at most " +
           std::to_string(hosted::MaxCounters) + " counters");
  double Each = static_cast<double>(Speaker.Granted),
         All = Each * Served.Threads;
  for (auto &[Name, Sum] : Sums) {
    Sum /= Sum.flags & Counter::kIsRate ? Each : 1;
    Sum /= Sum.flags & Counter::kAvgThreads ? Served.Threads : 1;
    Sum *= Sum.flags & Counter::kIsIterationInvariant ? All : 1;
    Sum /= Sum.flags & Counter::kAvgIterations ? All : 1;
    hosted::Counter &Published = Ended.Counters[Ended.CounterCount++];
    Published = {"", Sum, (Sum.flags & Counter::kIsRate) != 0,
                 (Sum.flags & Counter::kInvert) != 0};
    copyText(Published.Name, Name);
  }
}

void LoopServer::serve() {
  // The last bounded loop has to run to its end, and each has its set-up.
  constexpr double LeastNs = 20e6, MostNs = 1e9, OverSetUp = 10;
  IterationCount Fixed = Served.Family->Chosen.Iterations;
  IterationCount Budget = Host.Wanted.BoundLoops ? 1 : Endless;
  while (!Abandoned && awaitBatch()) {
    invoke(Fixed ? Fixed : Budget);
    double AimNs = std::clamp(OverSetUp * LeadNs, LeastNs, MostNs);
    Budget = static_cast<IterationCount>(std::clamp<double>(
        AimNs * static_cast<double>(Collected) / (LoopNs + 1), 1, Endless));
  }
  if (!States.empty())
    publish();
}

} // namespace jitbench
