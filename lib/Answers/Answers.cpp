#include "jitbench/Answers/Answers.h"
#include "Recording.h"
#include "jitbench/Report/Wording/Messages.h"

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

  Host &Where;
  Mode Purpose;
  uint64_t Calls;
  double CallNs;
};
} // namespace

std::optional<Recording> Recorder::record(const Benchmark &S,
                                          bool Rerun) const {
  constexpr double LeastLimitNs = 200e6, OverUsual = 50;
  // Inputs that no trial has seen may not end.
  uint64_t LimitUs = Purpose == Mode::Explore
                         ? (LeastLimitNs + OverUsual * Calls * CallNs) / 1e3
                         : 0;
  unsigned Shift = Rerun ? 1040 : 0;
  std::unique_ptr<Process> Running = Where.start(
      S, {.Where = {.StackShift = Shift, .HeapShift = Shift},
          .Substituted = Rerun ? protocol::Substitution::Clocks
                               : protocol::Substitution::None,
          .Values = {.Purpose = Purpose, .LimitUs = LimitUs, .Perturb = Rerun},
          .KeepsOutput = true});
  if (!Running->run({{Batch{Loop::Single, Calls}}}))
    return std::nullopt;
  Running->finish();
  std::optional<Recording> Found = parseRecording(
      Running->read(Process::Report), S.Found, S.variables(), Calls);
  if (Found)
    Found->Output = Running->read(Process::Output);
  return Found;
}

/// Both C++ libraries choose a hash table's size in their shared part.
static bool usesUnordered(const Benchmark &S) {
  return any_of(S.imports(), [](StringRef Name) {
    return Name.contains("_Prime_rehash") || Name.contains("__next_prime");
  });
}

AnswerCheck checkAnswers(const Benchmark &Own, const Benchmark &Base,
                         double CallNs, double Cycles, Host &Where) {
  constexpr double BudgetNs = 1e6, MinCalls = 3, SlowCallNs = 20e6;
  constexpr unsigned Reruns = 3;
  for (const OwnLoop *Loop : {Own.ownLoop(), Base.ownLoop()})
    if (Loop)
      return {Agreement::Unchecked, {msg::LoopHasNoAnswer, Loop->Library}};
  bool MadeUp = Own.Found.hasMadeUpInputs() && Base.Found.hasMadeUpInputs();
  double MaxCalls = any_of(Own.Found.Parameters,
                           [](const Shape &P) {
                             return P.any(std::mem_fn(&Shape::hasBuffer));
                           })
                        ? 24
                        : 256;
  Recorder Runs{Where, MadeUp ? Mode::Explore : Mode::Record,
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
    return {Agreement::Unchecked, msg::ReadingCrashed};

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
        return {Agreement::Unchecked, msg::Unconfirmed};
      LeftOut.add(*First, *Again);
    }
    Found = compareAnswers(*Mine, *Theirs, LeftOut, Rules);
  }
  return Found;
}

} // namespace jitbench
