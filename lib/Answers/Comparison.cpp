// Compares two recordings.

#include "Recording.h"
#include "jitbench/Report/Wording/Messages.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

using values::Kind;

namespace {
/// One value on both sides.
struct BothValues {
  const RecordedValue &Own, &Base;
  /// Null for a variable.
  const RecordedCall *OwnCall = nullptr, *BaseCall = nullptr;

  bool isResult() const { return OwnCall && &Own == &OwnCall->After.back(); }
  Message name() const {
    return isResult() ? Message(msg::ItsResult) : Own.Of->Name;
  }
};

struct Comparer {
  void leaveOut(const Message &Reason, bool MayHideAnswer);
  void differ(const BothValues &P, size_t Index, const Message &Mine,
              const Message &Theirs);
  bool compareAddresses(const BothValues &P, size_t Index, const Scalar &A,
                        const Scalar &B);
  bool compareNumbers(const Scalar &A, const Scalar &B, long double Scale);
  void compareScalars(const BothValues &P, const Decoded &A, const Decoded &B,
                      long double Scale);
  void compareSeries(ArrayRef<BothValues> Series);
  void compareParameter(size_t Index);
  void compareVariables();
  void compareOutput();
  AnswerCheck run();

  const Recording &Own, &Base;
  const Unstable &LeftOut;
  const AnswerRules &Rules;
  /// Gap is a reason to doubt the rest; Omission matters only if there is none.
  Message Difference, Gap, Omission;
  bool Compared = false;
  double Tolerance = 0;
};
} // namespace

void Comparer::leaveOut(const Message &Reason, bool MayHideAnswer) {
  if (Message &First = MayHideAnswer ? Gap : Omission; !First)
    First = Reason;
}

static Message describeInputs(const RecordedCall &Call) {
  constexpr size_t Shown = 4;
  std::vector<std::string> Inputs;
  for (const RecordedValue &Each : Call.Before) {
    std::vector<std::string> Values;
    for (const Scalar &S : decode(Each).Scalars)
      if ((S.Kind == Scalar::Integer || S.Kind == Scalar::Float) &&
          Values.size() <= Shown)
        Values.push_back(Values.size() < Shown ? describe(S) : "…");
    if (!Values.empty() && !Each.Of->Name.empty())
      Inputs.push_back(
          Each.Of->Name + " = " +
          (Values.size() == 1 ? Values[0] : "{" + join(Values, ", ") + "}"));
  }
  return Inputs.empty() ? Message()
                        : Message(msg::ForInputs, join(Inputs, ", "));
}

void Comparer::differ(const BothValues &P, size_t Index, const Message &Mine,
                      const Message &Theirs) {
  std::string Path = pathTo(P.Own, Index);
  Difference = {!P.isResult()  ? msg::Leaves
                : Path.empty() ? msg::Returns
                               : msg::Gives,
                Mine,
                Rules.Baseline,
                Theirs,
                P.OwnCall ? describeInputs(*P.OwnCall) : Message(),
                P.isResult() ? Path : P.Own.Of->Name + Path};
}

/// The parameter's number or the variable's name, and the offset.
static std::optional<std::pair<Message, uint64_t>>
locate(uint64_t Address, const RecordedCall *Call, const Recording &Side) {
  std::optional<std::pair<Message, uint64_t>> AtEnd;
  for (const RecordedCall *Among : {Call, &Side.Variables})
    for (auto [Index, Each] :
         enumerate(Among ? ArrayRef(Among->Before) : ArrayRef<RecordedValue>()))
      for (auto [Start, Size] : decode(Each).Places) {
        if (Address - Start > Size)
          continue;
        AtEnd = {Among == Call ? Message(msg::ParameterNumber, Index + 1)
                               : Each.Of->Name,
                 Address - Start};
        if (Address - Start < Size)
          return AtEnd;
      }
  return AtEnd;
}

/// False on a difference. Only a whole value's own address is worth the search.
bool Comparer::compareAddresses(const BothValues &P, size_t Index,
                                const Scalar &A, const Scalar &B) {
  constexpr size_t MaxSought = 4;
  if (!A.Value != !B.Value) {
    Message Some = msg::AnAddress, Null = "null";
    differ(P, Index, A.Value ? Some : Null, B.Value ? Some : Null);
    return false;
  }
  if (!A.Value || A.Of->Form.What > Kind::Address) {
    Compared |= P.isResult();
    return true;
  }
  auto Mine =
           Index < MaxSought ? locate(A.Value, P.OwnCall, Own) : std::nullopt,
       Theirs = Mine ? locate(B.Value, P.BaseCall, Base) : std::nullopt;
  if (!Theirs || Mine->first != Theirs->first) {
    leaveOut({msg::HoldsAddress, P.name()},
             P.isResult() || (P.OwnCall && A.Of->Form.Writable));
    return true;
  }
  Compared |= P.isResult();
  if (Mine != Theirs)
    differ(P, Index, {msg::ByteOf, Mine->second, Mine->first},
           {msg::ByteNumber, Theirs->second});
  return Mine == Theirs;
}

/// \p Scale is the largest magnitude among their kind. False on a difference.
bool Comparer::compareNumbers(const Scalar &A, const Scalar &B,
                              long double Scale) {
  Compared |= A.Kind != Scalar::Size || !A.Value;
  if (areSame(A, B))
    return true;
  if (A.Kind != Scalar::Float || B.Kind != Scalar::Float)
    return false;
  // A double may hold what was computed in floats.
  constexpr int FloatBits = 24, DoubleBits = 53;
  int Bits =
      std::min<int>({int(A.Of->Form.Bits), int(B.Of->Form.Bits), DoubleBits});
  if (float(A.Value) == A.Value && float(B.Value) == B.Value &&
      (std::floor(A.Value) != A.Value || std::floor(B.Value) != B.Value))
    Bits = std::min(Bits, FloatBits);
  double Epsilon = std::ldexp(1, -Bits), Error = std::abs(A.Value - B.Value);
  if (Error <= std::sqrt(Epsilon) * Scale) {
    Tolerance = std::max(Tolerance, std::sqrt(Epsilon));
    return true;
  }
  // Errors add up over a long call, and are all there is of a result near zero.
  constexpr double MaxShare = 0.1, NearZero = 64;
  if (Error <= std::min(Rules.Operations * Epsilon, MaxShare) * Scale ||
      Error <= NearZero * Epsilon) {
    leaveOut({msg::MayBeRounding, describe(A), describe(B)}, true);
    return true;
  }
  return false;
}

static bool isPermutation(const Decoded &A, const Decoded &B) {
  auto Sorted = [](const Decoded &D) {
    std::vector<long double> Values;
    for (const Scalar &S : D.Scalars)
      Values.push_back(
          S.Kind == Scalar::Address || std::isnan(S.Value) ? 0 : S.Value);
    sort(Values);
    return Values;
  };
  return Sorted(A) == Sorted(B);
}

void Comparer::compareScalars(const BothValues &P, const Decoded &A,
                              const Decoded &B, long double Scale) {
  Message Unlike(msg::OtherType, P.name()), Varies(msg::IsUnstable, P.name());
  auto IsUnstable = [&](const Shape *X, const Shape *Y) {
    return LeftOut.Values.contains(X) || LeftOut.Values.contains(Y);
  };
  auto KindOf = [](const Scalar &S) {
    return S.Kind == Scalar::Float ? Scalar::Integer : S.Kind;
  };
  if (IsUnstable(P.Own.Of, P.Base.Of))
    return leaveOut(Varies, false);
  auto Members = [](const Shape &S) {
    return S.is(Kind::Record) ? S.Parts.size() : 1;
  };
  if (Members(*P.Own.Of) != Members(*P.Base.Of) && Members(*P.Own.Of) > 1 &&
      Members(*P.Base.Of) > 1)
    return leaveOut(Unlike, true);

  for (size_t I = 0; I < std::min(A.Scalars.size(), B.Scalars.size()); ++I) {
    const Scalar &X = A.Scalars[I], &Y = B.Scalars[I];
    if (X.Kind == Scalar::Opaque || Y.Kind == Scalar::Opaque) {
      leaveOut({msg::HoldsOpaque, P.name(),
                (X.Kind == Scalar::Opaque ? X : Y).Of->Type},
               true);
      if (X.Kind != Y.Kind)
        return;
    } else if (KindOf(X) != KindOf(Y)) {
      return leaveOut(Unlike, true);
    } else if (IsUnstable(X.Of, Y.Of)) {
      leaveOut(Varies, false);
      if (X.Kind == Scalar::Size)
        return;
    } else if (X.Kind == Scalar::Address) {
      if (!compareAddresses(P, I, X, Y))
        return;
    } else if (!compareNumbers(X, Y, Scale)) {
      if (Rules.UsesUnordered && isPermutation(A, B))
        return leaveOut({msg::OtherOrder, P.name()}, true);
      return differ(P, I, describe(X), describe(Y));
    }
  }
  if (A.Truncated || B.Truncated)
    leaveOut({msg::TooLarge, P.name()}, true);
  else if (A.Scalars.size() != B.Scalars.size())
    leaveOut(Unlike, true);
}

/// One value, over the calls.
void Comparer::compareSeries(ArrayRef<BothValues> Series) {
  auto IsPlain = [](const RecordedValue &Value) {
    return !Value.Of->any([](const Shape &S) {
      return S.is(Kind::Opaque) || S.is(Kind::Address);
    });
  };
  if (all_of(Series, [&](const BothValues &P) {
        return P.Own.Hash == P.Base.Hash && IsPlain(P.Own) && IsPlain(P.Base);
      })) {
    Compared = true;
    return;
  }
  // A sum that cancels has the errors of its terms.
  long double Scale = 0;
  for (const BothValues &P : Series)
    for (const Scalar &S : decode(P.Base).Scalars)
      if (S.Kind == Scalar::Float && std::isfinite(S.Value) &&
          !LeftOut.Values.contains(S.Of))
        Scale = std::max(Scale, std::abs(S.Value));
  for (const BothValues &P : Series)
    if (!Difference)
      compareScalars(P, decode(P.Own), decode(P.Base), Scale);
}

/// The last index is the result's.
void Comparer::compareParameter(size_t Index) {
  std::vector<BothValues> Series;
  bool Matters = false;
  for (auto [Mine, Theirs] : zip(Own.Calls, Base.Calls)) {
    Series.push_back({Mine.After[Index], Theirs.After[Index], &Mine, &Theirs});
    for (const RecordedCall *Call : {&Mine, &Theirs})
      if (const RecordedValue &After = Call->After[Index];
          !After.Chunks.empty())
        Matters |= Index == Call->Before.size() ||
                   After.Hash != Call->Before[Index].Hash ||
                   After.Of->any([](const Shape &S) {
                     return S.is(Kind::Opaque) ||
                            (S.is(Kind::Address) && S.Form.Writable);
                   });
  }
  if (Matters &&
      (Series[0].Own.Chunks.empty() || Series[0].Base.Chunks.empty()))
    leaveOut({Series[0].isResult() ? msg::OneReturns : msg::OneWrites,
              Series[0].name()},
             true);
  else if (Matters)
    compareSeries(Series);
}

void Comparer::compareVariables() {
  StringMap<size_t> Theirs;
  for (auto [Index, Each] : enumerate(Base.Variables.After))
    Theirs[Each.Of->Name] = Index;
  for (auto [Before, After] : zip(Own.Variables.Before, Own.Variables.After)) {
    auto Found = Theirs.find(After.Of->Name);
    if (Found == Theirs.end() || Difference)
      continue;
    const RecordedValue &Other = Base.Variables.After[Found->second];
    unsigned Writers =
        (Before.Hash != After.Hash) +
        (Base.Variables.Before[Found->second].Hash != Other.Hash);
    if (Writers == 2 || (Writers && Rules.OneFunction))
      compareSeries(BothValues{After, Other});
    else if (Writers)
      leaveOut({msg::OneWrites, After.Of->Name}, false);
  }
}

/// Numbers with a fraction may differ in their last digit, or as floats do.
static bool areCloseWords(StringRef A, StringRef B, double Tolerance) {
  double X = 0, Y = 0;
  if (!A.contains('.') || !to_float(A, X) || !to_float(B, Y))
    return false;
  double LastDigit = A.contains_insensitive('e')
                         ? 0
                         : std::pow(10, 1.0 + A.find('.') - A.size());
  return std::abs(X - Y) <= std::max(1.5 * LastDigit, Tolerance * std::abs(Y));
}

void Comparer::compareOutput() {
  constexpr size_t MaxShown = 40;
  const double FloatTolerance = std::ldexp(1, -12);
  auto Mine = wordsOf(Own.Output), Theirs = wordsOf(Base.Output);
  for (size_t I = 0; I < std::max(Mine.size(), Theirs.size()) && !Difference;
       ++I) {
    StringRef A = I < Mine.size() ? Mine[I] : "",
              B = I < Theirs.size() ? Theirs[I] : "";
    auto Quote = [](StringRef Word) {
      return Word.empty() ? Message(msg::NothingMore)
                          : "'" + Word.take_front(MaxShown).str() + "'";
    };
    if (LeftOut.AllOutput || LeftOut.Words.contains(I))
      leaveOut({msg::IsUnstable, msg::ItsOutput}, LeftOut.AllOutput);
    else if (Compared = true; A != B && areCloseWords(A, B, FloatTolerance))
      Tolerance = std::max(Tolerance, FloatTolerance);
    else if (A != B && Rules.UsesUnordered &&
             std::multiset(Mine.begin(), Mine.end()) ==
                 std::multiset(Theirs.begin(), Theirs.end()))
      return leaveOut({msg::OtherOrder, msg::ItsOutput}, true);
    else if (A != B)
      Difference =
          Message(msg::Prints, Quote(A),
                  1 + StringRef(Own.Output)
                          .take_front(A.empty() ? SIZE_MAX
                                                : A.data() - Own.Output.data())
                          .count('\n'),
                  Rules.Baseline, Quote(B));
  }
}

static bool areSameInput(const RecordedValue &A, const RecordedValue &B) {
  if (A.Hash == B.Hash)
    return true;
  Decoded One = decode(A), Other = decode(B);
  return !One.Truncated && !Other.Truncated &&
         std::ranges::equal(
             One.Scalars, Other.Scalars, [](const Scalar &X, const Scalar &Y) {
               return X.Kind == Scalar::Address ? Y.Kind == Scalar::Address
                                                : areSame(X, Y);
             });
}

AnswerCheck Comparer::run() {
  for (auto [Mine, Theirs] : zip(Own.Calls, Base.Calls))
    if (!std::ranges::equal(Mine.Before, Theirs.Before, areSameInput))
      return {Agreement::Unchecked, msg::OtherInputs};

  const std::vector<RecordedValue> &Inputs = Own.Calls.front().Before;
  auto CompareParameters = [&](bool ByValue) {
    for (size_t I = 0; I < Inputs.size() && !Difference; ++I)
      if ((Inputs[I].Of->ByValue || Base.Calls.front().Before[I].Of->ByValue) ==
          ByValue)
        compareParameter(I);
  };
  compareParameter(Inputs.size());
  CompareParameters(false);
  compareVariables();
  compareOutput();
  // What a call does to its own copy is its answer only if it has no other.
  if (!Compared && !Gap && !Omission)
    CompareParameters(true);

  if (Difference)
    return {Agreement::Different, Difference};
  if (Gap || !Compared)
    return {Agreement::Unchecked, Gap        ? Gap
                                  : Omission ? Omission
                                             : msg::NothingSeen};
  if (Tolerance)
    return {Agreement::Close,
            {msg::WithinTolerance, formatv("{0:e1}", Tolerance).str()}};
  return {Agreement::Equal,
          Omission ? Message(msg::ApartFrom, Omission) : Message()};
}

AnswerCheck compareAnswers(const Recording &Own, const Recording &Baseline,
                           const Unstable &LeftOut, const AnswerRules &Rules) {
  return Comparer{Own, Baseline, LeftOut, Rules}.run();
}

} // namespace jitbench
