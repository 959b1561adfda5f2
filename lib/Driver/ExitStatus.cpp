// How a run has ended, for scripts.

#include "Commands.h"
#include "jitbench/Driver/Driver.h"
#include "jitbench/Support/Errors.h"

using namespace llvm;

namespace jitbench {

/// Those of --exit-status=detailed, beyond the plain ones.
enum DetailedStatus {
  DidNotBuild = 5,
  ComputesNothing = 6,
  DifferentAnswer = 7
};

static bool anyGate(const RunResults &Results, GateOutcome Outcome) {
  return is_contained(
      map_range(Results.Gates, std::mem_fn(&GateResult::Outcome)), Outcome);
}

static bool anyFailed(const RunResults &Results) {
  return any_of(Results.Benchmarks,
                [](const BenchmarkResult &B) { return B.Error.has_value(); });
}

static bool allLackInputs(const RunResults &Results) {
  return !Results.Benchmarks.empty() &&
         all_of(Results.Benchmarks, std::mem_fn(&BenchmarkResult::LacksInputs));
}

static int plainStatus(const RunResults &Results) {
  return !Results.Unmeasured.empty() || allLackInputs(Results) ? BadInput
         : anyFailed(Results)                                  ? BenchmarkFailed
         : anyGate(Results, GateOutcome::Failed)               ? GateFailed
         : anyGate(Results, GateOutcome::Undecided)            ? GateUndecided
                                                               : Measured;
}

static int detailedStatus(const RunResults &Results, bool SeeksAnswers) {
  auto Warned = [&](WarningKind Kind) {
    return any_of(Results.Benchmarks,
                  [&](const BenchmarkResult &B) { return B.warned(Kind); });
  };
  auto AnyVerdict = [&](Verdict Outcome) {
    return is_contained(
        map_range(Results.Comparisons, std::mem_fn(&Comparison::Outcome)),
        Outcome);
  };
  if (!Results.Unmeasured.empty())
    return DidNotBuild;
  if (anyFailed(Results))
    return allLackInputs(Results) ? int(ComputesNothing) : BenchmarkFailed;
  bool Differs = Warned(WarningKind::DifferentResult);
  // A wrong constant is both.
  if (Warned(WarningKind::NoWork) && !(Differs && SeeksAnswers))
    return ComputesNothing;
  if (Differs)
    return DifferentAnswer;
  if (!Results.Gates.empty())
    return plainStatus(Results);
  return AnyVerdict(Verdict::Slower)         ? GateFailed
         : AnyVerdict(Verdict::Inconclusive) ? GateUndecided
                                             : Measured;
}

static int translate(int Detailed, const OutputOptions &Asked) {
  constexpr int Skip = 125, Abort = 128;
  bool IsSought =
      Detailed == (Asked.SeeksAnswers ? int(DifferentAnswer) : GateFailed);
  if (Asked.Statuses == StatusScheme::Reduce)
    return IsSought ? 0 : Detailed == BadInput ? BadInput : 1;
  if (Asked.Statuses == StatusScheme::GitBisect)
    return IsSought                 ? 1
           : Detailed == BadInput   ? Abort
           : Detailed <= GateFailed ? 0
                                    : Skip;
  return Detailed;
}

int exitStatusOf(const RunResults &Results, const OutputOptions &Asked) {
  if (Results.Interrupted)
    return WasInterrupted;
  return Asked.Statuses == StatusScheme::Plain
             ? plainStatus(Results)
             : translate(detailedStatus(Results, Asked.SeeksAnswers), Asked);
}

int exitStatusOf(const Error &Problem, const OutputOptions &Asked) {
  if (Asked.Statuses == StatusScheme::Plain)
    return BadInput;
  return translate(Problem.isA<NotBuilt>()      ? int(DidNotBuild)
                   : Problem.isA<NoBenchmark>() ? int(ComputesNothing)
                                                : BadInput,
                   Asked);
}

} // namespace jitbench
