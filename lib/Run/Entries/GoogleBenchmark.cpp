// Benchmarks that a program registers through Google Benchmark's API.

#include "Hosted.h"
#include "jitbench/Report/Wording/Messages.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

static double finite(double Value) { return std::isfinite(Value) ? Value : 0; }

static bool mayReadLoopLength(const BuiltProgram &B) {
  constexpr StringRef Member = "max_iterations";
  for (auto [Job, U] : zip(B.Jobs, B.Units)) {
    if (StringRef(Job.Text).contains(Member))
      return true;
    for (const std::string &Header : U.Headers) {
      auto File = MemoryBuffer::getFile(Header);
      if (!File || ((*File)->getBuffer().contains(Member) &&
                    !(*File)->getBuffer().contains("JITBENCH_GBENCH")))
        return true;
    }
  }
  return false;
}

template <size_t Size>
static std::vector<std::string> textsIn(const char (&List)[Size]) {
  SmallVector<StringRef> Texts;
  StringRef(List, Size).split(Texts, '\0', -1, /*KeepEmpty=*/false);
  return {Texts.begin(), Texts.end()};
}

namespace {
struct GoogleEntry : HostedEntry {
  GoogleEntry(hosted::Order Order, const hosted::Description &D = {},
              const hosted::Remarks &Said = {})
      : HostedEntry(Order,
                    {"Google Benchmark", D.Threads, D.Repetitions, D.Iterations,
                     D.ManualTime, /*RunsOnce=*/D.Iterations != 0}),
        Described(D), Context(textsIn(Said.Context)),
        Unused(textsIn(Said.Unused)) {}

  void describe(const Benchmark &S, BenchmarkResult &Result) const override {
    Result.CodeBytes = S.functionBytes();
    Result.TimeUnit = textIn(Described.TimeUnit);
    Result.Threads = Own.Threads;
    if (*Described.Complexity)
      Result.Complexity = {textIn(Described.Complexity)};
  }
  void conclude(Process &Timed, BenchmarkResult &Result) const override;
  void checkCode(const Benchmark &S, BenchmarkResult &Result) const override;
  void complete(const Benchmark &S, Host &Where,
                BenchmarkResult &Result) const override;
  void describeProgram(RunResults &Results) const override {
    for (size_t I = 0; I + 1 < Context.size(); I += 2)
      Results.Contexts.front().Custom.push_back(
          {Context[I].substr(1), Context[I + 1].substr(1)});
    if (!Unused.empty())
      Results.note({msg::NeverCalled, join(Unused, " or ")});
  }

  hosted::Description Described;
  std::vector<std::string> Context, Unused;
};
} // namespace

/// Lets the function run past its loop, and takes its label and counters.
void GoogleEntry::conclude(Process &Timed, BenchmarkResult &Result) const {
  if (Result.Stop == StopReason::Interrupted)
    return;
  bool Exited = !Result.Error && Timed.finish();
  const hosted::Outcome &Ended = Timed.exchange().Ended;
  if (Ended.State == hosted::Outcome::Skipped)
    Result.Skipped = textIn(Ended.Text);
  if (Ended.State != hosted::Outcome::Finished || Result.Error) {
    Result.Error = Exited && Ended.State == hosted::Outcome::Running
                       ? "called exit after its loop"
                       : Timed.error();
    Result.Warnings.clear();
    return;
  }
  Result.Label = textIn(Ended.Text);
  if (Result.Complexity)
    Result.Complexity = {Result.Complexity->Curve, Ended.ComplexityN,
                         finite(Ended.Curve)};
  for (const hosted::Counter &C :
       ArrayRef(Ended.Counters).take_front(Ended.CounterCount)) {
    double Value = C.IsRate ? C.Value / (Result.TimeNs * 1e-9) : C.Value;
    if (Value = C.IsInverted ? 1 / Value : Value; std::isfinite(Value))
      Result.Counters[textIn(C.Name)] = Value;
  }
}

void GoogleEntry::checkCode(const Benchmark &S, BenchmarkResult &Result) const {
  constexpr char Refill[] = "_ZN9benchmark5State6refillEl";
  if (!Own.ManualTime && S.From->Code->loopOnlyCounts(timedCode(S), Refill))
    Result.Warnings = {warning(msg::EmptyLoop)};
  for (Warning &W : Result.Warnings)
    if (W.Kind == WarningKind::TooFast &&
        Result.Overhead.SubtractedNs < Result.Overhead.EmptyNs)
      W.Remedy = word(msg::MayBeEmptyLoop);
}

static std::vector<Figures> computeStatistics(Process &Program,
                                              ArrayRef<Figures> Each) {
  hosted::Series &Shared = Program.exchange().Aggregated;
  std::vector<Figures> Found;
  // The functions see times in seconds.
  auto Compute = [&](double Unit, auto Member) {
    Shared.Count = Each.size();
    transform(Each, Shared.Values,
              [&](Figures One) { return Member(One) / Unit; });
    if (!Program.run({{Batch{Loop::Single, 1}}}))
      return false;
    Found.resize(std::min(Shared.StatisticCount, hosted::MaxStatistics));
    for (auto [Own, Told] : zip(Found, Shared.Statistics)) {
      Own.Name = textIn(Told.Name);
      Own.IsShare = Told.IsShare;
      Member(Own) = finite(Told.Value * (Told.IsShare ? 1 : Unit));
    }
    return true;
  };
  bool Ok = Compute(1e9, std::mem_fn(&Figures::TimeNs)) &&
            Compute(1e9, std::mem_fn(&Figures::CpuNs));
  for (const std::string &Name : make_first_range(Each.front().Counters))
    Ok = Ok &&
         Compute(1, [&](Figures &F) -> double & { return F.Counters[Name]; });
  return Ok ? Found : std::vector<Figures>();
}

void GoogleEntry::complete(const Benchmark &S, Host &Where,
                           BenchmarkResult &Result) const {
  Result.AggregatesOnly |= Described.AggregatesOnly;
  if (Described.HasOwnUnit)
    Result.TimeUnit = textIn(Described.TimeUnit);
  if (!Described.HasStatistics || Result.Error || Result.Repetitions.empty() ||
      Result.Repetitions.size() > hosted::MaxRepetitions)
    return;
  Benchmark Aggregating = S;
  Aggregating.Entered = std::make_shared<GoogleEntry>(
      hosted::Order{Order.Index, Order.BoundLoops, true});
  Result.Statistics =
      computeStatistics(*Where.start(Aggregating, {}), Result.Repetitions);
}

static void takeDescription(Benchmark &S, Process &Lister,
                            hosted::Order Order) {
  const hosted::Description &D = Lister.exchange().Described;
  S.Entered = std::make_shared<GoogleEntry>(Order, D, Lister.exchange().Said);
  std::string Name = textIn(D.Name);
  S.Id.Function = Name.substr(0, D.FamilyLength);
  S.Id.Arguments = Name.substr(S.Id.Function.size());
  S.Found.Where = D.Line ? Location{textIn(D.File), D.Line}
                         : Location{S.source().Path.str()};
  placeLoop(S, Lister, D.Entry);
}

/// Runs the program as far as RunSpecifiedBenchmarks, and asks it.
Expected<std::vector<Benchmark>>
listRegistered(const BuiltProgram &B, const Selection &Asked, Host &Where) {
  if (Error E = prepareListing(B, Asked, Where))
    return E;
  bool BoundLoops = mayReadLoopLength(B);
  Benchmark Blank{.From = &B,
                  .Entered = std::make_shared<GoogleEntry>(hosted::Order())};
  std::unique_ptr<Process> Lister = Where.start(Blank, {});
  std::vector<Benchmark> Found;
  for (size_t Index = 0; Lister->run({{Batch{Loop::Single, 1}}}); ++Index)
    takeDescription(Found.emplace_back(Blank), *Lister, {Index, BoundLoops});
  if (Lister->exchange().Ended.State != hosted::Outcome::Finished)
    return createStringError(
        B.Jobs.front().Path +
        " did not get as far as benchmark::RunSpecifiedBenchmarks(): it " +
        Lister->error());
  return Found;
}

} // namespace jitbench
