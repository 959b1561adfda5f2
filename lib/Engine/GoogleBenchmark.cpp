#include "jitbench/Engine/GoogleBenchmark.h"
#include "jitbench/Support/Errors.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

/// The program could have written anything there.
template <size_t Size> static std::string textIn(const char (&Field)[Size]) {
  return {Field, strnlen(Field, Size)};
}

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

static void describe(Benchmark &S, const hosted::Exchange &Told,
                     hosted::Order Order, const Executor &Parent) {
  const hosted::Description &D = Told.Described;
  std::string Name = textIn(D.Name);
  S.Id.Function = Name.substr(0, D.FamilyLength);
  S.Id.Arguments = Name.substr(S.Id.Function.size());
  S.Found.Where = D.Line ? Location{textIn(D.File), D.Line}
                         : Location{S.source().Path.str()};
  if (const Executor::Function *Entry = Parent.functionAt(D.Entry);
      Entry && (S.From->LinkTime || Entry->Object < S.From->Units.size())) {
    S.Object = Entry->Object;
    S.Source = S.From->LinkTime ? 0 : Entry->Object;
    S.Found.Symbol = Entry->Name;
  }
  S.Registered = {Order,
                  textIn(D.TimeUnit),
                  D.Threads,
                  D.Repetitions,
                  D.Iterations,
                  D.HasOwnUnit,
                  D.ManualTime,
                  D.AggregatesOnly,
                  D.HasStatistics,
                  textIn(D.Complexity),
                  {},
                  textsIn(Told.Said.Unused)};
  std::vector<std::string> Context = textsIn(Told.Said.Context);
  for (size_t I = 0; I + 1 < Context.size(); I += 2)
    S.Registered->Context.push_back(
        {Context[I].substr(1), Context[I + 1].substr(1)});
}

Expected<std::vector<Benchmark>> listRegistered(const BuiltProgram &B,
                                                Launcher &Launch) {
  auto Parent = Launch.executorFor(B);
  if (!Parent)
    return failAs<NotBuilt>(toString(Parent.takeError()));
  bool BoundLoops = mayReadLoopLength(B);
  Benchmark Blank{.From = &B, .Registered = Registration()};
  Worker Lister(*Parent, Launch.optionsFor(Blank, **Parent));
  std::vector<Benchmark> Found;
  for (size_t Index = 0; Lister.run({{Batch{Loop::Single, 1}}}); ++Index)
    describe(Found.emplace_back(Blank), Lister.mailbox().Hosted,
             {Index, BoundLoops}, **Parent);
  if (Lister.mailbox().Hosted.Ended.State != hosted::Outcome::Finished)
    return createStringError(
        B.Jobs.front().Path +
        " did not get as far as benchmark::RunSpecifiedBenchmarks(): it " +
        Lister.error());
  return Found;
}

static std::vector<Figures>
computeStatistics(Benchmark S, ArrayRef<Figures> Each, Launcher &Launch) {
  auto Parent = expectedToOptional(Launch.executorFor(*S.From));
  if (!Parent || Each.size() > hosted::MaxRepetitions)
    return {};
  S.Registered->Order.Aggregates = true;
  Worker Process(*Parent, Launch.optionsFor(S, **Parent));
  hosted::Series &Shared = Process.mailbox().Hosted.Aggregated;
  std::vector<Figures> Found;
  // The functions see times in seconds.
  auto Compute = [&](double Unit, auto Member) {
    Shared.Count = Each.size();
    transform(Each, Shared.Values,
              [&](Figures One) { return Member(One) / Unit; });
    if (!Process.run({{Batch{Loop::Single, 1}}}))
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

void completeRegistered(const Benchmark &S, const GoogleOptions &Asked,
                        Launcher &Launch, BenchmarkResult &Result) {
  Result.AggregatesOnly =
      Asked.AggregatesOnly || (S.Registered && S.Registered->AggregatesOnly);
  if (!Asked.TimeUnit.empty() && !(S.Registered && S.Registered->HasOwnUnit))
    Result.TimeUnit = Asked.TimeUnit;
  if (S.Registered && S.Registered->HasStatistics &&
      !Result.Repetitions.empty() && !Result.Error)
    Result.Statistics = computeStatistics(S, Result.Repetitions, Launch);
}

std::string GoogleWorker::error() const {
  const hosted::Outcome &Ended = mailbox().Hosted.Ended;
  if (Ended.State == hosted::Outcome::Failed ||
      Ended.State == hosted::Outcome::Skipped)
    return "gave up: " + textIn(Ended.Text);
  return Worker::error();
}

void GoogleWorker::conclude(BenchmarkResult &Result) {
  if (Result.Stop == StopReason::Interrupted)
    return;
  bool Exited = !Result.Error && finish();
  const hosted::Outcome &Ended = mailbox().Hosted.Ended;
  if (Ended.State == hosted::Outcome::Skipped)
    Result.Skipped = textIn(Ended.Text);
  if (Ended.State != hosted::Outcome::Finished || Result.Error) {
    Result.Error = Exited && Ended.State == hosted::Outcome::Running
                       ? "called exit after its loop"
                       : error();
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

} // namespace jitbench
