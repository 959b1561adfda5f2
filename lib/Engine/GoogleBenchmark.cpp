#include "Google.h"
#include "Launcher.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

/// The program could have written anything there.
template <size_t Size> static std::string textIn(const char (&Field)[Size]) {
  return {Field, strnlen(Field, Size)};
}

static bool mayReadLoopLength(const Build &B) {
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

static void describe(Subject &S, const hosted::Description &D) {
  S.Result.Name = textIn(D.Name);
  S.Family = S.Result.Name.substr(0, D.FamilyLength);
  S.Result.Where = D.Line ? Location{textIn(D.File), D.Line}
                          : Location{S.source().Path.str()};
  S.Result.TimeUnit = textIn(D.TimeUnit);
  S.Result.Threads = D.Threads;
  S.Repetitions = D.Repetitions;
  if (D.WantsComplexity)
    S.ComplexityN = 0;
  if (D.Iterations)
    S.Experiment.FixedCalls = D.Iterations;
  // Threads have to overlap for far longer than it takes to wake them.
  constexpr double ThreadedBatchNs = 5e6;
  if (D.Threads > 1)
    S.Experiment.BatchNs = std::max(S.Experiment.BatchNs, ThreadedBatchNs);
}

Expected<std::vector<Subject>>
googleSubjects(const Build &B, const Options &Asked, Launcher &Launch) {

  auto Parent = Launch.executorFor(B);
  if (!Parent)
    return Parent.takeError();
  bool BoundLoops = mayReadLoopLength(B);
  Subject Blank{
      .From = &B, .Hosted = hosted::Order(), .Experiment = Asked.Experiment};
  Worker Lister(*Parent, Launch.optionsFor(Blank, **Parent));
  std::vector<Subject> Found;
  while (Lister.run({{Batch{Loop::Single, 1}}})) {
    Subject &S = Found.emplace_back(Blank);
    S.Hosted = hosted::Order{Found.size() - 1, BoundLoops};
    describe(S, Lister.mailbox().Hosted.Described);
  }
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
    Served.Skipped = textIn(Ended.Text);
  if (Ended.State != hosted::Outcome::Finished || Result.Error) {
    Result.Error = Exited && Ended.State == hosted::Outcome::Running
                       ? "called exit after its loop"
                       : error();
    Result.Warnings.clear();
    return;
  }
  Result.Label = textIn(Ended.Text);
  if (Served.ComplexityN)
    Served.ComplexityN = Ended.ComplexityN;
  for (const hosted::Counter &C :
       ArrayRef(Ended.Counters).take_front(Ended.CounterCount)) {
    double Value = C.IsRate ? C.Value / (Result.TimeNs * 1e-9) : C.Value;
    if (Value = C.IsInverted ? 1 / Value : Value; std::isfinite(Value))
      Result.Counters[textIn(C.Name)] = Value;
  }
}

} // namespace jitbench
