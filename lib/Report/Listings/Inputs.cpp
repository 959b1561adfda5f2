// Says what made-up inputs are.

#include "jitbench/Core/Units.h"
#include "jitbench/Report/Listings.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <set>

using namespace llvm;

namespace jitbench {

using values::Kind;
using values::Pattern;

static std::string realText(double Value) {
  std::string Text;
  raw_string_ostream(Text) << format("%.3g", Value);
  return Text;
}

static std::string integerText(const Shape &S, int64_t Value) {
  if (S.Type == "bool")
    return Value ? "true" : "false";
  if (S.Form.Size == 1 && S.Form.Data != Pattern::None && Value >= ' ' &&
      Value <= '~')
    return {'\'', static_cast<char>(Value), '\''};
  return S.Signed ? std::to_string(Value) : std::to_string(uint64_t(Value));
}

/// Empty unless every call gets the same number.
static std::string valueOf(const Shape &S) {
  const values::Node &Form = S.Form;
  if (S.IsReference)
    return valueOf(S.Parts[0]);
  if (S.is(Kind::Integer) && Form.Low == Form.High)
    return integerText(S, Form.Low);
  std::string Text = S.is(Kind::Address) ? "0" : "";
  if (S.is(Kind::Float) && Form.Least == Form.Most)
    raw_string_ostream(Text) << format("%.15g", Form.Least);
  return Text;
}

static std::string describePattern(const Shape &S) {
  const values::Node &Form = S.Form;
  const char *Names[] = {"", "letters and spaces", "letters", "digits",
                         "words that repeat"};
  if (Form.Data < Pattern::Listed)
    return Names[static_cast<int>(Form.Data)];
  if (S.is(Kind::Float))
    return realText((Form.Least + Form.Most) / 2);
  std::vector<std::string> Values;
  for (int64_t Value : ArrayRef(Form.Listed.Values, Form.Listed.Count))
    Values.push_back(integerText(S, Value));
  return (Form.Data == Pattern::Mixed ? "one in four is " : "") +
         join(Values, " or ");
}

using Phrases =
    SetVector<std::string, std::vector<std::string>, std::set<std::string>>;

static void listRanges(const Shape &S, Phrases &Found) {
  const values::Node &Form = S.Form;
  uint64_t Choices = uint64_t(Form.High) - uint64_t(Form.Low) + 1;
  if (Form.Data != Pattern::None && Form.Data != Pattern::Mixed)
    Found.insert(describePattern(S));
  else if (S.is(Kind::Constructed) && !S.Parts[0].Type.empty())
    Found.insert("a stand-in that " + S.Parts[0].Type);
  else if (S.is(Kind::Constructed) && S.Parts[0].Parts.empty())
    Found.insert("default-constructed");
  else if (Form.IsText)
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
  if (Form.Data == Pattern::Mixed)
    Found.insert(describePattern(S));
  if (Form.Sorted)
    Found.insert("sorted");
  if (Form.LikeOthers)
    Found.insert("the same in each buffer");
  for (const Shape &Part : ArrayRef(S.Parts).take_front(
           S.is(Kind::Record) ? S.Parts.size() : !S.is(Kind::Choice)))
    listRanges(Part, Found);
}

static std::string describeRenewal(const Shape &P, bool Steady) {
  if (!P.Locator.empty() || (P.hasBuffer() && !P.Form.Fresh))
    return "; made once";
  if (P.is(Kind::Constructed) && P.Fixed)
    return "";
  if (P.Form.Reused)
    return "; new after at most " + std::to_string(values::ReusingCalls) +
           " calls";
  return Steady ? "; new for each batch" : "; new for each call";
}

static std::string remarkOn(const Shape &P, bool Steady) {
  constexpr size_t MaxRanges = 4;
  Phrases Ranges;
  listRanges(P, Ranges);
  const Shape *Own = &P;
  while (Own->is(Kind::Pointer) && Own->Form.Count == 1 && !Own->Form.Before)
    Own = &Own->Parts[0];
  const values::Node &Form = Own->Form;
  bool IsRun =
      (Own->hasBuffer() || (Own->is(Kind::Array) && !P.Locator.empty())) &&
      Form.Before + Form.Count > 1;
  if (Ranges.empty())
    return IsRun ? formatCount(Form.Count) + " elements" : "";
  return (IsRun ? "all " +
                      formatCount(Form.Terminated ? Form.Length
                                                  : Form.Before + Form.Count) +
                      (Form.Before ? ", " + formatCount(Form.Before) +
                                         " of them before it: "
                                   : ": ")
                : "") +
         join(Ranges.getArrayRef().take_front(MaxRanges), ", ") +
         (Ranges.size() > MaxRanges ? ", …" : "") + describeRenewal(P, Steady);
}

std::vector<MadeUpInput> describeInputs(const FoundBenchmark &Found,
                                        bool Steady) {
  std::vector<MadeUpInput> Inputs;
  for (const Shape &P : Found.Parameters) {
    if (!P.Form.MadeUp)
      continue;
    MadeUpInput &Own = Inputs.emplace_back(MadeUpInput{
        P.Name, P.Declaration, valueOf(P), remarkOn(P, Steady),
        P.Locator.empty() ? InputKind::Parameter : InputKind::Variable});
    if (const Shape *Start = startOf(P, Found.Parameters))
      for (const Shape &Holder : Found.Parameters)
        if (Holder.Form.MadeUp &&
            Holder.Form.Offset == P.Form.Offset + P.Form.Low)
          Own.Value = (P.Form.High && !Holder.IsReference ? "*" : "") +
                      Holder.Name + " + " + std::to_string(Start->Form.Length);
  }
  const char *Actions[] = {"",          "does nothing", "ends the program",
                           "returns 0", "returns 1",    "returns 1"};
  for (const StandIn &Each : Found.StandIns)
    if (Each.Does != StandIn::Holds)
      Inputs.push_back(
          {Each.Name, Each.Name + "()", "",
           std::string("only declared; its stand-in ") + Actions[Each.Does],
           InputKind::Function});
  return Inputs;
}

} // namespace jitbench
