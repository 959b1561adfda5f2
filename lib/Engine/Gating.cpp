// Decides gates. None holds without evidence that it does.

#include "Observe.h"
#include "Questions.h"
#include "jitbench/Core/Units.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

static Interval boundsOf(const BenchmarkResult &R, Quantity What) {
  return What == Quantity::Time ? R.IntervalNs : R.IntervalCycles;
}

Sufficiency sufficiencyFor(const Subject &S, const Questions &Posed) {
  std::vector<const Gate *> Limits;
  for (const Check &C : Posed.Checks)
    if (C.Own == &S && !C.Other && !C.Condition->isCount())
      Limits.push_back(C.Condition);
  if (Limits.empty())
    return {};
  return [Limits](const BenchmarkResult &R) {
    return none_of(Limits, [&](const Gate *G) {
      return decide(boundsOf(R, G->What), G->How, G->Limit) ==
             GateOutcome::Undecided;
    });
  };
}

/// A reason why the gate cannot hold, whatever the figures are.
static std::optional<GateResult> disqualify(const std::string &Condition,
                                            const Subject *S,
                                            const BenchmarkResult &R) {
  std::string Name = "'" + displayName(R.Name, R.Variant) + "'";
  if (S && !S->Known)
    return GateResult{Condition, GateOutcome::Undecided,
                      Name + " was not measured"};
  if (R.Error || R.warned(WarningKind::NoWork))
    return GateResult{Condition, GateOutcome::Failed,
                      Name + (S && S->Skipped ? " was skipped"
                              : R.Error       ? " failed"
                                              : " does no work")};
  return std::nullopt;
}

static GateResult decideRatio(const std::string &Condition, const Pairing &P,
                              Relation How, double Limit) {
  for (std::optional<GateResult> Problem :
       {disqualify(Condition, P.Own, P.Own->Result),
        disqualify(Condition, P.Baseline, P.baseline())})
    if (Problem)
      return *Problem;
  if (!P.Outcome)
    return {Condition, GateOutcome::Undecided,
            "'" + P.Own->title() + "' could not be compared"};
  const Comparison &C = *P.Outcome;
  return {Condition, decide(C.Bounds, How, Limit),
          P.Own->title() + " takes " + formatFixed(C.Bounds.Low, 3) + " … " +
              formatFixed(C.Bounds.High, 3) + " times as long as " +
              displayName(C.BaselineName, C.BaselineVariant)};
}

static std::optional<double> countOf(Subject &S, Quantity What,
                                     Launcher &Launch) {
  std::string Name(nameOf(What));
  if (!S.Result.Counters.count(Name) && What == Quantity::Instructions)
    countInstructions(S, Launch, MaxCountedInstructions);
  else if (!S.Result.Counters.count(Name))
    countAllocations(S, Launch);
  auto Found = S.Result.Counters.find(Name);
  return Found == S.Result.Counters.end() ? std::nullopt
                                          : std::optional(Found->second);
}

static GateResult decideCount(const Check &C, Launcher &Launch) {
  const Gate &G = *C.Condition;
  std::optional<double> Own = countOf(*C.Own, G.What, Launch),
                        Other = C.Other ? countOf(*C.Other, G.What, Launch) : 1;
  if (!Own || !Other)
    return {G.Text, GateOutcome::Undecided,
            "they could not be counted; instructions are, up to " +
                formatCount(MaxCountedInstructions) + " a call on one thread"};
  auto Say = [&](const Subject &S, double Count) {
    return S.title() + " has " +
           (Count == std::floor(Count)
                ? formatCount(Count)
                : formatFixed(Count, Count < 1 ? 6 : 2)) +
           " " + std::string(nameOf(G.What)) + " a call";
  };
  return {G.Text, decide({*Own, *Own}, G.How, G.Limit * *Other),
          Say(*C.Own, *Own) +
              (C.Other ? ", and " + Say(*C.Other, *Other) : "")};
}

static GateResult decideCheck(const Check &C, const Questions &Posed,
                              Launcher &Launch) {
  const Gate &G = *C.Condition;
  for (const Subject *S : {C.Own, C.Other})
    if (std::optional<GateResult> Problem =
            S ? disqualify(G.Text, S, S->Result) : std::nullopt)
      return *Problem;
  if (G.isCount())
    return decideCount(C, Launch);
  if (C.Other)
    return decideRatio(G.Text,
                       *find_if(Posed.Pairings,
                                [&](const Pairing &P) {
                                  return P.Own == C.Own &&
                                         P.Baseline == C.Other;
                                }),
                       G.How, G.Limit);
  Interval Bounds = boundsOf(C.Own->Result, G.What);
  auto Say = G.What == Quantity::Time ? formatDuration : formatNumber;
  return {G.Text, decide(Bounds, G.How, G.Limit),
          C.Own->title() + " takes " + Say(Bounds.Low) + " … " +
              Say(Bounds.High) + (G.What == Quantity::Time ? "" : " cycles")};
}

std::vector<GateResult> decideGates(const Questions &Posed,
                                    const Options &Asked, Launcher &Launch) {
  std::vector<GateResult> Results;
  for (const Pairing &P : Posed.Pairings)
    if (Asked.FailIfSlower && P.Guarded)
      Results.push_back(decideRatio(
          "at most " + formatPercent(*Asked.FailIfSlower) + " slower", P,
          Relation::AtMost, P.Thresholds.front()));
  for (const Check &C : Posed.Checks)
    Results.push_back(decideCheck(C, Posed, Launch));
  return Results;
}

} // namespace jitbench
