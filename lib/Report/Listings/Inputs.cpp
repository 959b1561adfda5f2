// Made-up inputs, written as default arguments.

#include "jitbench/Core/Units.h"
#include "jitbench/Report/Listings.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"
#include <cmath>
#include <set>

using namespace llvm;

namespace jitbench {

using values::Kind;

/// Of a run, so many elements are written out.
constexpr uint64_t Shown = 2;

static std::string realText(double Value) {
  std::string Text;
  raw_string_ostream(Text) << format("%.3g", Value);
  return Text;
}

/// The \p Nth of some typical values.
static std::string exampleOf(const Shape &S, unsigned Nth = 0);

static std::string listOf(const Shape &Element, uint64_t Count) {
  std::vector<std::string> Values;
  for (unsigned I = 0; I < std::min(Count, Shown); ++I)
    Values.push_back(exampleOf(Element, I));
  return "{" + join(Values, ", ") + "}";
}

static std::string bufferOf(const Shape &S) {
  const Shape &Element = S.Parts[0];
  uint64_t Count = S.Form.Before + S.Form.Count;
  return "new " +
         (Element.is(Kind::Array) ? "__typeof__(" + Element.Type + ")"
                                  : Element.Type) +
         "[" + std::to_string(Count) + "]" +
         (Element.Form.IsText && Element.Form.Size == 1 && Count > 8
              ? "{\"made up\"}"
              : listOf(Element, Count)) +
         (S.Form.Before ? " + " + std::to_string(S.Form.Before) : "");
}

static std::string argumentsOf(const Shape &Record, unsigned Nth) {
  std::vector<std::string> Values;
  for (const Shape &Part : Record.Parts)
    Values.push_back(exampleOf(Part, Nth++));
  return join(Values, ", ");
}

static std::string exampleOf(const Shape &S, unsigned Nth) {
  const values::Node &Form = S.Form;
  double Share = std::fmod(0.7 + 0.618 * Nth, 1);
  switch (Form.What) {
  case Kind::Integer:
    if (Form.IsText)
      return {'\'', static_cast<char>('a' + Share * 26), '\''};
    if (S.Type == "bool")
      return Form.High ? "true" : "false";
    if (Form.Low == Form.High)
      return S.Signed ? std::to_string(Form.Low)
                      : std::to_string(uint64_t(Form.Low));
    return std::to_string(std::clamp<int64_t>(
        Share * std::min<int64_t>(Form.High, 1000), Form.Low, Form.High));
  case Kind::Float:
    return realText(Form.Least + Share * (Form.Most - Form.Least));
  case Kind::Choice:
    return S.Parts[Nth % S.Parts.size()].Name;
  case Kind::Record:
    return S.Parts.size() == 1 && S.Parts[0].Name.empty() &&
                   S.Parts[0].is(Kind::Array)
               ? argumentsOf(S, Nth)
               : "{" + argumentsOf(S, Nth) + "}";
  case Kind::Array:
    return listOf(S.Parts[0], Form.Count);
  case Kind::Pointer:
    if (!S.IsReference)
      return bufferOf(S);
    if (std::string Value = exampleOf(S.Parts[0], Nth); !Form.Writable)
      return Value;
    else if (Value.starts_with(S.Parts[0].Type + "("))
      return "*new " + Value;
    else
      return "*new " + S.Parts[0].Type +
             (Value.starts_with("{") ? Value : "(" + Value + ")");
  case Kind::Container:
    if (S.Holds == Shape::Optional)
      return exampleOf(S.Parts[0], Nth);
    if (S.Holds == Shape::Set)
      return listOf(S.Parts[0], Form.Count);
    return S.Type + "(" +
           (S.Holds == Shape::View
                ? bufferOf(S) + ", " + std::to_string(Form.Count)
                : std::to_string(Form.Count) + ", " +
                      exampleOf(S.Parts[0], Nth)) +
           ")";
  case Kind::Constructed:
    return S.Type + "(" + argumentsOf(S.Parts[0], Nth) + ")";
  default:
    return "{}";
  }
}

using Phrases =
    SetVector<std::string, std::vector<std::string>, std::set<std::string>>;

static void listRanges(const Shape &S, Phrases &Found) {
  const values::Node &Form = S.Form;
  uint64_t Choices = uint64_t(Form.High) - uint64_t(Form.Low) + 1;
  if (Form.IsText)
    Found.insert("letters and spaces");
  else if (S.is(Kind::Choice))
    Found.insert("any enumerator");
  else if (S.is(Kind::Integer) &&
           (!Choices || (Form.Bits < 64 && Choices >> Form.Bits) ||
            S.Type == "bool") &&
           Choices != 1)
    Found.insert("any value");
  else if (S.is(Kind::Integer) && Choices != 1)
    Found.insert(std::to_string(Form.Low) + " to " + std::to_string(Form.High));
  else if (S.is(Kind::Float) && Form.Least != Form.Most)
    Found.insert(realText(Form.Least) + " to " + realText(Form.Most));
  else if (S.is(Kind::Link))
    Found.insert("linked in order");
  for (const Shape &Part : ArrayRef(S.Parts).take_front(
           S.is(Kind::Record) ? S.Parts.size() : !S.is(Kind::Choice)))
    listRanges(Part, Found);
}

static std::string remarkOn(const Shape &P, bool Steady) {
  constexpr size_t MaxRanges = 3;
  Phrases Ranges;
  listRanges(P, Ranges);
  if (Ranges.empty())
    return "";
  const Shape &Own = P.IsReference ? P.Parts[0] : P;
  return (Own.hasBuffer() && Own.Form.Count > 1
              ? "all " +
                    formatCount(Own.Form.Terminated
                                    ? Own.Form.Length
                                    : Own.Form.Before + Own.Form.Count) +
                    ": "
              : "") +
         join(Ranges.getArrayRef().take_front(MaxRanges), ", ") +
         (Ranges.size() > MaxRanges ? ", …" : "") +
         (P.hasBuffer() && !P.Form.Fresh ? "; made once"
          : Steady                       ? "; new for each batch"
                                         : "; new for each call");
}

std::vector<MadeUpInput> describeInputs(ArrayRef<Shape> Parameters,
                                        bool Steady) {
  std::vector<MadeUpInput> Inputs;
  for (const Shape &P : Parameters) {
    if (!P.Form.MadeUp)
      continue;
    MadeUpInput &Own = Inputs.emplace_back(
        MadeUpInput{P.Name, P.Declaration, exampleOf(P), remarkOn(P, Steady)});
    for (const Shape &Start : Parameters)
      if (P.is(Kind::End) && Start.is(Kind::Pointer) &&
          Start.Form.Offset == P.Form.Offset + P.Form.Low)
        Own.Value = Start.Name + " + " + std::to_string(Start.Form.Length);
  }
  return Inputs;
}

} // namespace jitbench
