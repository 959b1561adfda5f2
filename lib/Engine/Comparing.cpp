#include "Questions.h"
#include "jitbench/Measure/Schedule.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace jitbench {

/// For what changes between runs: clock rate, position, other programs.
constexpr double UnpairedAllowance = 0.05;
/// Below this a time is no better than zero, and a ratio with it means nothing.
constexpr double LeastCycles = 0.05;

static bool areIdentical(const Subject &A, const Subject &B) {
  auto Fingerprint = [](const Subject &S) {
    std::vector<CodeRef> Roots;
    if (S.Hosted) {
      for (unsigned Object = 0; Object < S.From->Units.size(); ++Object)
        Roots.push_back({Object, "main"});
    } else {
      for (const char *Part : harness::Loops)
        Roots.push_back(S.harnessPart(Part));
      for (const char *Part : {harness::Enter, harness::Make, harness::Drop})
        Roots.push_back(S.harnessPart(Part));
    }
    // Libraries call these, though nothing in the program may.
    for (const std::string &Name : S.From->Linked.Replacements)
      for (unsigned Object = 0; Object < S.From->Linked.Objects.size();
           ++Object)
        Roots.push_back({Object, Name});
    return S.From->Code ? S.From->Code->fingerprint(Roots) : 0;
  };
  auto Index = [](const Subject &S) {
    return S.Hosted.value_or(hosted::Order()).Index;
  };
  return Index(A) == Index(B) &&
         A.From->Linked.SharedLibraries == B.From->Linked.SharedLibraries &&
         Fingerprint(A) == Fingerprint(B);
}

static void conclude(Pairing &P, Ratio R, Verdict Outcome, bool Paired) {
  const BenchmarkResult &Own = P.Own->Result, &Base = P.baseline();
  P.Outcome = {Own.Name, Own.Variant, Own.RunId, Base.Name, Base.Variant,
               R.Value,  R.Bounds,    Outcome,   Paired};
}

static void concludeUnpaired(Pairing &P, const Settings &S) {
  Ratio R = unpairedRatio(P.Own->Result, P.baseline(), UnpairedAllowance);
  conclude(P, R, judge(R.Bounds, S.NoiseThreshold), false);
}

static void noteResult(Subject &S, const SideResult &Found) {
  if (Found.Error)
    S.Result.Error = Found.Error;
  for (const Warning &W : Found.Warnings)
    if (!S.Result.warned(W.Kind))
      S.Result.Warnings.push_back(W);
}

static void compareGroup(ArrayRef<Pairing *> Group, const Settings &S,
                         size_t Total, Launcher &Launch,
                         ContentionMonitor &Core) {
  auto Enter = [&](Subject *Who, const std::vector<double> &Thresholds) {
    return Side{Launch.startable(*Who), Who->Known.value_or(Plan()),
                Thresholds};
  };
  std::vector<Side> Sides{Enter(Group.front()->Baseline, {})};
  for (Pairing *P : Group)
    Sides.push_back(Enter(P->Own, P->Thresholds));
  Core.ensure(waitingBudgetNs(S, 1) / 2);
  std::vector<SideResult> Results =
      compareInTurns(Sides, S, Total, Core, Launch.monitor());

  noteResult(*Group.front()->Baseline, Results.front());
  std::vector<Pairing *> Survivors;
  for (auto [P, Found] : zip(Group, drop_begin(Results))) {
    noteResult(*P->Own, Found);
    if (P->Own->measured() && P->Baseline->measured())
      Survivors.push_back(P);
    if (Found.Relative && !Found.Error && P->Baseline->measured())
      conclude(*P, *Found.Relative,
               judge(Found.Relative->Bounds, S.NoiseThreshold), true);
  }
  // One failure ends the contest for all.
  if (!Survivors.empty() && Survivors.size() < Group.size())
    compareGroup(Survivors, S, Total, Launch, Core);
}

/// A paired ratio is better known than the quotient of two times, so the times
/// follow it. Where ratios form a circle, the first ones decide.
static void alignTimes(ArrayRef<Pairing> Pairings) {
  DenseSet<const Subject *> Fixed;
  for (const Pairing &P : Pairings) {
    if (!P.Outcome || !P.Baseline || !P.Own->measured() ||
        !P.Baseline->measured() || !P.Own->Replicated ||
        !P.Baseline->Replicated)
      continue;
    if (Fixed.insert(P.Own).second) {
      Fixed.insert(P.Baseline);
      P.Own->Result.moveTo(P.Baseline->Result.TimeNs * P.Outcome->Ratio);
    } else if (Fixed.insert(P.Baseline).second) {
      P.Baseline->Result.moveTo(P.Own->Result.TimeNs / P.Outcome->Ratio);
    }
  }
}

void compare(MutableArrayRef<Pairing> Pairings, const Settings &S,
             Launcher &Launch, ContentionMonitor &Core) {
  MapVector<Subject *, std::vector<Pairing *>> ByBaseline;
  size_t Total = 0;
  for (Pairing &P : Pairings) {
    if (!P.Own->measured() ||
        (P.Baseline ? !P.Baseline->measured() : P.Saved.Error.has_value()))
      continue;
    if (P.Baseline && areIdentical(*P.Own, *P.Baseline)) {
      conclude(P, {}, Verdict::Identical, true);
    } else if (any_of(std::array{&std::as_const(P.Own->Result), &P.baseline()},
                      [](const BenchmarkResult *R) {
                        return R->Cycles < LeastCycles || !R->TimeNs ||
                               R->warned(WarningKind::NoWork);
                      })) {
      continue;
    } else if (!P.Baseline) {
      concludeUnpaired(P, S);
    } else {
      ByBaseline[P.Baseline].push_back(&P);
      ++Total;
    }
  }
  for (const std::vector<Pairing *> &All : make_second_range(ByBaseline))
    for (size_t First = 0;
         First < All.size() && !Launch.monitor().Interrupted();
         First += MaxSides - 1)
      compareGroup(ArrayRef(All).drop_front(First).take_front(MaxSides - 1), S,
                   Total, Launch, Core);
  alignTimes(Pairings);
}

} // namespace jitbench
