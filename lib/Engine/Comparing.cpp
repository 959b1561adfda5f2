// Gives each pair its ratio and its answer.

#include "Steps.h"
#include "jitbench/Answers/Answers.h"
#include "jitbench/Measure/Paired.h"
#include "jitbench/Measure/Sampler.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace jitbench {

static void noteResult(Case &C, const SideResult &Found) {
  BenchmarkResult &Result = C.Result;
  if (Found.Timed) {
    Result = *Found.Timed;
    C.Preliminary = false;
  }
  if (Found.Error)
    Result.Error = Found.Error;
  for (const Warning &W : Found.Warnings)
    if (!Result.warned(W.Kind))
      Result.Warnings.push_back(W);
}

/// All of \p Group have one baseline. \p Total counts the pairs of the whole
/// run.
static void compareGroup(ArrayRef<Pair *> Group, size_t Total,
                         const Settings &S, TimingCpu &Cpu) {
  auto Enter = [&](const Case &C, const std::vector<double> &Thresholds) {
    return Side{Cpu.Where.startable(*C.Of), *C.Known, Thresholds,
                C.Preliminary ? std::optional(C.Result) : std::nullopt};
  };
  std::vector<Side> Sides{Enter(*Group.front()->Baseline, {})};
  for (const Pair *P : Group)
    Sides.push_back(Enter(*P->Own, P->Thresholds));
  Cpu.Core.ensure(waitingBudgetNs(S, 1) / 2);
  std::vector<SideResult> Results =
      compareInTurns(Sides, S, Total, Cpu.Core, Cpu.Watcher);

  noteResult(*Group.front()->Baseline, Results.front());
  std::vector<Pair *> Survivors;
  for (auto [P, Found] : zip(Group, drop_begin(Results))) {
    noteResult(*P->Own, Found);
    if (!P->measured())
      continue;
    Survivors.push_back(P);
    if (Found.Relative)
      conclude(*P, *Found.Relative, S);
  }
  // One failure ends the sessions for all.
  if (!Survivors.empty() && Survivors.size() < Group.size())
    compareGroup(Survivors, Total, S, Cpu);
}

void comparePairs(MutableArrayRef<Pair> Pairs, const Settings &S,
                  TimingCpu &Cpu) {
  MapVector<const Case *, std::vector<Pair *>> ByBaseline;
  size_t Total = 0;
  for (Pair &P : Pairs) {

    if (!P.AgainstSaved && P.measured() &&
        areIdentical(*P.Own->Of, *P.Baseline->Of)) {
      P.Ratio = identicalTo(*P.Own, *P.Baseline);
    } else if (mayHaveRatio(P) && P.AgainstSaved) {
      concludeUnpaired(P, S);
    } else if (mayHaveRatio(P)) {
      ByBaseline[P.Baseline].push_back(&P);
      ++Total;
    }
  }
  for (ArrayRef<Pair *> Left : make_second_range(ByBaseline))
    for (size_t First = 0; First < Left.size() && !Cpu.Watcher.Interrupted();
         First += MaxSides - 1)
      compareGroup(Left.drop_front(First).take_front(MaxSides - 1), Total, S,
                   Cpu);
}

void compare(RunState &Run) {
  comparePairs(Run.Planned.Pairs, Run.Asked.Sampling.Experiment, *Run.Cpu);
}

void compareAnswers(RunState &Run) {
  auto WithChecks = [&](const BuiltProgram &Model) {
    auto [Known, IsNew] = Run.Checked.try_emplace(&Model);
    if (IsNew)
      Known->second = Run.Tools.withChecks(Model);
    return Known->second.get();
  };
  for (Pair &P : Run.Planned.Pairs) {
    Case &Own = *P.Own, &Base = *P.Baseline;
    if (P.AgainstSaved || !P.SharesAnswer)
      P.Answer.Detail = P.AgainstSaved ? msg::SavedHasNoAnswer : msg::OtherSize;
    else if (P.isIdentical())
      P.Answer = {Agreement::Equal};
    else if (P.measured() && !Run.Where->Watcher.Interrupted())
      P.Answer = checkAnswers(
          {*Own.Of, *Base.Of,
           std::max(Own.Known->CallWallNs, Base.Known->CallWallNs),
           std::max(Own.Result.Cycles, Base.Result.Cycles), WithChecks},
          *Run.Where);
    if (P.Answer.Outcome == Agreement::Different)
      Own.Result.Warnings.insert(Own.Result.Warnings.begin(),
                                 warning({msg::OtherAnswer, P.Answer.Detail}));
  }
}

} // namespace jitbench
