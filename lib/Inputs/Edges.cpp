#include "Edges.h"
#include <bit>
#include <cfloat>
#include <cmath>
#include <map>

using namespace llvm;

namespace jitbench {

using Wide = long double;

namespace {
/// Keeps each value once, if the type has it.
class EdgeList {
public:
  explicit EdgeList(const Shape &S);
  void add(Wide Value, bool IsCompared = false) {
    if (Value >= Least && Value <= Most)
      Values[{std::abs(Value), Value}] |= IsCompared;
  }
  std::vector<EdgeValue> inOrder() const;

  /// The limits of the type, and the range that is timed.
  Wide Least, Most, Low, High;

private:
  std::map<std::pair<Wide, Wide>, bool> Values;
};
} // namespace

double largestFloat(const values::Node &Float) {
  constexpr unsigned HalfBits = 11;
  constexpr double HalfMax = 65504, BrainMax = 0x1.fep127;
  return Float.Bits > FLT_MANT_DIG    ? DBL_MAX
         : Float.Bits == FLT_MANT_DIG ? FLT_MAX
         : Float.Bits == HalfBits     ? HalfMax
                                      : BrainMax;
}

EdgeList::EdgeList(const Shape &S) {
  const values::Node &Form = S.Form;
  if (S.is(values::Kind::Float)) {
    Most = largestFloat(Form);
    Least = -Most;
    Low = Form.Least;
    High = Form.Most;
    return;
  }
  bool Signed = S.Signed || Form.Bits > 64;
  Most = std::ldexp(Wide(1), int(std::min(Form.Bits, 64U) - Signed)) - 1;
  Least = Signed ? -Most - 1 : 0;
  // Any value of 64 bits without a sign has the bounds of one with a sign.
  bool IsWhole = !Signed && Form.Low < 0;
  Low = IsWhole ? Least : Form.Low;
  High = IsWhole ? Most : Form.High;
}

std::vector<EdgeValue> EdgeList::inOrder() const {
  std::vector<EdgeValue> Found;
  for (auto [Key, IsCompared] : Values)
    Found.push_back(
        {0, Key.second, (Key.second > High) - (Key.second < Low), IsCompared});
  return Found;
}

static void addFloatConstants(const Shape &S, EdgeList &All) {
  for (int64_t Bits : S.Constants) {
    auto Value = std::bit_cast<double>(Bits);
    All.add(Value, true);
    // The neighbours of zero are denormal, and right code may flush those.
    for (float Way : {-INFINITY, INFINITY})
      All.add(!Value                       ? std::copysign(0x1p-20, Way)
              : S.Form.Bits > FLT_MANT_DIG ? std::nextafter(Value, double(Way))
                                           : std::nextafter(float(Value), Way),
              true);
  }
}

static void addIntegerConstants(const Shape &S, EdgeList &All) {
  // A loop up to such a bound would not end in time.
  constexpr Wide LongestLoop = 1 << 16;
  for (int64_t Constant : S.Constants) {
    // A comparison does not say whether its constant has a sign.
    Wide Value =
        Constant < 0 && !All.Least ? All.Most + 1 + Constant : Constant;
    for (int Step : {-1, 0, 1})
      if (S.Role == Shape::Plain || Value <= std::max(All.High, LongestLoop))
        All.add(Value + Step, true);
  }
}

std::vector<EdgeValue> edgesOf(const Shape &S) {
  EdgeList All(S);
  bool IsFloat = S.is(values::Kind::Float),
       IsFree = !S.Bounded && S.Role == Shape::Plain;
  IsFloat ? addFloatConstants(S, All) : addIntegerConstants(S, All);
  for (Wide Value : {0, 1, 2, -1})
    if (IsFree || (Value >= All.Low && Value <= All.High) ||
        (!Value && S.Role != Shape::Index && All.Low != All.High))
      All.add(Value);
  if (!IsFloat && !S.Form.IsText) {
    All.add(All.Low);
    All.add(All.High);
  }
  for (Wide Step : {0, 1})
    if (IsFree) {
      All.add(All.Least + Step);
      All.add(All.Most - Step);
    }
  return All.inOrder();
}

std::vector<EdgeValue> powersFor(const Shape &S) {
  EdgeList All(S);
  for (int Base : {2, 10})
    for (int Exponent = 1; std::pow(Wide(Base), Exponent) <= All.Most;
         ++Exponent)
      for (Wide Power = std::pow(Wide(Base), Exponent);
           Wide Value : {Power - 1, Power})
        if (Value >= All.Low && Value <= All.High)
          All.add(Value);
  return All.inOrder();
}

} // namespace jitbench
