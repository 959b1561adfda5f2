#include "jitbench/Measure/Sampler.h"
#include "Readings.h"
#include "StoppingRule.h"
#include "WarmUp.h"
#include "Warnings.h"
#include "jitbench/Stats/Series.h"
#include <cmath>
#include <utility>

namespace jitbench {

/// For the shares of a time limit, where there is none.
constexpr double DefaultLimitNs = 1e9;
constexpr double WarmUpShare = 0.15, WatchShare = 0.1;
/// A set of processes then has enough samples to show two modes.
constexpr size_t LeastToAgree = 4;

namespace {
/// Each step gives false once the benchmark has failed or is interrupted.
class Sampler {
public:
  Sampler(const Task &Work, ContentionMonitor &Core, const Monitor &Watcher)
      : Work(Work), S(Work.Experiment), Core(Core), Watcher(Watcher),
        Filter(Core, Work.Compared), Rule(S, Work.Enough, Log) {}
  std::optional<Sampled> run();

private:
  bool isAuto() const { return S.Preset == Experiment::Auto; }
  bool replicates() const { return S.replicates() && !Work.OnlyLayout; }
  double limitNs() const { return S.TimeLimitNs.value_or(DefaultLimitNs); }
  double usedNs() const { return EarlierNs + Timer->spentNs() - LeftOutNs; }
  double readingNs() const;

  bool startProcess(const Plan *Known);
  bool unlearn();
  std::optional<Reading> read(Objective Purpose);
  bool warmUpFor(double MinNs, double MaxNs);
  bool warmUpAgain();
  bool waitForQuiet();
  bool takeSample();
  bool takeSamples(size_t Count);
  size_t samplesPerProcess() const;
  bool sampleThisProcess();
  bool growBatchOverSpikes();
  bool findSteadyState();
  bool sampleInOneProcess();
  bool sampleInManyProcesses();
  bool takeAllSamples();
  Sampled conclude(bool Failed);

  const Task &Work;
  Settings S;
  ContentionMonitor &Core;
  const Monitor &Watcher;
  ReadingFilter Filter;
  SampleLog Log;
  StoppingRule Rule;

  std::unique_ptr<Runner> Source;
  std::optional<BatchTimer> Timer;
  unsigned Process = 0;
  /// What it took to start this process and to end the one before.
  double StartUpNs = 0;
  /// Spent on earlier processes, and on readings that were left out.
  double EarlierNs = 0, LeftOutNs = 0;
  double LastReadingNs = 0;
  bool Cold = false, Preliminary = false;
  double FirstCallNs = HUGE_VAL, TrainedCycles = 0;
  uint64_t FirstProcessCalls = 0;
  SamplingFindings Found;
  std::optional<StopReason> Stop;
};
} // namespace

double Sampler::readingNs() const {
  const Plan &P = Timer->plan();
  return std::max(P.Calls * P.CallWallNs, S.BatchNs);
}

bool Sampler::startProcess(const Plan *Known) {
  if (Known && (Process == 1 || Process % Offsets == 0)) {
    std::vector<ProcessLayout> Next;
    for (size_t N = Process; Next.empty() || N % Offsets; ++N)
      Next.push_back(layoutFor(N, S.Seed, Work.Benchmark.Links));
    Work.Benchmark.Prepare(Next);
  }
  double BeforeNs = Watcher.NowNs();
  if (Timer) {
    EarlierNs += Timer->spentNs();
    Found.MetDenormals |= Timer->metDenormals();
    FirstProcessCalls = std::max(FirstProcessCalls, Timer->callsMade());
  }
  // The new process runs none of the program until the old one is gone.
  if (Source)
    Source->beginExit();
  Source = Work.Benchmark.Start(layoutFor(Work.OnlyLayout.value_or(Process),
                                          S.Seed, Work.Benchmark.Links));
  Timer.emplace(*Source);
  if (!(Known ? Timer->adopt(*Known)
              : Timer->calibrate(S, Work.Period, Work.CallsPerCopy)))
    return false;
  FirstCallNs = std::min(FirstCallNs, Timer->firstCallNs());
  StartUpNs = std::max(Watcher.NowNs() - BeforeNs - Timer->spentNs(), 0.0);
  // A limit is on what jitbench chooses to do, and one start it must make.
  EarlierNs += Known ? StartUpNs : 0;
  return true;
}

bool Sampler::unlearn() {
  std::optional<double> Trained =
      Work.Learned ? chooseCodeCopies(*Timer, Work.Learned) : 0;
  TrainedCycles = Trained.value_or(0);
  return Trained.has_value();
}

std::optional<Reading> Sampler::read(Objective Purpose) {
  double BeforeNs = Timer->spentNs();
  std::optional<Reading> R = Watcher.Interrupted()
                                 ? std::nullopt
                                 : Timer->read(std::exchange(Cold, false));
  if (!R)
    return R;
  LastReadingNs = Timer->spentNs() - BeforeNs;
  bool Clean = !isAuto() || Filter.accept(*R);
  if (Purpose == Objective::Sample && !Clean && !Found.Contended)
    Purpose = Objective::Contended;
  Log.add({*R, Purpose, Clean, Process, Timer->spentNs(), timestampNow()});
  Watcher.Progress(std::min(usedNs() / limitNs(), 1.0));
  return R;
}

bool Sampler::warmUpFor(double MinNs, double MaxNs) {
  auto Read = [this] { return read(Objective::Warmup); };
  if (!S.Warmups)
    return warmUp(*Timer, Read, MinNs, MaxNs, /*Resize=*/true);
  for (unsigned I = 0; I < *S.Warmups; ++I)
    if (!Read())
      return false;
  return true;
}

/// Once the steady state is known.
bool Sampler::warmUpAgain() {
  constexpr double MaxNs = 10e6, Agreement = 0.02;
  auto Read = [this] { return read(Objective::Warmup); };
  size_t Before = Log.entries().size();
  if (!regainSteadyState(*Timer, Read))
    return false;
  bool WarmAtOnce = Log.entries().size() == Before + 1 &&
                    Log.entries().back().Taken.cycles() <=
                        (1 + Agreement) * Timer->plan().SteadyCycles;
  // A long call warms itself up.
  return WarmAtOnce || readingNs() > MaxNs ||
         warmUp(*Timer, Read, 0, Timer->spentNs() + MaxNs, /*Resize=*/false);
}

bool Sampler::waitForQuiet() {
  double BeforeNs = Core.spentNs();
  Cold = true;
  if (!Filter.wait(*Timer))
    return false;
  // Caches and predictors do not keep their contents through a longer wait.
  if (Core.spentNs() - BeforeNs < ContentionMonitor::PatienceNs)
    return true;
  BeforeNs = Timer->spentNs();
  bool Ok = S.Warmups || warmUpAgain();
  LeftOutNs += Timer->spentNs() - BeforeNs;
  Core.charge(Timer->spentNs() - BeforeNs);
  return Ok;
}

/// Takes none, and sets Stop, where waiting has to end and there are enough.
bool Sampler::takeSample() {
  while (read(Objective::Sample)) {
    if (Log.entries().back().Purpose == Objective::Sample)
      return true;
    LeftOutNs += LastReadingNs;
    Core.charge(LastReadingNs);
    if (Core.exhausted() && S.Margin &&
        Log.samples().size() >= std::max<size_t>(S.MinSamples, Offsets) &&
        (!Found.Replicated || Log.processes() >= Offsets)) {
      Stop = Rule.reasonToEnd(usedNs());
      Found.WaitedInVain = true;
      return true;
    }
    Found.Contended = Core.exhausted();
    if (Found.Contended || Log.entries().back().Taken.LostTime)
      continue;
    if (!waitForQuiet())
      return false;
  }
  return false;
}

bool Sampler::takeSamples(size_t Count) {
  for (; Count && !Stop && Log.samples().size() < S.MaxSamples; --Count)
    if (!takeSample())
      return false;
  return true;
}

/// Enough to outvote an interrupt, and more where a process is dear.
size_t Sampler::samplesPerProcess() const {
  constexpr double Usual = 7, UsualNs = 10e6, Most = 1000;
  double WantedNs = std::max({std::min(Usual * readingNs(), UsualNs),
                              (StartUpNs + Timer->plan().WarmUpNs / 2) / 8,
                              S.MinTimeNs / Offsets});
  return std::clamp(std::round(WantedNs / readingNs()), 1.0, Most);
}

/// Further samples cannot move a median that most of them already agree on. The
/// level is that of all processes, so one that differs keeps its full weight.
bool Sampler::sampleThisProcess() {
  size_t Wanted = samplesPerProcess(), First = Log.samples().size();
  if (Found.MayChange || S.MinTimeNs || !replicates() ||
      S.Reported != Statistic::Median)
    return takeSamples(Wanted);
  size_t Majority = std::min(Wanted, std::max(Wanted / 2 + 1, LeastToAgree));
  if (!takeSamples(Majority))
    return false;
  for (size_t Left = Wanted - Majority;
       Left && Rule.countAgreeing(First) < Majority; --Left)
    if (!takeSamples(1))
      return false;
  return true;
}

/// A cost that recurs less often than once a batch would slip past the median,
/// so sampling starts again with batches long enough to hold it.
bool Sampler::growBatchOverSpikes() {
  constexpr double Growth = 4, MaxBatchNs = 3e6;
  if (!S.AdaptBatch || S.FixedCalls || S.BatchNs > MaxBatchNs)
    return false;
  std::vector<double> Undisturbed;
  for (const Reading &R : Log.samples())
    if (!R.Preempted)
      Undisturbed.push_back(R.RawNs / R.CycleNs);
  double CallNs = mean(column(Log.samples(), &Reading::RawNs));
  double RestartNs = Log.samples().size() * readingNs() * Growth;
  if (CallNs > S.BatchNs ||
      (S.TimeLimitNs && usedNs() + RestartNs > limitNs()) ||
      !hasRecurringSpikes(Undisturbed))
    return false;
  S.BatchNs *= Growth;
  Timer->resize(S.BatchNs, CallNs,
                mean(column(Log.samples(), &Reading::CallWallNs)));
  Log.discardSamples(S.Warmups.has_value());
  return true;
}

/// Warms the first process up, and takes its first samples. A benchmark that
/// could change is watched for longer, and again if it changed late.
bool Sampler::findSteadyState() {
  std::optional<uint64_t> State = Source->stateHash();
  double FillNs = cacheFillNs(Source->dataBytes());
  if (!Core.wait(*Timer, /*MaxNs=*/300e3) ||
      !warmUpFor(FillNs, WarmUpShare * limitNs()))
    return false;
  Found.MayChange = !State || State != Source->stateHash();
  bool Watches = Found.Watched = Found.MayChange && !S.Warmups;

  size_t Comparable = 0;
  for (double WatchNs = WatchShare * limitNs();;
       WatchNs = 2 * Timer->spentNs()) {
    if (Watches && !warmUpFor(WatchNs, WatchNs))
      return false;
    if (!S.Margin)
      return true;
    Timer->setSteadyState(
        Log.entries().empty() ? 0 : Log.entries().back().Taken.cycles(),
        FillNs);
    for (bool Grown = true; Grown;) {
      bool MaySpike = Found.MayChange && readingNs() < 2 * S.BatchNs &&
                      S.TrustedSamples * readingNs() < WarmUpShare * limitNs();
      if (!(MaySpike ? takeSamples(S.TrustedSamples) : sampleThisProcess()))
        return false;
      if ((Grown = !Stop && growBatchOverSpikes()))
        Comparable = Log.entries().size();
    }
    Settling When = findSettling(std::span(Log.entries()).subspan(Comparable),
                                 Log.samples());
    Timer->setSteadyState(median(column(Log.samples(), cyclesOf)),
                          2 * When.AtNs + FillNs);
    if (!Watches || Stop || When.OtherLevelNs < Timer->spentNs() / 2)
      return true;
    if (2 * usedNs() > limitNs() / 2) {
      Found.Unsettled = true;
      return true;
    }
    Log.discardSamples(false);
  }
}

bool Sampler::sampleInOneProcess() {
  while (!Stop && !(Stop = Rule.afterSample(usedNs(), LastReadingNs)))
    if (!takeSample())
      return false;
  return true;
}

bool Sampler::sampleInManyProcesses() {
  size_t MinProcesses = Found.MayChange ? 2 * Offsets : Offsets;
  Plan Known = Timer->plan();
  for (double ProcessNs = 0; !Stop;) {
    if ((Stop = Rule.afterProcess(usedNs(), ProcessNs, MinProcesses,
                                  Found.Contended)))
      break;
    double BeforeNs = usedNs();
    ++Process;
    if (!startProcess(&Known) ||
        !(S.Warmups ? warmUpFor(0, 0) : warmUpAgain()) || !sampleThisProcess())
      return false;
    ProcessNs = usedNs() - BeforeNs;
  }
  return true;
}

Sampled Sampler::conclude(bool Failed) {
  Sampled Done{Work.Blank, Timer->plan(), Preliminary,
               0,          FirstCallNs,   TrainedCycles};
  if (Failed || wasSurprising(Log))
    Done.SurprisedWithin = std::max(FirstProcessCalls, Timer->callsMade());
  Found.MetDenormals |= Timer->metDenormals();
  BenchmarkResult &Result = Done.Result;
  Result.Activity = Log.activity();
  if (Failed) {
    Result.Error = Source->error();
  } else {
    for (const SampleLog::Entry &E : Log.entries())
      if (isAuto() && E.Purpose == Objective::Sample && !Found.Contended &&
          !Filter.insensitive() &&
          E.Taken.cycles() >= ReadingFilter::NothingCycles)
        Done.QuietProbe = std::max(Done.QuietProbe, E.Taken.probe());
    Rule.summarize(Result, Filter.insensitive() ? Filter.Tolerance : 0);
    Result.Overhead.TimerNs = Done.Used.TimerNs;
    Result.Iterations = Done.Used.Calls;
    Result.Stop = Stop.value_or(StopReason::Interrupted);
    Found.MovesCode = Work.Benchmark.Links > 1;
    Found.ProcessNs = StartUpNs + Done.Used.WarmUpNs / 2 + readingNs();
    Found.Preliminary = Preliminary;
    addWarnings(Result, S, Done.Used, Log, Found);
  }
  Source->conclude(Result);
  return Done;
}

bool Sampler::takeAllSamples() {
  // The timeit preset's limit is on its samples alone.
  if (S.Preset == Experiment::Timeit)
    EarlierNs = -Timer->spentNs();
  Rule.beginSampling(usedNs());
  Found.Replicated = replicates() && !Stop;
  // New processes would only start a drift again, but it may prove to be none.
  if (Found.Replicated && findDrift(Log, Found)) {
    if (!sampleInOneProcess())
      return false;
    if (findDrift(Log, Found) || Stop != StopReason::Margin)
      return true;
    Stop.reset();
  }
  if ((Preliminary = Work.Compared && Found.Replicated)) {
    Found.Replicated = Found.Contended = false;
    Stop = StopReason::Margin;
    return true;
  }
  double ProcessNs = StartUpNs + samplesPerProcess() * readingNs();
  return Found.Replicated && usedNs() + 2 * ProcessNs < limitNs()
             ? sampleInManyProcesses()
             : sampleInOneProcess();
}

std::optional<Sampled> Sampler::run() {
  bool Ok = startProcess(nullptr) && unlearn() &&
            (isAuto() ? findSteadyState() : warmUpFor(0, 0)) &&
            takeAllSamples();
  if (!Ok && Watcher.Interrupted() && Log.samples().empty())
    return std::nullopt;
  return conclude(!Ok && !Watcher.Interrupted());
}

std::optional<Sampled> sample(const Task &Work, ContentionMonitor &Core,
                              const Monitor &Watcher) {
  return Watcher.Interrupted() ? std::nullopt
                               : Sampler(Work, Core, Watcher).run();
}

} // namespace jitbench
