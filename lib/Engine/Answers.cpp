#include "jitbench/Engine/Answers.h"
#include "jitbench/Support/Subprocess.h"

using namespace llvm;

namespace jitbench {

using values::Mode;

void Unstable::add(const Recording &First, const Recording &Again) {
  for (auto [One, Other] :
       zip(concat<const RecordedCall>(First.Calls, ArrayRef(First.Variables)),
           concat<const RecordedCall>(Again.Calls, ArrayRef(Again.Variables))))
    for (auto [A, B] : zip(One.After, Other.After)) {
      if (A.Hash == B.Hash)
        continue;
      Decoded Before = decode(A), After = decode(B);
      if (Before.Scalars.size() != After.Scalars.size())
        Values.insert(A.Of);
      for (auto [X, Y] : zip(Before.Scalars, After.Scalars))
        if (X.Kind == Scalar::Address ? !X.Value != !Y.Value : !areSame(X, Y))
          Values.insert(X.Of);
    }
  auto Before = wordsOf(First.Output), After = wordsOf(Again.Output);
  AllOutput |= Before.size() != After.size();
  for (size_t I = 0; I < std::min(Before.size(), After.size()); ++I)
    if (Before[I] != After[I])
      Words.insert(I);
}

namespace {
struct Recorder {
  /// A rerun has other addresses, clocks and unwritten memory.
  std::optional<Recording> record(const Benchmark &S, bool Rerun) const;

  Launcher &Launch;
  Mode Purpose;
  uint64_t Calls;
  double CallNs;
};
} // namespace

std::optional<Recording> Recorder::record(const Benchmark &S,
                                          bool Rerun) const {
  constexpr double LeastLimitNs = 200e6, OverUsual = 50;
  auto Parent = expectedToOptional(Launch.executorFor(
      *S.From, {},
      Rerun ? protocol::Substitution::Clocks : protocol::Substitution::None));
  if (!Parent)
    return std::nullopt;
  MemoryFile Answers, Output;
  WorkerOptions Options = Launch.optionsFor(S, **Parent, Purpose);
  values::Plan &Asked = Options.Values;
  Answers.path().copy(Asked.Answers, sizeof(Asked.Answers) - 1);
  Options.Output = Output.path();
  Asked.Perturb = Rerun;
  Options.HeapShift = Options.StackShift = Rerun ? 1040 : 0;
  // Inputs that no trial has seen may not end.
  Asked.LimitUs = Purpose == Mode::Explore
                      ? (LeastLimitNs + OverUsual * Calls * CallNs) / 1e3
                      : 0;
  Worker Process(*Parent, Options);
  if (!Process.run({{Batch{Loop::Single, Calls}}}))
    return std::nullopt;
  Process.finish();
  std::optional<Recording> Found =
      parseRecording(Answers.read(), S.Found, S.variables(), Calls);
  if (Found)
    Found->Output = Output.read();
  return Found;
}

/// Both C++ libraries choose a hash table's size in their shared part.
static bool usesUnordered(const Benchmark &S) {
  return any_of(S.imports(), [](StringRef Name) {
    return Name.contains("_Prime_rehash") || Name.contains("__next_prime");
  });
}

static AnswerCheck check(const Benchmark &Own, const Benchmark &Base,
                         double CallNs, double Cycles, Launcher &Launch) {
  constexpr double BudgetNs = 1e6, MinCalls = 3, SlowCallNs = 20e6;
  constexpr unsigned Reruns = 3;
  if (Own.Registered || Base.Registered)
    return {Agreement::Unchecked, "a Google Benchmark loop has no answer"};
  bool MadeUp = Own.Found.hasMadeUpInputs() && Base.Found.hasMadeUpInputs();
  double MaxCalls = any_of(Own.Found.Parameters,
                           [](const Shape &P) {
                             return P.any(std::mem_fn(&Shape::hasBuffer));
                           })
                        ? 24
                        : 256;
  Recorder Runs{Launch, MadeUp ? Mode::Explore : Mode::Record,
                MadeUp ? static_cast<uint64_t>(
                             std::clamp(BudgetNs / CallNs, MinCalls, MaxCalls))
                       : 1,
                CallNs};
  std::optional<Recording> Mine = Runs.record(Own, false),
                           Theirs = Runs.record(Base, false);
  if (MadeUp && (!Mine || !Theirs)) {
    Runs.Purpose = Mode::Record;
    Mine = Runs.record(Own, false);
    Theirs = Runs.record(Base, false);
  }
  if (!Mine || !Theirs)
    return {Agreement::Unchecked,
            "an answer could not be read without a crash"};

  AnswerRules Rules{Base.Id.title(), Own.Id.Function == Base.Id.Function,
                    usesUnordered(Own) || usesUnordered(Base), Cycles};
  Unstable LeftOut;
  AnswerCheck Found = compareAnswers(*Mine, *Theirs, LeftOut, Rules);
  // A coin may fall the same way twice.
  for (unsigned I = 0; Found.Outcome == Agreement::Different &&
                       I < (CallNs < SlowCallNs ? Reruns : 1);
       ++I) {
    for (auto [S, First] : {std::pair(&Own, &*Mine), {&Base, &*Theirs}}) {
      std::optional<Recording> Again = Runs.record(*S, true);
      if (!Again)
        return {Agreement::Unchecked,
                "the answers differ, but a second run could not confirm that"};
      LeftOut.add(*First, *Again);
    }
    Found = compareAnswers(*Mine, *Theirs, LeftOut, Rules);
  }
  return Found;
}

void checkAnswers(ArrayRef<Benchmark> All, ArrayRef<Pairing> Pairings,
                  Launcher &Launch, Compared &Found) {
  for (auto [P, Ratio, Answers] : zip(Pairings, Found.Ratios, Found.Answers)) {
    TimedBenchmark &Own = Found.Times[P.Own];
    if (!P.Baseline) {
      Answers.Detail = "saved results hold no answers";
    } else if (!P.SharesAnswer) {
      Answers.Detail = "the two differ in a number; --check-results=warn "
                       "compares them all the same";
    } else if (Ratio && Ratio->Outcome == Verdict::Identical) {
      Answers = {Agreement::Equal};
    } else if (const TimedBenchmark &Base = Found.Times[*P.Baseline];
               Own.measured() && Base.measured() &&
               !Launch.Watcher.Interrupted()) {
      Answers = check(All[P.Own], All[*P.Baseline],
                      std::max(Own.Known->CallWallNs, Base.Known->CallWallNs),
                      std::max(Own.Result.Cycles, Base.Result.Cycles), Launch);
    }
    if (Answers.Outcome == Agreement::Different)
      Own.Result.Warnings.insert(
          Own.Result.Warnings.begin(),
          {WarningKind::DifferentResult, Answers.Detail,
           "a time says little until the answers agree; if they need not, pass "
           "--check-results=off"});
  }
}

} // namespace jitbench
