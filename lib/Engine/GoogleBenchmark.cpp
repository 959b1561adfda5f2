#include "jitbench/Engine/GoogleBenchmark.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

/// The program could have written anything there.
template <size_t Size> static std::string textIn(const char (&Field)[Size]) {
  return {Field, strnlen(Field, Size)};
}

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

static void describe(Benchmark &S, const hosted::Description &D,
                     hosted::Order Order) {
  std::string Name = textIn(D.Name);
  S.Id.Function = Name.substr(0, D.FamilyLength);
  S.Id.Arguments = Name.substr(S.Id.Function.size());
  S.Found.Where = D.Line ? Location{textIn(D.File), D.Line}
                         : Location{S.source().Path.str()};
  S.Registered = {Order,         textIn(D.TimeUnit), D.Threads,
                  D.Repetitions, D.Iterations,       D.WantsComplexity};
}

Expected<std::vector<Benchmark>> listRegistered(const BuiltProgram &B,
                                                Launcher &Launch) {
  auto Parent = Launch.executorFor(B);
  if (!Parent)
    return Parent.takeError();
  bool BoundLoops = mayReadLoopLength(B);
  Benchmark Blank{.From = &B, .Registered = Registration()};
  Worker Lister(*Parent, Launch.optionsFor(Blank, **Parent));
  std::vector<Benchmark> Found;
  for (size_t Index = 0; Lister.run({{Batch{Loop::Single, 1}}}); ++Index)
    describe(Found.emplace_back(Blank), Lister.mailbox().Hosted.Described,
             {Index, BoundLoops});
  if (Lister.mailbox().Hosted.Ended.State != hosted::Outcome::Finished)
    return createStringError(
        B.Jobs.front().Path +
        " did not get as far as benchmark::RunSpecifiedBenchmarks(): it " +
        Lister.error());
  return Found;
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
  if (Result.ComplexityN)
    Result.ComplexityN = Ended.ComplexityN;
  for (const hosted::Counter &C :
       ArrayRef(Ended.Counters).take_front(Ended.CounterCount)) {
    double Value = C.IsRate ? C.Value / (Result.TimeNs * 1e-9) : C.Value;
    if (Value = C.IsInverted ? 1 / Value : Value; std::isfinite(Value))
      Result.Counters[textIn(C.Name)] = Value;
  }
}

} // namespace jitbench
