// Compares one value of two sides, over their calls.

#include "Comparison.h"
#include "Places.h"
#include "jitbench/Stats/Summary.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

using values::Kind;

namespace {
/// Differences that lie past the count which a call returns.
struct PastCount {
  Message First;
  /// They are close to it, and one side has left them as they were.
  bool LooksLikeScratch = true;
  /// As the end of a string would be.
  bool AllZeros = true;
};

/// One call's value, decoded.
struct Step {
  const BothValues &P;
  Decoded A, B;
  std::optional<int64_t> Count;
  size_t OtherFloats = 0;
  /// These are decoded only for a difference past the count.
  std::optional<Decoded> OwnBefore, BaseBefore;
};

class SeriesComparer {
public:
  SeriesComparer(ArrayRef<BothValues> Series, Sides &Both)
      : Series(Series), Both(Both), Found(Both.Found), OwnPlaces(Both.Own),
        BasePlaces(Both.Base) {}
  void run();

private:
  Message difference(const Step &S, size_t I, const Message &Mine,
                     const Message &Theirs) const;
  std::optional<int64_t> countReturned(const BothValues &P);
  bool isCount(const Step &S) const;
  bool isPastCount(Step &S, size_t I);
  long double typical(const Decoded &In, size_t I);
  bool areAlike(const Step &S, size_t I);
  std::optional<size_t> compareAddresses(const Step &S, size_t I);
  bool compareNumbers(Step &S, size_t I);
  void compareCall(const BothValues &P);

  ArrayRef<BothValues> Series;
  Sides &Both;
  Evidence &Found;
  PlaceFinder OwnPlaces, BasePlaces;
  using Member = std::pair<const Shape *, size_t>;
  std::optional<std::map<Member, long double>> Medians;
  PastCount Beyond;
  bool ReturnsCount = false;
};
} // namespace

Message forInputs(ArrayRef<RecordedValue> Inputs) {
  std::string Text = describeValues(Inputs);
  return Text.empty() ? Message() : Message(msg::ForInputs, Text);
}

Message SeriesComparer::difference(const Step &S, size_t I, const Message &Mine,
                                   const Message &Theirs) const {
  std::string Path = pathTo(S.P.Own, I);
  return {!S.P.isResult() ? msg::Leaves
          : Path.empty()  ? msg::Returns
                          : msg::Gives,
          Mine,
          Both.Rules.Baseline,
          Theirs,
          forInputs(Both.Own.Calls[S.P.Call].Before),
          S.P.isResult() ? Path : S.P.Own.Of->Name + Path};
}

/// An integer, or the place in this value that a pointer is to.
std::optional<int64_t> SeriesComparer::countReturned(const BothValues &P) {
  const RecordedValue &Result = Both.Own.Calls[P.Call].After.back();
  if (P.isResult() || Result.Of->Form.Size > sizeof(uint64_t))
    return std::nullopt;
  Decoded All = decode(Result);
  if (All.Scalars.empty())
    return std::nullopt;
  const Scalar &First = All.Scalars.front();
  if (First.Kind == Scalar::Integer && First.Value >= 0)
    return std::min<long double>(First.Value, INT32_MAX);
  const Shape *Buffer = P.Own.Of;
  while (Buffer->IsReference)
    Buffer = Buffer->Parts.data();
  if (First.Kind == Scalar::Address && !Buffer->Parts.empty() &&
      Buffer->Parts[0].Form.Size)
    for (auto [Start, Size] : decode(P.Own).Places)
      if (First.Value >= Start && First.Value <= Start + Size)
        return (First.Value - Start) / Buffer->Parts[0].Form.Size;
  return std::nullopt;
}

/// A status is small, and a length that was given is no news.
bool SeriesComparer::isCount(const Step &S) const {
  return S.Count >= 2 &&
         none_of(Both.Own.Calls[S.P.Call].Before, [&](const RecordedValue &In) {
           return In.Of->is(Kind::Integer) &&
                  any_of(decode(In).Scalars, [&](const Scalar &One) {
                    return One.Value == *S.Count;
                  });
         });
}

bool SeriesComparer::isPastCount(Step &S, size_t I) {
  constexpr int64_t WidestVector = 64;
  const Scalar &X = S.A.Scalars[I], &Y = S.B.Scalars[I];
  if (!S.Count || X.Element < *S.Count || X.Kind == Scalar::Size)
    return false;
  if (!Beyond.First)
    Beyond.First = difference(S, I, describe(X), describe(Y));
  if (!S.OwnBefore || !S.BaseBefore) {
    S.OwnBefore = decode(*S.P.OwnBefore);
    S.BaseBefore = decode(*S.P.BaseBefore);
  }
  auto Wrote = [&](const Decoded &Before, const Scalar &Now) {
    return I >= Before.Scalars.size() || !areSame(Before.Scalars[I], Now);
  };
  bool OwnWrote = Wrote(*S.OwnBefore, X), BaseWrote = Wrote(*S.BaseBefore, Y);
  if (OwnWrote || BaseWrote) {
    Beyond.LooksLikeScratch &=
        OwnWrote != BaseWrote &&
        (X.Element - *S.Count) * int64_t(X.Of->Form.Size) < WidestVector;
    Beyond.AllZeros &= OwnWrote != BaseWrote && !(OwnWrote ? X : Y).Value;
  }
  return true;
}

/// The few members of a small value each have a scale of their own.
long double SeriesComparer::typical(const Decoded &In, size_t I) {
  constexpr size_t Few = 32, LeastSample = 8;
  auto MemberAt = [](const Decoded &D, size_t At) {
    return Member(D.Scalars[At].Of, D.Scalars.size() <= Few ? At : SIZE_MAX);
  };
  if (!Medians) {
    std::map<Member, std::vector<double>> Sizes;
    for (const BothValues &P : Series)
      for (Decoded All = decode(P.Base); auto [At, S] : enumerate(All.Scalars))
        if (S.Kind == Scalar::Float && std::isfinite(S.Value))
          Sizes[MemberAt(All, At)].push_back(std::abs(S.Value));
    Medians.emplace();
    for (const auto &[Key, Own] : Sizes)
      (*Medians)[Key] = Own.size() < LeastSample ? 0 : median(Own);
  }
  return (*Medians)[MemberAt(In, I)];
}

bool SeriesComparer::areAlike(const Step &S, size_t I) {
  const Scalar &X = S.A.Scalars[I], &Y = S.B.Scalars[I];
  if (areSame(X, Y))
    return true;
  if (X.Kind != Scalar::Float || Y.Kind != Scalar::Float)
    return false;
  FloatScale Scale{typical(S.B, I), 0, Both.Rules.Operations / S.OtherFloats};
  ArrayRef<EdgeValue> Picked;
  if (!Both.Rules.Explored.empty())
    Picked = Both.Rules.Explored[S.P.Call].Edges;
  for (const EdgeValue &Edge : Picked)
    if (Edge.IsFloat)
      Scale.Input = std::max(Scale.Input, std::abs(Edge.Value));
  Closeness How = compareFloats(X, Y, Scale, Found.Tolerance);
  // Picked inputs are apt to cancel.
  if (How == Closeness::MayBeRounding && Picked.empty())
    Found.leaveOpen({msg::MayBeRounding, describe(X), describe(Y)});
  return How != Closeness::Apart;
}

/// Gives how many of the next scalars need no comparing, or nothing to stop.
std::optional<size_t> SeriesComparer::compareAddresses(const Step &S,
                                                       size_t I) {
  const Scalar &X = S.A.Scalars[I], &Y = S.B.Scalars[I];
  Message Unknown(msg::HoldsAddress, S.P.name());
  if (!X.Value != !Y.Value) {
    Message Some = msg::AnAddress, Null = "null";
    Found.Difference =
        difference(S, I, X.Value ? Some : Null, Y.Value ? Some : Null);
    return std::nullopt;
  }
  // A made-up pointer that has stayed is followed by its buffer.
  if (!X.Value || (X.Of->is(Kind::Pointer) && I + 1 < S.A.Scalars.size() &&
                   S.A.Scalars[I + 1].Value)) {
    Found.Compared |= S.P.isResult();
    return 0;
  }
  bool OnHeap = X.To.What != values::Reach::Elsewhere && X.To.What == Y.To.What;
  std::optional<NamedPlace> Mine, Theirs;
  if (S.P.isResult() || !OnHeap) {
    Mine = OwnPlaces.find(X.Value, S.P.Call);
    Theirs = BasePlaces.find(Y.Value, S.P.Call);
  }
  if (Mine && Theirs && Mine->Name == Theirs->Name) {
    Found.Compared = Found.Telling = true;
    if (Mine == Theirs && X.Following == Y.Following)
      return X.Following;
    if (Mine == Theirs || Mine->Run != Theirs->Run)
      Found.leaveOpen(Unknown);
    else
      Found.Difference =
          difference(S, I, {msg::ByteOf, Mine->Offset, Mine->Name},
                     {msg::ByteNumber, Theirs->Offset});
    return std::nullopt;
  }
  if (OnHeap && X.To.Value == Y.To.Value) {
    Found.Compared = true;
    Found.Telling |= X.To.What == values::Reach::Hashed;
    return 0;
  }
  // Nothing is written through a pointer to a function or to a constant.
  if (!OnHeap && !X.Of->Form.Writable && X.Of->is(Kind::Address) &&
      S.P.OwnBefore && S.P.OwnBefore->Hash == S.P.Own.Hash &&
      S.P.BaseBefore->Hash == S.P.Base.Hash && X.Following == Y.Following)
    return X.Following;
  Found.leaveOpen(Unknown);
  return X.Following == Y.Following ? std::optional(X.Following) : std::nullopt;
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

/// False if the scalars that follow are not to be compared.
bool SeriesComparer::compareNumbers(Step &S, size_t I) {
  const Scalar &X = S.A.Scalars[I], &Y = S.B.Scalars[I];
  bool IsSize = X.Kind == Scalar::Size;
  int Varying = Both.OwnVaries.Values.contains(X.Of) +
                Both.BaseVaries.Values.contains(Y.Of);
  if (Varying == 1) {
    Found.leaveOpen({msg::UnstableOnOneSide, S.P.name()});
  } else if (Varying &&
             !(areSame(X, Y) && (X.Element >= 0 || X.Kind == Scalar::Opaque))) {
    // One number may be a time or an address, but many hide the others.
    Message Reason(msg::IsUnstable, S.P.name());
    X.Element < 0 && X.Kind <= Scalar::Float ? Found.leaveOut(Reason)
                                             : Found.leaveOpen(Reason);
  } else if (areAlike(S, I)) {
    Found.Compared |= !IsSize || !X.Value;
    Found.Telling |= !IsSize && X.Value;
    return true;
  } else if (X.Kind == Scalar::Opaque) {
    Found.leaveOpen(X.Of->Type.empty()
                        ? Message(msg::OtherBytes, S.P.name())
                        : Message(msg::HoldsOpaque, S.P.name(), X.Of->Type));
  } else if (IsSize && X.Of->is(Kind::Address)) {
    // A string ends by itself, however much room it has.
    if (I == 1 && X.Of->Parts[0].Form.IsText)
      return true;
    Found.leaveOpen({msg::OtherRoom, S.P.name()});
  } else if (Both.Rules.UsesUnordered && isPermutation(S.A, S.B)) {
    Found.leaveOpen({msg::OtherOrder, S.P.name()});
    return false;
  } else if (!isPastCount(S, I)) {
    Found.Difference = difference(S, I, describe(X), describe(Y));
    return false;
  }
  return !IsSize;
}

void SeriesComparer::compareCall(const BothValues &P) {
  Step S{P, decode(P.Own), decode(P.Base), countReturned(P)};
  ReturnsCount |= isCount(S);
  for (auto [X, Y] : zip(S.A.Scalars, S.B.Scalars))
    S.OtherFloats += X.Kind == Scalar::Float && !areSame(X, Y);
  auto KindOf = [](const Scalar &One) {
    return One.Kind == Scalar::Float ? Scalar::Integer : One.Kind;
  };
  Message Unlike(msg::OtherType, P.name());
  for (size_t I = 0; I < std::min(S.A.Scalars.size(), S.B.Scalars.size());
       ++I) {
    if (KindOf(S.A.Scalars[I]) != KindOf(S.B.Scalars[I]))
      return Found.leaveOpen(Unlike);
    if (S.A.Scalars[I].Kind != Scalar::Address) {
      if (!compareNumbers(S, I))
        return;
    } else if (std::optional<size_t> Skipped = compareAddresses(S, I)) {
      I += *Skipped;
    } else {
      return;
    }
  }
  if (S.A.Truncated || S.B.Truncated)
    Found.leaveOpen({msg::TooLarge, P.name()});
  else if (S.A.Scalars.size() != S.B.Scalars.size())
    Found.leaveOpen(Unlike);
}

void SeriesComparer::run() {
  const Shape &Own = *Series.front().Own.Of, &Base = *Series.front().Base.Of;
  auto Members = [](const Shape &S) {
    return S.is(Kind::Record) ? S.Parts.size() : 1;
  };
  if (Members(Own) != Members(Base) && Members(Own) > 1 && Members(Base) > 1)
    return Found.leaveOpen({msg::OtherType, Series.front().name()});
  auto NeedsLook = [&](const Shape &S) {
    return S.is(Kind::Address) || Both.OwnVaries.Values.contains(&S) ||
           Both.BaseVaries.Values.contains(&S);
  };
  bool HashWillDo = !Own.any(NeedsLook) && !Base.any(NeedsLook);
  for (const BothValues &P : Series) {
    if (Found.Difference)
      return;
    if (!HashWillDo || P.Own.Hash != P.Base.Hash) {
      compareCall(P);
      continue;
    }
    Found.Compared = true;
    if (!Found.Telling) {
      Decoded All = decode(P.Own);
      Found.Telling = All.Truncated || any_of(All.Scalars, [](const Scalar &S) {
                        return S.Value && S.Kind != Scalar::Size &&
                               S.Kind != Scalar::Address;
                      });
    }
  }
  if (!Beyond.First || Found.Difference)
    return;
  Message Reason(msg::PastCount, Series.front().name());
  if (!ReturnsCount || (Beyond.AllZeros && Beyond.LooksLikeScratch))
    Found.Difference = Beyond.First;
  else
    Beyond.LooksLikeScratch ? Found.leaveOut(Reason) : Found.leaveOpen(Reason);
}

void compareSeries(ArrayRef<BothValues> Series, Sides &Both) {
  if (!Series.empty())
    SeriesComparer(Series, Both).run();
}

} // namespace jitbench
