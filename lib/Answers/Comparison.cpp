// Goes through all that two recordings hold, and says what that comes to.

#include "Comparison.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace jitbench {

using values::Kind;

static bool areSameScalar(const Scalar &X, const Scalar &Y) {
  return X.Kind == Scalar::Address ? Y.Kind == X.Kind && !X.Value == !Y.Value
                                   : areSame(X, Y);
}

void Unstable::add(const Recording &First, const Recording &Again) {
  std::set<std::pair<uint64_t, uint64_t>> Seen;
  for (auto [One, Other] : zip(First.Calls, Again.Calls))
    for (auto [A, B] :
         zip(concat<const RecordedValue>(One.After, One.Variables),
             concat<const RecordedValue>(Other.After, Other.Variables))) {
      if (A.Hash == B.Hash || !Seen.emplace(A.Hash, B.Hash).second)
        continue;
      Decoded Before = decode(A), After = decode(B);
      for (auto [X, Y] : zip(Before.Scalars, After.Scalars)) {
        if (areSameScalar(X, Y))
          continue;
        Values.insert(X.Of);
        // What follows no longer lines up.
        if (X.Kind == Scalar::Size || X.Kind == Scalar::Address)
          break;
      }
    }
  auto Before = wordsOf(First.Output), After = wordsOf(Again.Output);
  AllOutput |= Before.size() != After.size();
  for (size_t I = 0; I < std::min(Before.size(), After.size()); ++I)
    if (Before[I] != After[I])
      Words.insert(I);
}

/// What cannot be read gets the benefit of the doubt.
static bool areSameInput(const RecordedValue &A, const RecordedValue &B) {
  if (A.Hash == B.Hash)
    return true;
  Decoded One = decode(A), Other = decode(B);
  return !One.Truncated && !Other.Truncated &&
         std::ranges::equal(
             One.Scalars, Other.Scalars, [](const Scalar &X, const Scalar &Y) {
               return X.Kind == Scalar::Opaque ? Y.Kind == X.Kind
                                               : areSameScalar(X, Y);
             });
}

static Message contrast(const RecordedValue &Own, const RecordedValue &Base) {
  Decoded A = decode(Own), B = decode(Base);
  for (auto [Index, X, Y] :
       enumerate(ArrayRef(A.Scalars).take_front(B.Scalars.size()),
                 ArrayRef(B.Scalars).take_front(A.Scalars.size())))
    if (X.Kind == Y.Kind && X.Kind <= Scalar::Size && !areSame(X, Y))
      return {msg::InputAgainst, Own.Of->Name + pathTo(Own, Index), describe(X),
              describe(Y)};
  return Own.Of->Name.empty() ? Message(msg::TheirParameters) : Own.Of->Name;
}

static Message findOtherParameter(const Sides &Both) {
  for (auto [Mine, Theirs] : zip(Both.Own.Calls, Both.Base.Calls)) {
    if (Mine.Before.size() != Theirs.Before.size())
      return msg::TheirParameters;
    for (auto [A, B] : zip(Mine.Before, Theirs.Before))
      if (!areSameInput(A, B))
        return contrast(A, B);
    // What a first call leaves in its defaults is part of its answer.
    if (Both.Rules.Explored.empty())
      break;
  }
  return {};
}

static std::optional<size_t> indexOf(const Recording &Side, StringRef Name) {
  for (auto [Index, Each] : enumerate(Side.Variables))
    if (Each.Of->Name == Name)
      return Index;
  return std::nullopt;
}

static Message findOtherVariable(const Sides &Both) {
  for (auto [Index, Own] : enumerate(Both.Own.Variables))
    if (std::optional<size_t> Other = indexOf(Both.Base, Own.Of->Name);
        Other && Both.Rules.Used.contains(Own.Of->Name) &&
        Own.Of->Type == Both.Base.Variables[*Other].Of->Type &&
        !Own.Of->any([&](const Shape &S) {
          return Both.OwnVaries.Values.contains(&S);
        }) &&
        !areSameInput(Own, Both.Base.Variables[*Other]))
      return contrast(Own, Both.Base.Variables[*Other]);
  return {};
}

/// Through such a pointer, memory may change that no hash covers.
static bool leadsElsewhere(const RecordedValue &Value) {
  auto IsWritable = [](const Shape &S) {
    return S.is(Kind::Address) && S.Form.Writable;
  };
  return Value.Of->any(IsWritable) &&
         any_of(decode(Value).Scalars, [&](const Scalar &S) {
           return S.Kind == Scalar::Address && S.Value && IsWritable(*S.Of) &&
                  S.To.What == values::Reach::Elsewhere;
         });
}

/// The last index is the result's.
static void compareParameter(size_t Index, Sides &Both) {
  std::vector<BothValues> Series;
  bool Matters = false;
  for (auto [Number, Mine, Theirs] :
       enumerate(Both.Own.Calls, Both.Base.Calls)) {
    bool IsResult = Index == Mine.Before.size();
    Series.push_back({Number, Mine.After[Index], Theirs.After[Index],
                      IsResult ? nullptr : &Mine.Before[Index],
                      IsResult ? nullptr : &Theirs.Before[Index]});
    for (const RecordedCall *Call : {&Mine, &Theirs})
      if (const RecordedValue &After = Call->After[Index];
          !After.Chunks.empty())
        Matters = Matters || IsResult ||
                  After.Hash != Call->Before[Index].Hash ||
                  leadsElsewhere(After);
  }
  if (Matters &&
      (Series[0].Own.Chunks.empty() || Series[0].Base.Chunks.empty()))
    Both.Found.leaveOpen(
        {Series[0].isResult() ? msg::OneReturns : msg::OneWrites,
         Series[0].name()});
  else if (Matters)
    compareSeries(Series, Both);
}

static bool writes(const Recording &Side, std::optional<size_t> Index) {
  return Index && any_of(Side.Calls, [&](const RecordedCall &Call) {
           return Call.Variables[*Index].Hash != Side.Variables[*Index].Hash;
         });
}

static std::vector<BothValues> seriesOf(size_t Own, size_t Base,
                                        const Sides &Both) {
  std::vector<BothValues> Series;
  for (auto [Number, Mine, Theirs] : enumerate(Both.Own.Calls, Both.Base.Calls))
    if (BothValues P{Number, Mine.Variables[Own], Theirs.Variables[Base],
                     &Both.Own.variableBefore(Number, Own),
                     &Both.Base.variableBefore(Number, Base)};
        !Number || P.Own.Hash != P.OwnBefore->Hash ||
        P.Base.Hash != P.BaseBefore->Hash)
      Series.push_back(P);
  return Series;
}

/// One that a single side writes may be its scratch space, unless the sides are
/// one function, or the other side does nothing at all.
static void compareVariables(Sides &Both) {
  SetVector<StringRef> Names;
  bool BothWrite = true;
  for (const Recording *Side : {&Both.Own, &Both.Base}) {
    bool Any = false;
    for (auto [Index, Each] : enumerate(Side->Variables)) {
      bool Written = writes(*Side, Index);
      Any |= Written;
      if (Written ||
          (Both.Rules.Used.contains(Each.Of->Name) && leadsElsewhere(Each)))
        Names.insert(Each.Of->Name);
    }
    BothWrite &= Any;
  }
  bool MustMatch =
      Both.Rules.OneFunction ||
      (!BothWrite && !Both.Found.Compared && Both.Own.Output.empty());
  for (StringRef Name : Names) {
    std::optional<size_t> Own = indexOf(Both.Own, Name),
                          Base = indexOf(Both.Base, Name);
    bool OwnWrites = writes(Both.Own, Own),
         BaseWrites = writes(Both.Base, Base);
    if (Own && Base && (OwnWrites == BaseWrites || MustMatch))
      compareSeries(seriesOf(*Own, *Base, Both), Both);
    else
      Both.Found.leaveOpen(
          {OwnWrites || BaseWrites ? msg::OneWrites : msg::HoldsAddress, Name});
  }
}

/// How many numbers it holds, if all of them are zero.
static size_t zerosIn(const RecordedValue &Value) {
  size_t Count = 0;
  for (const Scalar &S : decode(Value).Scalars) {
    if (S.Value && S.Kind != Scalar::Size && S.Kind != Scalar::Address)
      return 0;
    Count += S.Kind <= Scalar::Float;
  }
  return Count;
}

/// Names data that the calls only read, and that is all zeros.
static Message findZeros(const Recording &Side, const AnswerRules &Rules) {
  constexpr size_t LeastData = 8;
  for (auto [Index, Each] : enumerate(Side.Variables))
    if (Rules.Used.contains(Each.Of->Name) && !writes(Side, Index) &&
        zerosIn(Each) >= LeastData)
      return Each.Of->Name;
  const RecordedCall &First = Side.Calls.front();
  for (auto [Before, After] : zip(First.Before, First.After))
    if (!Before.Of->Form.MadeUp &&
        (After.Chunks.empty() || After.Hash == Before.Hash) &&
        zerosIn(Before) >= LeastData)
      return Before.Of->Name;
  return {};
}

static bool hasTellingInput(const Recording &Side, const AnswerRules &Rules) {
  auto Tells = [](const RecordedValue &Value) {
    return !Value.Chunks.empty() && !zerosIn(Value);
  };
  return any_of(Side.Calls.front().Before, Tells) ||
         any_of(Side.Variables, [&](const RecordedValue &Each) {
           return Rules.Used.contains(Each.Of->Name) && Tells(Each);
         });
}

static void compareAll(Sides &Both) {
  Evidence &Found = Both.Found;
  const RecordedCall &Mine = Both.Own.Calls.front(),
                     &Theirs = Both.Base.Calls.front();
  auto CompareParameters = [&](bool ByValue) {
    for (size_t I = 0; I < Mine.Before.size(); ++I)
      if ((Mine.Before[I].Of->ByValue || Theirs.Before[I].Of->ByValue) ==
          ByValue)
        compareParameter(I, Both);
  };
  compareParameter(Mine.Before.size(), Both);
  CompareParameters(false);
  compareVariables(Both);
  compareOutput(Both);
  // What a call does to its own copy is its answer only if it has no other.
  if (!Found.Compared && !Found.Gap && !Found.Omission)
    CompareParameters(true);
  for (const Recording *Side : {&Both.Own, &Both.Base}) {
    Found.leaveOpen(Side->Unseen);
    if (Message Name = Found.Gap ? Message() : findZeros(*Side, Both.Rules))
      Found.leaveOpen({msg::AllZeros, Name});
  }
  if (!Found.Compared)
    Found.leaveOpen(Found.Omission ? Found.Omission : msg::NothingSeen);
  else if (!Found.Telling && !hasTellingInput(Both.Own, Both.Rules))
    Found.leaveOpen(msg::OnlyZeros);
}

AnswerCheck conclude(const Evidence &Found) {
  if (Found.Difference)
    return {Agreement::Different, Found.Difference};
  if (Found.Gap)
    return {Agreement::Unchecked, Found.Gap};
  if (Found.Tolerance)
    return {Agreement::Close,
            {msg::WithinTolerance, formatv("{0:e1}", Found.Tolerance).str()}};
  return {Agreement::Equal,
          Found.Omission ? Message(msg::ApartFrom, Found.Omission) : Message()};
}

AnswerCheck compareAnswers(Sides Both) {
  if (Message Other = findOtherParameter(Both))
    return {Agreement::Unchecked, msg::OtherInputs, Other};
  compareAll(Both);
  AnswerCheck Answer = conclude(Both.Found);
  Answer.OtherInput = findOtherVariable(Both);
  return Answer;
}

} // namespace jitbench
