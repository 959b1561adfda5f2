#include "jitbench/Inputs/Shape.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

using values::Kind;

void Shape::narrow(int64_t Low, int64_t High) {
  // Any value of 64 bits without a sign has the bounds of one with a sign.
  if (Low <= Form.Low && High >= Form.High)
    return;
  Low = std::max({Low, Form.Low, Signed ? Low : 0});
  High = std::min(High, Form.High);
  if (!is(Kind::Integer) || Fixed || Low > High)
    return;
  Form.Low = Low;
  Form.High = High;
  Form.IsText &= Low <= ' ' && High >= 'z';
}

void Shape::visit(function_ref<void(Shape &)> Do) {
  Do(*this);
  for (Shape &Part : Parts)
    Part.visit(Do);
}

bool Shape::any(function_ref<bool(const Shape &)> Test) const {
  return Test(*this) ||
         any_of(Parts, [&](const Shape &Part) { return Part.any(Test); });
}

Shape integerShape(uint64_t Size, unsigned Bits, bool Signed) {
  bool Whole = Bits >= 64;
  return {.Form = {.What = Kind::Integer,
                   .Size = Size,
                   .Align = PowerOf2Ceil(Size),
                   .Bits = Bits,
                   .Low = Whole    ? INT64_MIN
                          : Signed ? minIntN(Bits)
                                   : 0,
                   .High = Whole    ? INT64_MAX
                           : Signed ? maxIntN(Bits)
                                    : static_cast<int64_t>(maxUIntN(Bits))},
          .Signed = Signed};
}

/// The logarithms of this range average zero, so that a long product neither
/// overflows nor vanishes. Sums of it do not cancel.
Shape floatShape(uint64_t Size, unsigned Precision) {
  return {{.What = Kind::Float,
           .Size = Size,
           .Align = Size,
           .Bits = Precision,
           .Least = 0.5,
           .Most = 1.6}};
}

Shape arrayShape(Shape Element, uint64_t Count, uint64_t Size) {
  return {.Form = {.What = Kind::Array,
                   .Size = Size,
                   .Align = alignmentOf(Element),
                   .Count = Count},
          .Parts = {std::move(Element)}};
}

Shape pointerShape(Shape Element) {
  return {.Form = {.What = Kind::Pointer,
                   .Size = sizeof(void *),
                   .Align = alignmentOf(Element),
                   .Count = 1},
          .Parts = {std::move(Element)}};
}

void makeText(Shape &Pointer) {
  Pointer.Parts[0].Form.IsText = Pointer.Form.Terminated = Pointer.Walked =
      true;
}

bool fixTo(Shape &Parameter, StringRef Value) {
  Shape *Own = &Parameter;
  if (Own->IsReference)
    Own = &Own->Parts[0];
  std::string Digits = Value.trim().str();
  if (Digits.size() == 3 && Digits[0] == '\'')
    Digits = std::to_string(Digits[1]);
  if (Digits == "true" || Digits == "false")
    Digits = std::to_string(Digits == "true");
  erase(Digits, '\'');
  StringRef Text = StringRef(Digits).rtrim("uUlL");

  values::Node &Form = Own->Form;
  int64_t Whole = 0;
  uint64_t Unsigned = 0;
  double Real = 0;
  bool IsReal =
      to_float(Text.starts_with("0x") ? Text : Text.rtrim("fF"), Real);
  if (Own->is(Kind::Float) && IsReal) {
    Form.Least = Form.Most = Real;
    return Own->Fixed = true;
  }
  if (!Text.getAsInteger(0, Unsigned))
    Whole = Unsigned;
  else if (Text.getAsInteger(0, Whole) && IsReal && Real == std::floor(Real) &&
           std::abs(Real) < 0x1p63)
    Whole = Real;
  else if (Text.getAsInteger(0, Whole))
    return false;

  if (Own->hasBuffer() && Whole >= 0 && !Own->Fixed) {
    Form.Length = Whole;
    Form.Count = Whole + Form.Terminated;
    return Own->Fixed = true;
  }
  if (!Own->is(Kind::Integer) && !Own->is(Kind::Choice))
    return false;
  Form.What = Kind::Integer;
  Form.Low = Form.High = Whole;
  Form.IsText = false;
  Own->Parts.clear();
  return Own->Fixed = true;
}

uint64_t alignmentOf(const Shape &S) {
  return S.hasBuffer() || S.is(Kind::Constructed) ? MinAlign(S.Form.Size, 64)
                                                  : S.Form.Align;
}

} // namespace jitbench
