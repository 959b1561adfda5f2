// Chooses the calls that two sides make, and narrows them to those on which the
// sides can be held to agree.

#include "jitbench/Answers/Answers.h"
#include "Comparison.h"
#include "Recorder.h"

using namespace llvm;

namespace jitbench {

using values::Undefined;

namespace {
class Check {
public:
  Check(const AnswerQuestion &Asked, Host &Where);
  AnswerCheck run();

private:
  void chooseCalls();
  void record();
  bool failsAt(const Recording &Side, size_t Index) const {
    return Side.Ended && Side.Calls.size() == Index;
  }
  bool dropUndefined();
  bool dropOverflowing();
  void dropFailed(size_t Index);
  std::optional<AnswerCheck> judgeOneFailure(size_t Index);
  std::optional<AnswerCheck> judgeFailure();
  AnswerCheck compare();

  const AnswerQuestion &Asked;
  Recorder Own, Base;
  AnswerRules Rules;
  std::vector<ExploredCall> Calls;
  Recording Mine, Theirs;
  /// What the calls that have been dropped leave to be said.
  Evidence Dropped;
  bool Screened = false, Patient = false;
  unsigned Timeouts = 0;
};
} // namespace

/// A call that takes longer is made as seldom as can be.
constexpr double SlowCallNs = 20e6;

/// Both C++ libraries choose a hash table's size in their shared part.
static bool usesUnordered(const Benchmark &S) {
  return any_of(S.imports(), [](StringRef Name) {
    return Name.contains("_Prime_rehash") || Name.contains("__next_prime");
  });
}

Check::Check(const AnswerQuestion &Asked, Host &Where)
    : Asked(Asked), Own{Asked.Own, Where}, Base{Asked.Baseline, Where},
      Rules{Base.Side.Id.title(), Own.Side.Id.Function == Base.Side.Id.Function,
            usesUnordered(Own.Side) || usesUnordered(Base.Side), Asked.Cycles,
            chooseVariables(Own, Base)} {}

void Check::chooseCalls() {
  constexpr double UsualNs = 20e6, MostNs = 1e9, NsPerByte = 3,
                   RecordingNs = 10e3;
  constexpr double LeastLimitNs = 100e6, OverUsual = 50;
  constexpr size_t LeastCalls = 3;
  std::vector<Shape> Joint = Own.Side.Found.Parameters;
  const FoundBenchmark &Other = Base.Side.Found;
  if (!Own.Side.Found.hasMadeUpInputs() || !Other.hasMadeUpInputs() ||
      !haveSameValues(Joint, Other.Parameters)) {
    // A second call works on what the first has left, which is seldom zeros.
    Calls.resize(Asked.CallNs < SlowCallNs ? 2 : 1);
    return;
  }
  mergeValues(Joint, Other.Parameters);
  Exploration All = planExploration(
      Joint, std::max(Own.Side.Found.LoopDepth, Other.LoopDepth));
  for (const RecordedVariable &V : Own.Variables)
    All.BytesPerCall += V.Of.Form.Size;
  double EachNs = Asked.CallNs + NsPerByte * All.BytesPerCall + RecordingNs;
  size_t Affordable = std::max<size_t>(MostNs / EachNs, LeastCalls);
  if (Affordable < All.Essential)
    Dropped.leaveOut({msg::FewInputs, Affordable, All.Essential});
  Calls = std::move(All.Calls);
  Calls.resize(std::clamp<size_t>(
      UsualNs / EachNs, std::min(All.Essential, Affordable), Calls.size()));
  Own.LimitNs = Base.LimitNs = LeastLimitNs + OverUsual * Asked.CallNs;
}

void Check::record() {
  Mine = Own.record(Calls);
  Theirs = Base.record(ArrayRef(Calls).take_front(
      Mine.Ended ? Mine.Calls.size() + 1 : SIZE_MAX));
}

/// Drops the calls that break an assumption of either side's, and those on
/// which the baseline is undefined, unless it alone crashes for that.
bool Check::dropUndefined() {
  if (!Own.LimitNs || std::exchange(Screened, true))
    return false;
  auto Screen = [&](const Recorder &Side) {
    const BuiltProgram *Checked = Asked.WithChecks(*Side.Side.From);
    return Checked ? Side.screen(Calls, *Checked)
                   : std::vector<Undefined>(Calls.size());
  };
  std::vector<Undefined> InOwn = Screen(Own), InBase = Screen(Base);
  std::vector<ExploredCall> Kept;
  for (auto [Index, Call] : enumerate(Calls))
    if (InOwn[Index] != Undefined::Assumption &&
        (InBase[Index] == Undefined::Nothing ||
         (InBase[Index] == Undefined::Behaviour &&
          InOwn[Index] == Undefined::Nothing && failsAt(Theirs, Index))))
      Kept.push_back(Call);
  return std::exchange(Calls, Kept).size() != Kept.size();
}

/// Whether the largest float overflows depends on the order of operations.
bool Check::dropOverflowing() {
  std::vector<ExploredCall> Kept;
  for (auto [Call, A, B] : zip(Calls, Mine.Calls, Theirs.Calls))
    if (!Call.HasFloatLimit || (!A.SawNonFinite && !B.SawNonFinite))
      Kept.push_back(Call);
  return std::exchange(Calls, Kept).size() != Kept.size();
}

/// Both sides have failed on it. A picked value that both refuse is no input of
/// theirs.
void Check::dropFailed(size_t Index) {
  const EarlyEnd &End = *Mine.Ended;
  Message Inputs = forInputs(End.Inputs);
  bool TimedOut = End.TimedOut || Theirs.Ended->TimedOut;
  Timeouts += TimedOut;
  if (Calls[Index].Edges.empty() || (TimedOut && !Calls[Index].IsLarge))
    Dropped.leaveOpen({msg::BothFail, End.Cause, Inputs});
  else
    Dropped.leaveOut({msg::BothRefuse, Inputs});
  dropRefused(Calls, Index);
}

/// Nothing if the calls are to be made again.
std::optional<AnswerCheck> Check::judgeOneFailure(size_t Index) {
  constexpr double Patience = 10;
  bool OwnFails = failsAt(Mine, Index);
  EarlyEnd End = *(OwnFails ? Mine : Theirs).Ended;
  Message Inputs = forInputs(End.Inputs);
  if (End.TimedOut && Calls[Index].IsLarge) {
    ++Timeouts;
    Dropped.leaveOpen({msg::OneTooSlow, Inputs});
    dropRefused(Calls, Index);
    return std::nullopt;
  }
  if (End.TimedOut && !std::exchange(Patient, true)) {
    Own.LimitNs = Base.LimitNs *= Patience;
    return std::nullopt;
  }
  if (!End.TimedOut &&
      !failsAt(
          (OwnFails ? Own : Base).record(ArrayRef(Calls).take_front(Index + 1)),
          Index))
    return AnswerCheck{Agreement::Unchecked, msg::Unconfirmed};
  return AnswerCheck{Agreement::Different,
                     {OwnFails ? msg::FailsAlone : msg::BaselineFailsAlone,
                      End.Cause, Rules.Baseline, Inputs}};
}

std::optional<AnswerCheck> Check::judgeFailure() {
  size_t Index = std::min(Mine.Calls.size(), Theirs.Calls.size());
  bool BothFail = failsAt(Mine, Index) && failsAt(Theirs, Index);
  for (const Recording *Side : {&Mine, &Theirs})
    if (failsAt(*Side, Index) && (!Own.LimitNs || !Side->Ended->InCall)) {
      if (Calls[Index].Edges.empty())
        return AnswerCheck{Agreement::Unchecked, msg::ReadingCrashed};
      // Then it is a constructor that has refused the value.
      BothFail ? Dropped.leaveOut({msg::BothRefuse, ""})
               : Dropped.leaveOpen(msg::ReadingCrashed);
      dropRefused(Calls, Index);
      return std::nullopt;
    }
  if ((!BothFail || Calls[Index].Edges.empty()) && dropUndefined())
    return std::nullopt;
  if (!BothFail)
    return judgeOneFailure(Index);
  dropFailed(Index);
  return std::nullopt;
}

/// A coin may fall the same way twice, so a difference takes more reruns.
AnswerCheck Check::compare() {
  constexpr unsigned Reruns = 3;
  Rules.Explored = ArrayRef(Calls).take_front(Own.LimitNs ? SIZE_MAX : 0);
  Unstable OwnVaries, BaseVaries;
  AnswerCheck Found;
  unsigned Left = Asked.CallNs < SlowCallNs ? Reruns : 1;
  do {
    Recording OwnAgain = Own.record(Calls, true),
              BaseAgain = Base.record(Calls, true);
    if (OwnAgain.Ended || BaseAgain.Ended)
      return {Agreement::Unchecked, msg::Unconfirmed};
    OwnVaries.add(Mine, OwnAgain);
    BaseVaries.add(Theirs, BaseAgain);
    Found =
        compareAnswers({Mine, Theirs, OwnVaries, BaseVaries, Rules, Dropped});
  } while (Found.Outcome == Agreement::Different && --Left);
  return Found;
}

AnswerCheck Check::run() {
  constexpr unsigned MaxRounds = 40, MaxTimeouts = 3;
  chooseCalls();
  for (unsigned Round = 1; !Calls.empty(); ++Round) {
    record();
    if (Mine.Ended || Theirs.Ended) {
      size_t Ended = std::min(Mine.Calls.size(), Theirs.Calls.size());
      if (std::optional<AnswerCheck> Found = judgeFailure())
        return *Found;
      if (Round >= MaxRounds || Timeouts >= MaxTimeouts) {
        Dropped.leaveOpen(msg::ManyFail);
        Calls.resize(std::min(Calls.size(), Ended));
      }
      continue;
    }
    AnswerCheck Found = compare();
    bool IsSettled =
        Found.Outcome == Agreement::Equal || Found.Outcome == Agreement::Close;
    bool MayBeUndefined = Found.Outcome == Agreement::Different ||
                          is_contained({msg::UnstableOnOneSide, msg::IsUnstable,
                                        msg::Unconfirmed},
                                       Found.Detail.Kind);
    if (IsSettled ||
        (!dropOverflowing() && (!MayBeUndefined || !dropUndefined())))
      return Found;
  }
  return {Agreement::Unchecked, Dropped.Gap ? Dropped.Gap : msg::NeverDefined};
}

AnswerCheck checkAnswers(const AnswerQuestion &Asked, Host &Where) {
  for (const OwnLoop *Loop : {Asked.Own.ownLoop(), Asked.Baseline.ownLoop()})
    if (Loop)
      return {Agreement::Unchecked, {msg::LoopHasNoAnswer, Loop->Library}};
  if (!Asked.Own.InProgram.empty())
    return Asked.Own.InProgram == Asked.Baseline.InProgram
               ? comparePrograms(Asked.Own, Asked.Baseline, Where)
               : AnswerCheck{Agreement::Unchecked, msg::OneProgram};
  AnswerCheck Found = Check(Asked, Where).run();
  for (const StandIn &Each : concat<const StandIn>(
           Asked.Own.Found.StandIns, Asked.Baseline.Found.StandIns))
    if (Each.Does != StandIn::Holds && Each.Does != StandIn::Ends &&
        Found.Outcome != Agreement::Different)
      Found = {Agreement::Unchecked,
               {msg::CallsStandIn, Each.Name},
               Found.OtherInput};
  if (Found.Outcome == Agreement::Different || Asked.Own.Disputed.empty() ||
      !haveSameValues(Asked.Own.Found.Parameters,
                      Asked.Baseline.Found.Parameters))
    return Found;
  // Timing has made do with narrower inputs, which must not hide the failure.
  Benchmark Own = Asked.Own, Base = Asked.Baseline;
  for (Benchmark *Side : {&Own, &Base})
    adoptValues(Side->Found.Parameters, Asked.Own.Disputed);
  AnswerCheck Wider =
      Check({Own, Base, Asked.CallNs, Asked.Cycles, Asked.WithChecks}, Where)
          .run();
  return Wider.Outcome == Agreement::Different ? Wider : Found;
}

} // namespace jitbench
