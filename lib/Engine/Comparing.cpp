#include "jitbench/Engine/MadeUpInputs.h"
#include "jitbench/Engine/Timing.h"
#include "jitbench/Measure/Paired.h"
#include "jitbench/Measure/Schedule.h"
#include "jitbench/Support/Files.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace jitbench {

/// For what changes between runs: clock rate, position, other programs.
constexpr double UnpairedAllowance = 0.05;
/// Below this a time is no better than zero, and a ratio with it means nothing.
constexpr double LeastCycles = 0.05;

bool areIdentical(const Benchmark &A, const Benchmark &B) {
  auto Fingerprint = [](const Benchmark &S) {
    std::vector<CodeRef> Roots;
    if (S.Registered) {
      for (unsigned Object = 0; Object < S.From->Linked.Objects.size();
           ++Object)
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
    return S.From->Code->fingerprint(Roots);
  };
  auto Index = [](const Benchmark &S) {
    return S.Registered.value_or(Registration()).Order.Index;
  };
  // Made-up inputs are not in the code.
  auto Inputs = [](const Benchmark &S) {
    std::vector<std::string> Values;
    for (const MadeUpInput &Each : describeInputs(S.Found.Parameters))
      Values.push_back(Each.Value + Each.Remark);
    return Values;
  };
  // Each driver has its own way to a library, and its own use for libgcc.
  auto Libraries = [](const Benchmark &S) {
    std::vector<std::string> Paths;
    for (const std::string &Path : S.From->Linked.SharedLibraries)
      if (!StringRef(Path).contains("libgcc_s.so"))
        Paths.push_back(realPath(Path));
    return Paths;
  };
  return A.From->Code && A.Threads == B.Threads && Index(A) == Index(B) &&
         Inputs(A) == Inputs(B) && Fingerprint(A) == Fingerprint(B) &&
         Libraries(A) == Libraries(B);
}

std::string whyIncomparable(const BenchmarkResult &Own,
                            const BenchmarkResult &Baseline) {
  for (auto [One, Other] : {std::pair(&Own, &Baseline), {&Baseline, &Own}}) {
    std::string Name = "'" + displayName(One->Name, One->Variant) + "'";
    if (One->Shows != Shortfall::None)
      return Name + " was timed with " +
             (One->Shows == Shortfall::Learned     ? "its branches learned"
              : One->Shows == Shortfall::Unchecked ? "its calls unchecked"
                                                   : "its input used up");
    if (One->CodeCopies > 0U && !Other->CodeCopies)
      return "only one of the two runs of " + Name +
             " kept its branches from being learned; save the other again";
    if (One->Restored && !Other->Restored && !Other->CodeCopies &&
        One->CodeCopies)
      return "only one of the two runs of " + Name +
             " put its input back; save the other again";
  }
  return "";
}

namespace {
/// Pairings go by their indices.
struct Comparer {
  const BenchmarkResult &baselineOf(const Pairing &P) const {
    return P.Baseline ? Done.Times[*P.Baseline].Result : P.Saved;
  }
  void conclude(size_t Which, Ratio R, std::optional<Verdict> Outcome = {});
  void compareGroup(ArrayRef<size_t> Group, size_t Total);
  void run();

  ArrayRef<Benchmark> All;
  ArrayRef<Pairing> Pairings;
  const Settings &S;
  TimingContext &Machine;
  Compared &Done;
};
} // namespace

void Comparer::conclude(size_t Which, Ratio R, std::optional<Verdict> Outcome) {
  const Pairing &P = Pairings[Which];
  const BenchmarkResult &Own = Done.Times[P.Own].Result, &Base = baselineOf(P);
  if (!Outcome && !whyIncomparable(Own, Base).empty())
    Outcome = Verdict::Inconclusive;
  Done.Ratios[Which] = {Own.Name,
                        Own.Variant,
                        Own.RunId,
                        Base.Name,
                        Base.Variant,
                        R.Value,
                        R.Bounds,
                        Outcome.value_or(judge(R.Bounds, S.NoiseThreshold)),
                        P.Baseline && Machine.Processes};
}

static void noteResult(TimedBenchmark &T, const SideResult &Found) {
  BenchmarkResult &Result = T.Result;
  if (Found.Timed) {
    Result = *Found.Timed;
    T.Preliminary = false;
  }
  if (Found.Error)
    Result.Error = Found.Error;
  for (const Warning &W : Found.Warnings)
    if (!Result.warned(W.Kind))
      Result.Warnings.push_back(W);
}

void Comparer::compareGroup(ArrayRef<size_t> Group, size_t Total) {
  auto Enter = [&](size_t Index, const std::vector<double> &Thresholds) {
    const TimedBenchmark &T = Done.Times[Index];
    return Side{Machine.Processes(All[Index]), *T.Known, Thresholds,
                T.Preliminary ? std::optional(T.Result) : std::nullopt};
  };
  size_t First = *Pairings[Group.front()].Baseline;
  std::vector<Side> Sides{Enter(First, {})};
  for (size_t Which : Group)
    Sides.push_back(Enter(Pairings[Which].Own, Pairings[Which].Thresholds));
  Machine.Core.ensure(waitingBudgetNs(S, 1) / 2);
  std::vector<SideResult> Results =
      compareInTurns(Sides, S, Total, Machine.Core, Machine.Watcher);

  noteResult(Done.Times[First], Results.front());
  std::vector<size_t> Survivors;
  for (auto [Which, Found] : zip(Group, drop_begin(Results))) {
    TimedBenchmark &Own = Done.Times[Pairings[Which].Own];
    noteResult(Own, Found);
    if (!Own.measured() || !Done.Times[First].measured())
      continue;
    Survivors.push_back(Which);
    if (Found.Relative)
      conclude(Which, *Found.Relative);
  }
  // One failure ends the sessions for all.
  if (!Survivors.empty() && Survivors.size() < Group.size())
    compareGroup(Survivors, Total);
}

static bool takesTime(const BenchmarkResult &R) {
  return R.Cycles >= LeastCycles && R.TimeNs && !R.warned(WarningKind::NoWork);
}

void Comparer::run() {
  MapVector<size_t, std::vector<size_t>> ByBaseline;
  size_t Total = 0;
  for (auto [Which, P] : enumerate(Pairings)) {
    const BenchmarkResult &Own = Done.Times[P.Own].Result;
    if (!Done.Times[P.Own].measured() ||
        (P.Baseline ? !Done.Times[*P.Baseline].measured()
                    : P.Saved.Error.has_value()))
      continue;
    if (P.Baseline && areIdentical(All[P.Own], All[*P.Baseline])) {
      conclude(Which, {}, Verdict::Identical);
    } else if (!takesTime(Own) || !takesTime(baselineOf(P))) {
      continue;
    } else if (!P.Baseline || !Machine.Processes) {
      conclude(Which, unpairedRatio(Own, baselineOf(P), UnpairedAllowance));
    } else {
      ByBaseline[*P.Baseline].push_back(Which);
      ++Total;
    }
  }
  for (ArrayRef<size_t> Left : make_second_range(ByBaseline))
    for (size_t First = 0;
         First < Left.size() && !Machine.Watcher.Interrupted();
         First += MaxSides - 1)
      compareGroup(Left.drop_front(First).take_front(MaxSides - 1), Total);
}

Compared compareAll(ArrayRef<Benchmark> All, std::vector<TimedBenchmark> Times,
                    ArrayRef<Pairing> Pairings, const Settings &S,
                    TimingContext &Machine) {
  Compared Done{std::move(Times)};
  Done.Ratios.resize(Pairings.size());
  Done.Answers.resize(Pairings.size(),
                      {Agreement::Unchecked, "it was not asked for"});
  Comparer{All, Pairings, S, Machine, Done}.run();
  return Done;
}

} // namespace jitbench
