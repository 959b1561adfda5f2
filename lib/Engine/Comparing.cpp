// Gives each pair its ratio and its answer.

#include "Steps.h"
#include "jitbench/Answers/Answers.h"
#include "jitbench/Measure/Paired.h"
#include "jitbench/Measure/Sampler.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace jitbench {

static void noteResult(Case &C, const SideResult &Found) {
  BenchmarkResult &Result = C.Result;
  if (Found.Timed && !Result.Error) {
    Result = *Found.Timed;
    C.Preliminary = false;
  }
  if (Found.Error)
    Result.Error = Found.Error;
  for (const Warning &W : Found.Warnings)
    if (!Result.warned(W.Kind))
      Result.Warnings.push_back(W);
}

namespace {
/// Pairs that have one baseline.
struct Group {
  std::vector<Pair *> Pairs;
  std::unique_ptr<PairedRun> Sessions;
};
} // namespace

static void concludeGroup(const Group &G, const Settings &S) {
  std::vector<SideResult> Results = G.Sessions->results();
  noteResult(*G.Pairs.front()->Baseline, Results.front());
  for (auto [P, Found] : zip(G.Pairs, drop_begin(Results))) {
    noteResult(*P->Own, Found);
    if (P->measured() && Found.Relative)
      conclude(*P, *Found.Relative, S);
  }
}

/// \p Total counts the pairs of the whole run.
static Group compareGroup(std::vector<Pair *> Pairs, size_t Total,
                          const Settings &S, TimingCpu &Cpu) {
  std::vector<const Benchmark *> Of;
  std::vector<Side> Sides;
  auto Enter = [&](const Case &C, const std::vector<double> &Thresholds) {
    Of.push_back(&*C.Of);
    Sides.push_back({.Known = *C.Known,
                     .Thresholds = Thresholds,
                     .Preliminary = C.Preliminary ? std::optional(C.Result)
                                                  : std::nullopt});
  };
  Enter(*Pairs.front()->Baseline, {});
  // No time can decide a gate on two results that cannot be compared.
  for (const Pair *P : Pairs)
    Enter(*P->Own, whyIncomparable(P->Own->Result, P->Baseline->Result)
                       ? std::vector<double>()
                       : P->Thresholds);
  Cpu.Core.ensure(waitingBudgetNs(S, 1) / 2);
  Group Made{Pairs, Cpu.Where.compareInTurns(Of, std::move(Sides), S, Total,
                                             Cpu.Core, Cpu.Watcher)};
  concludeGroup(Made, S);
  // One failure ends the sessions for all.
  erase_if(Pairs, [](const Pair *P) { return !P->measured(); });
  return Pairs.empty() || Pairs.size() == Made.Pairs.size()
             ? std::move(Made)
             : compareGroup(Pairs, Total, S, Cpu);
}

void comparePairs(MutableArrayRef<Pair> Pairs, const Settings &S,
                  TimingCpu &Cpu, double &ExtraNs) {
  MapVector<const Case *, std::vector<Pair *>> ByBaseline;
  size_t Total = 0;
  for (Pair &P : Pairs) {
    concludeByCount(P, S);
    if (!P.AgainstSaved && P.measured() &&
        areIdentical(*P.Own->Of, *P.Baseline->Of)) {
      P.Ratio = identicalTo(*P.Own, *P.Baseline, Metric::Time);
      P.CountRatio = identicalTo(*P.Own, *P.Baseline, Metric::Instructions);
    } else if (mayHaveRatio(P) && P.AgainstSaved) {
      concludeUnpaired(P, S);
    } else if (mayHaveRatio(P)) {
      ByBaseline[P.Baseline].push_back(&P);
      ++Total;
    }
  }
  std::vector<Group> Open;
  for (ArrayRef<Pair *> Left : make_second_range(ByBaseline))
    for (size_t First = 0; First < Left.size() && !Cpu.Watcher.Interrupted();
         First += MaxSides - 1)
      if (Group Made = compareGroup(
              Left.drop_front(First).take_front(MaxSides - 1), Total, S, Cpu);
          S.ExtendsGates && Made.Sessions->isOpen())
        Open.push_back(std::move(Made));
  extendOpen(
      map_to_vector(Open, [](const Group &G) { return G.Sessions.get(); }),
      ExtraNs, Cpu.Watcher);
  for (const Group &G : Open)
    concludeGroup(G, S);
}

void compare(RunState &Run) {
  comparePairs(Run.Planned.Pairs, Run.Asked.Sampling.Experiment, *Run.Cpu,
               Run.ExtraNs);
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
