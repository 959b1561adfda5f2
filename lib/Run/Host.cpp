// What is the same on every host.

#include "jitbench/Run/Host.h"
#include "jitbench/Measure/SingleCalls.h"
#include "jitbench/Run/InProgram.h"
#include <csignal>

namespace jitbench {

Settings Host::settingsFor(const Benchmark &S) const {
  Settings Chosen = Asked.Sampling.Experiment;
  const OwnLoop *Own = S.ownLoop();
  if (Own && Own->Iterations)
    Chosen.FixedCalls = Own->Iterations;
  if (!S.InProgram.empty()) {
    Chosen.FixedCalls = 1;
    Chosen.Warmups = Chosen.Warmups.value_or(0);
  }
  if (S.Calls.Renewed.Count && !Chosen.FixedCalls) {
    Chosen.FixedCalls = S.Calls.Renewed.Count;
    Chosen.Warmups = Chosen.Warmups.value_or(0);
  }
  // Threads have to overlap for far longer than it takes to wake them.
  constexpr double ThreadedBatchNs = 5e6;
  if (Own && Own->Threads > 1)
    Chosen.BatchNs = std::max(Chosen.BatchNs, ThreadedBatchNs);
  // Ours start at once, but those that share a CPU take turns of milliseconds.
  constexpr double TeamBatchNs = 1e6, SharedBatchNs = 20e6;
  if (S.Threads)
    Chosen.BatchNs =
        std::max(Chosen.BatchNs,
                 S.Threads > usable().Cpus ? SharedBatchNs : TeamBatchNs);
  return Chosen;
}

std::optional<double> Host::timeoutNs() const {
  constexpr double DefaultNs = 20e9;
  return Asked.Running.Untimed ? Asked.Running.TimeoutNs
                               : Asked.Running.TimeoutNs.value_or(DefaultNs);
}

Startable Host::startable(const Benchmark &S) {
  Startable Plain{
      [this, &S](const ProcessLayout &Where) {
        std::string Failure =
            S.Found.Unsuitable.empty() ? S.Calls.Error : S.Found.Unsuitable;
        return Failure.empty()
                   ? start(S, {.Where = Where,
                               .Conditions = {S.Cold, S.Singly, S.Threads}})
                   : std::make_unique<Process>(Failure);
      },
      [this, &S](std::span<const ProcessLayout> Layouts) {
        prepare(S, Layouts);
      },
      linksFor(S)};
  if (!S.InProgram.empty())
    return timedInProgram(S, *this, Plain);
  // Single calls show a growing cost as they go.
  CallRange Renewed = S.Calls.Renewed;
  return Renewed.Count && !(S.Singly && Renewed.Skipped)
             ? renewing(Plain, Renewed.Skipped)
             : Plain;
}

std::optional<Sampled> Host::sample(const Benchmark &S, Task Work,
                                    ContentionMonitor &Core,
                                    const Monitor &Claim) {
  Work.Benchmark = startable(S);
  return jitbench::sample(Work, Core, Claim);
}

std::unique_ptr<PairedRun>
Host::compareInTurns(llvm::ArrayRef<const Benchmark *> Of,
                     std::vector<Side> Group, const Settings &S,
                     size_t Comparisons, ContentionMonitor &Core,
                     const Monitor &Claim) {
  for (auto [Own, From] : llvm::zip_equal(Group, Of))
    Own.Benchmark = startable(*From);
  return jitbench::compareInTurns(std::move(Group), S, Comparisons, Core,
                                  Claim);
}

void Host::timeSingleCalls(const Benchmark &S, const Plan &Known,
                           ContentionMonitor &Core, const Monitor &Claim,
                           BenchmarkResult &Result) {
  jitbench::timeSingleCalls(startable(S), Known, Asked.Sampling.Experiment,
                            !S.From->ReadsOutside && S.Threads < 2, Core, Claim,
                            Result);
}

Trial Host::tryInputs(Benchmark S, values::Mode Guard, uint64_t Calls,
                      bool Patient) {
  // A call that takes longer has had too large a number, if there is a smaller.
  constexpr double SlowCallNs = 200e6, LastCallNs = 3e9;
  double LimitNs =
      Patient ? Asked.Running.TimeoutNs.value_or(LastCallNs) : SlowCallNs;
  bool HasContainers = anyMadeUp(S.Found.Parameters, [](const Shape &P) {
    return P.is(values::Kind::Container);
  });
  S.InputPeriod = MaxInputPeriod;
  std::unique_ptr<Process> Tried = start(
      S,
      {.Substituted = HasContainers ? protocol::Substitution::GuardedHeap
                                    : protocol::Substitution::None,
       .Values = {.Purpose = Guard,
                  .LimitUs = static_cast<uint64_t>(LimitNs / 1e3)},
       .TimeoutNs = std::max(timeoutNs().value_or(0), LastCallNs) + LimitNs});

  // The limit is for a batch, so the first ones are short.
  constexpr uint64_t Growth = 3;
  uint64_t Made = 0;
  while (Made < Calls) {
    uint64_t More =
        std::clamp<uint64_t>(Made < 8 ? 1 : Growth * Made, 1, Calls - Made);
    if (!Tried->run({{Batch{Loop::Single, More}}}))
      break;
    Made += More;
  }
  Reported Last = Tried->reported();
  return {.Error = Tried->error(),
          .Seen = Last.Tried,
          .MayNeedAlignment = Last.Misaligned,
          .Calls = Made,
          .TooLarge =
              Last.StackOverflow ||
              llvm::is_contained({SIGALRM, SIGXCPU, SIGKILL}, Last.Signal),
          .Hopeless = Last.LacksFeature};
}

} // namespace jitbench
