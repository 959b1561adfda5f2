#include "jitbench/Inputs/Data.h"
#include "llvm/ADT/Sequence.h"
#include <bit>
#include <cmath>

using namespace llvm;

namespace jitbench {

using values::Kind;
using values::Pattern;
using Shapes = std::vector<Shape>;

namespace {
/// Says whether it has changed the number. The buffer is null for a scalar.
using Change = std::function<bool(Shape &Number, Shape *Buffer)>;

struct Candidate {
  Shapes Data;
  std::vector<Reach> Sides;
  Unreached Left = Unreached::Nothing;
  size_t Worst = 0;

  double sum(double Reach::*Figure) const {
    double Sum = 0;
    for (const Reach &Side : Sides)
      Sum += Side.*Figure;
    return Sum;
  }
};
} // namespace

static bool apply(Shape &S, Shape *Buffer, const Change &Do) {
  if (S.is(Kind::Integer) || S.is(Kind::Float))
    return !S.Fixed && S.Role != Shape::Length && Do(S, Buffer);
  if (S.is(Kind::Choice))
    return false;
  bool Changed = false,
       IsRun = (S.hasBuffer() || S.is(Kind::Array)) && S.Form.Count > 1;
  for (Shape &Part : MutableArrayRef(S.Parts).take_front(
           S.is(Kind::Record) ? S.Parts.size() : 1))
    Changed |= apply(Part, IsRun ? &S : Buffer, Do);
  return Changed;
}

static bool allows(const Shape &Number, const Shape *Buffer, int64_t Value) {
  return Number.is(Kind::Integer) && Value >= Number.Form.Low &&
         Value <= Number.Form.High &&
         (Value || !Buffer || !Buffer->Form.Terminated);
}

/// Constants have a sign, whether or not the number does.
static std::vector<int64_t> constantsFor(const Shape &Number,
                                         const Shape *Buffer) {
  std::vector<int64_t> Found;
  for (int64_t Value : Number.Constants) {
    if (!Number.Signed && Number.Form.Bits < 64)
      Value &= static_cast<int64_t>(maxUIntN(Number.Form.Bits));
    if (allows(Number, Buffer, Value) && Found.size() < values::MaxListed)
      Found.push_back(Value);
  }
  return Found;
}

static bool list(Shape &Number, Pattern How, ArrayRef<int64_t> Values) {
  if (Values.empty())
    return false;
  Number.Form.Data = How;
  Number.Form.Listed.Count = Values.size();
  llvm::copy(Values, Number.Form.Listed.Values);
  return true;
}

static Change asText(Pattern How) {
  return [How](Shape &Number, Shape *Buffer) {
    values::Node &Form = Number.Form;
    if (!Buffer || (Form.Size > 1 && !Form.IsText) ||
        !allows(Number, Buffer, ' ') || !allows(Number, Buffer, 'z') ||
        (How == Pattern::Text && Form.IsText))
      return false;
    Form.Data = How;
    return true;
  };
}

/// The first is a plain value, and the others are what the code compares with.
static Change asConstant(size_t Nth) {
  return [Nth](Shape &Number, Shape *Buffer) {
    values::Node &Form = Number.Form;
    if (Buffer && Number.is(Kind::Float) && !Nth) {
      Form.Data = Pattern::Listed;
      return true;
    }
    std::vector<int64_t> Values = constantsFor(Number, Buffer);
    int64_t Plain =
        Form.IsText ? 'a' : std::clamp<int64_t>(1, Form.Low, Form.High);
    Values.insert(Values.begin(), Plain);
    return Buffer && Nth < Values.size() &&
           list(Number, Pattern::Listed, Values[Nth]);
  };
}

static Change asCompared(Pattern How, bool InBuffers, bool InScalars) {
  return [=](Shape &Number, Shape *Buffer) {
    return (Buffer ? InBuffers : InScalars) &&
           list(Number, How, constantsFor(Number, Buffer));
  };
}

static bool asSorted(Shape &Number, Shape *Buffer) {
  return Buffer && !std::exchange(Number.Form.Sorted, true);
}

static bool asAnother(Shape &, Shape *Buffer) {
  return Buffer && !std::exchange(Buffer->Form.LikeOthers, true);
}

static Change asExtreme(int64_t values::Node::*End, bool InBuffers) {
  return [=](Shape &Number, Shape *Buffer) {
    return bool(Buffer) == InBuffers && Number.is(Kind::Integer) &&
           Number.Role == Shape::Plain &&
           list(Number, Pattern::Listed, Number.Form.*End);
  };
}

/// Buffers are the same only if one's being a string holds for all. False if
/// there are no two.
static bool makeAlike(Shapes &Parameters) {
  std::vector<Shape *> Buffers;
  for (Shape &P : Parameters)
    P.visit([&](Shape &S) {
      if (S.Form.LikeOthers)
        Buffers.push_back(&S);
    });
  for (const Shape *Model : Buffers)
    for (Shape *Own : Buffers)
      if (Model->Form.Terminated && Model->Parts[0].Form.IsText &&
          Own->is(Kind::Pointer) &&
          Own->Parts[0].Form.Size == Model->Parts[0].Form.Size &&
          Own->Form.Length == Model->Form.Length) {
        makeText(*Own);
        Own->Form.Count = std::max(Own->Form.Count, Own->Form.Length + 1);
      }
  return Buffers.size() != 1;
}

/// The plainest come first. Data that already gets through only gives way to
/// text that is more like real text, so that a sort keeps its shuffled data.
static std::vector<Shapes> alternativesTo(const Shapes &Plain,
                                          bool GetsThrough) {
  Change SomeCompared = [](Shape &Number, Shape *Buffer) {
    return Number.Form.Size == 1 &&
           asCompared(Pattern::Mixed, true, false)(Number, Buffer);
  };
  Change UnlikeOthers = [Done = false](Shape &Number, Shape *Buffer) mutable {
    return !Done && (Done = asText(Pattern::Digits)(Number, Buffer));
  };
  std::vector<Change> Changes{asText(Pattern::Words), SomeCompared};
  if (!GetsThrough)
    Changes = {asAnother,
               asText(Pattern::Text),
               asText(Pattern::Digits),
               asText(Pattern::Letters),
               asSorted,
               asText(Pattern::Words),
               UnlikeOthers,
               asCompared(Pattern::Listed, false, true),
               asCompared(Pattern::Listed, true, false),
               asCompared(Pattern::Listed, true, true),
               asCompared(Pattern::Mixed, true, true),
               asConstant(0),
               asConstant(1),
               asConstant(2),
               asExtreme(&values::Node::Low, false),
               asExtreme(&values::Node::High, false),
               asExtreme(&values::Node::High, true)};
  std::vector<Shapes> All;
  for (const Change &Do : Changes) {
    Shapes Other = Plain;
    bool Changed = false;
    for (Shape &P : Other)
      Changed |= P.Form.MadeUp && apply(P, nullptr, Do);
    if (Changed && makeAlike(Other) && none_of(All, [&](const Shapes &Known) {
          return haveSameValues(Known, Other);
        }))
      All.push_back(std::move(Other));
  }
  return All;
}

static const Shape *longestOf(const Shapes &Parameters, uint64_t &Length) {
  const Shape *Longest = nullptr;
  anyMadeUp(Parameters, [&](const Shape &S) {
    uint64_t Own = S.Role == Shape::Length     ? S.Form.High
                   : S.hasBuffer() && S.Walked ? S.Form.Length
                                               : 0;
    if (Own > Length || (Own == Length && S.Fixed)) {
      Longest = &S;
      Length = Own;
    }
    return false;
  });
  return Longest;
}

static Shapes scaled(Shapes Parameters, double Factor) {
  auto Scale = [&](auto Value) {
    return static_cast<decltype(Value)>(std::llround(Value * Factor));
  };
  for (Shape &P : Parameters)
    P.visit([&](Shape &S) {
      values::Node &Form = S.Form;
      if (S.is(Kind::Integer) &&
          (S.Role == Shape::Length || (S.Role == Shape::Index && Factor < 1))) {
        Form.Low = Scale(Form.Low);
        Form.High =
            std::max(Form.Low, Scale(Form.High) - (S.Role == Shape::Index));
      } else if (S.is(Kind::End) && Form.Length) {
        Form.Count = Form.Count / Form.Length * Scale(Form.Length);
      } else if (S.hasBuffer() && S.Walked) {
        Form.Length = Scale(Form.Length);
        Form.Count = S.is(Kind::Container)
                         ? Form.Length
                         : std::max(Form.Count, Scale(Form.Count) + 1);
      }
    });
  return Parameters;
}

/// Calls that get through their input do more on a longer one. Gives the first
/// benchmark that does not.
static std::optional<size_t> findStopping(const Candidate &C,
                                          ReachFinder Find) {
  constexpr uint64_t TooShortToTell = 64, Usual = 1024;
  constexpr double LeastShare = 0.2, Quick = 20'000;
  uint64_t Length = 0;
  const Shape *Longest = longestOf(C.Data, Length);
  if (!Length || C.Sides.empty() ||
      anyMadeUp(C.Data, std::mem_fn(&Shape::Bisected)) ||
      !anyMadeUp(C.Data, [](const Shape &S) { return S.Steers || S.Scanned; }))
    return std::nullopt;
  auto At = [&](uint64_t Wanted) {
    return Find(scaled(C.Data, static_cast<double>(Wanted) / Length),
                /*Brief=*/true);
  };
  if (Length >= TooShortToTell &&
      std::ranges::equal(C.Sides, At(Length / 2),
                         [&](const Reach &Whole, const Reach &Half) {
                           return Whole.Instructions - Half.Instructions >=
                                  static_cast<double>(Length);
                         }))
    return std::nullopt;

  // Powers of two leave a vector loop no tail. All points of a sweep are judged
  // alike.
  uint64_t Long =
      Longest->Fixed && Length < Usual && C.sum(&Reach::Instructions) < Quick
          ? Usual
          : std::bit_floor(Length);
  if (Long < TooShortToTell)
    return std::nullopt;
  for (auto [Index, Whole, Half, Quarter] :
       zip(seq(C.Sides.size()), At(Long), At(Long / 2), At(Long / 4)))
    if (double Added = Whole.Instructions - Half.Instructions;
        Added < std::min(LeastShare * Whole.Instructions, Long / 2.0) ||
        Half.Instructions - Quarter.Instructions < Added / 8)
      return Index;
  return std::nullopt;
}

static bool missesMostCode(const Reach &Side) {
  constexpr size_t FewLines = 3;
  return Side.Missed.size() > FewLines &&
         3 * Side.Missed.size() > 2 * Side.Lines;
}

static Candidate judge(Shapes Data, std::vector<Reach> Sides,
                       ReachFinder Find) {
  Candidate C{std::move(Data), std::move(Sides)};
  if (std::optional<size_t> Stopping = findStopping(C, Find)) {
    C.Left = Unreached::Input;
    C.Worst = *Stopping;
  } else if (auto Poor = find_if(C.Sides, missesMostCode);
             Poor != C.Sides.end()) {
    C.Left = Unreached::Code;
    C.Worst = Poor - C.Sides.begin();
  }
  return C;
}

/// Other data may lead to writes that no trial has seen yet.
static Shapes withWritableFresh(Shapes Parameters) {
  for (Shape &P : Parameters)
    P.visit([](Shape &S) {
      S.Form.Fresh |= S.is(Kind::Pointer) && S.any([](const Shape &Part) {
        return Part.Form.Writable;
      });
    });
  return Parameters;
}

/// The first, unless another reaches clearly more code, or far more of the
/// input.
static auto plainestOf(std::vector<Candidate> &All, bool ByWork) {
  constexpr double MoreCode = 1.25, MoreWork = 1.7;
  auto Best = All.begin();
  for (auto Each = All.begin(); Each != All.end(); ++Each)
    if (double Gain =
            Each->sum(&Reach::CodeBytes) / Best->sum(&Reach::CodeBytes);
        Gain > MoreCode || (ByWork && Gain >= 1 &&
                            Each->sum(&Reach::Instructions) >
                                MoreWork * Best->sum(&Reach::Instructions)))
      Best = Each;
  return Best;
}

ChosenData chooseData(Shapes &Parameters, const Trial &Plain, TrialRunner Try,
                      ReachFinder Find) {
  constexpr double MostCode = 0.8, HalfOfCode = 0.5;
  if (Plain.Sides.empty())
    return {Plain};
  Candidate First = judge(Parameters, Plain.Sides, Find);
  bool GetsThrough = First.Left == Unreached::Nothing;
  if (GetsThrough && (!anyMadeUp(Parameters, std::mem_fn(&Shape::Steers)) ||
                      First.sum(&Reach::CodeBytes) >
                          MostCode * First.sum(&Reach::EnteredBytes)))
    return {Plain};

  std::vector<Candidate> Suitable;
  if (GetsThrough)
    Suitable.push_back(First);
  for (Shapes &Other : alternativesTo(Parameters, GetsThrough)) {
    Shapes Renewed = withWritableFresh(Other);
    Candidate C = judge(Renewed, Find(Renewed, /*Brief=*/false), Find);
    if (C.Sides.empty() || C.Left != Unreached::Nothing)
      continue;
    C.Data = std::move(Other);
    Suitable.push_back(C);
    // Sorted data may get only halfway.
    if (!GetsThrough &&
        !anyMadeUp(C.Data, [](const Shape &S) { return S.Form.Sorted; }) &&
        C.sum(&Reach::CodeBytes) > HalfOfCode * C.sum(&Reach::EnteredBytes))
      break;
  }
  for (auto Best = plainestOf(Suitable, !GetsThrough); Best != Suitable.end();
       Suitable.erase(Best), Best = plainestOf(Suitable, !GetsThrough)) {
    if (haveSameValues(Best->Data, Parameters))
      return {Plain};
    if (Trial Outcome = tryAndMend(Best->Data, /*Patient=*/false, Try);
        Outcome.Error.empty()) {
      Parameters = Best->Data;
      Outcome.Disputed = Plain.Disputed;
      return {Outcome};
    }
  }

  // Some code looks at a few elements by its nature, and has no loop over all.
  const Reach &Furthest = First.Sides[First.Worst];
  bool Scans = First.Left == Unreached::Input &&
               anyMadeUp(Parameters, std::mem_fn(&Shape::Scanned));
  return {Plain,
          Scans                      ? Unreached::Input
          : missesMostCode(Furthest) ? Unreached::Code
                                     : Unreached::Nothing,
          Furthest};
}

Trial reuseBuffers(Shapes &Parameters, const Trial &Fresh, TrialRunner Try) {
  // The timer's own instructions are spread more thinly.
  constexpr double OfSections = 32, Tolerance = 0.01;
  if (Fresh.Sides.empty() ||
      !all_of(Fresh.Sides, std::mem_fn(&Reach::OnePath)) ||
      anyMadeUp(Parameters, std::mem_fn(&Shape::Divided)))
    return Fresh;
  Shapes Other = Parameters;
  bool Changed = false;
  for (Shape &P : Other)
    if (P.Form.MadeUp && P.Form.Fresh && P.Locator.empty() &&
        bytesBehind(P) > SmallBytes &&
        (P.is(Kind::Pointer) || P.Holds == Shape::View))
      Changed = P.Form.Reused = true;
  Trial Again = Changed ? Try(Other, /*Patient=*/false) : Trial();
  if (!Again.Error.empty() || Again.Seen.SawDenormal ||
      Again.Seen.SawNonFinite ||
      !std::ranges::equal(
          Fresh.Sides, Again.Sides, [](const Reach &A, const Reach &B) {
            return B.OnePath && std::abs(A.Instructions - B.Instructions) <=
                                    OfSections + Tolerance * A.Instructions;
          }))
    return Fresh;
  Parameters = Other;
  Again.Disputed = Fresh.Disputed;
  return Again;
}

} // namespace jitbench
