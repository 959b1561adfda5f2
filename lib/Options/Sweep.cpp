#include "jitbench/Options/Sweep.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/Regex.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

static Error tooMany() {
  return createStringError("makes more than the " + Twine(MaxSweepPoints) +
                           " combinations that are allowed");
}

/// Commas within brackets and quotes belong to the value.
static std::vector<StringRef> splitValues(StringRef Text) {
  std::vector<StringRef> Values;
  int Depth = 0;
  char Quote = 0;
  size_t First = 0;
  for (size_t I = 0; I < Text.size(); ++I) {
    char C = Text[I];
    if (Quote) {
      I += C == '\\';
      Quote = C == Quote ? '\0' : Quote;
    } else if (C == '"' || (C == '\'' && !(I && isAlnum(Text[I - 1])))) {
      Quote = C;
    } else if (Text.substr(I).starts_with("<<")) {
      ++I;
    } else if (C == ',' && !Depth) {
      Values.push_back(Text.slice(std::exchange(First, I + 1), I).trim());
    } else {
      Depth = std::max(Depth + StringRef("([{<").contains(C) -
                           StringRef(")]}>").contains(C),
                       0);
    }
  }
  Values.push_back(Text.substr(First).trim());
  return Values;
}

std::optional<int64_t> wholeNumber(StringRef Text) {
  constexpr double LargestExact = 0x1p53;
  Text = Text.trim();
  int Sign = Text.consume_front("-") ? -1 : 1;
  std::optional<double> Size = sizeOf(Text);
  if (!Size || *Size > LargestExact || *Size != std::floor(*Size))
    return std::nullopt;
  return Sign * static_cast<int64_t>(*Size);
}

static Error addRange(StringRef Text, std::vector<std::string> &Values) {
  auto [From, Rest] = Text.split("..");
  size_t StepAt = Rest.find_first_of("*+");
  bool Multiplies = Rest.substr(StepAt).starts_with("*");
  std::optional<int64_t> Low = wholeNumber(From),
                         High = wholeNumber(Rest.substr(0, StepAt));
  std::optional<int64_t> Step =
      StepAt == StringRef::npos ? 1 : wholeNumber(Rest.substr(StepAt + 1));
  if (!Low || !High || !Step)
    return createStringError(
        "needs whole numbers in a range, as in 1..8, 0..100+25 or 8..4096*2");
  if (*Low > *High || *Step < (Multiplies ? 2 : 1) || (Multiplies && *Low < 1))
    return createStringError("has a range that does not rise");
  for (std::optional<int64_t> Value = Low; Value && *Value <= *High;
       Value = Multiplies ? checkedMul(*Value, *Step)
                          : checkedAdd(*Value, *Step)) {
    if (Values.size() >= MaxSweepPoints)
      return tooMany();
    Values.push_back(std::to_string(*Value));
  }
  return Error::success();
}

Expected<Sweep> parseSweep(StringRef Text) {
  auto [Name, List] = Text.split('=');
  Sweep Result{Name.trim().str()};
  if (Result.Name.empty() || List.trim().empty())
    return createStringError("needs NAME=VALUES, as in N=10,20 or N=8..4096*2");
  for (StringRef Value : splitValues(List)) {
    if (Value.empty())
      return createStringError("has an empty value");
    if (Value.find_first_of("\r\n") != StringRef::npos)
      return createStringError("has a line break in a value");
    if (!Value.contains("..") || Value.find_first_of("\"({") != StringRef::npos)
      Result.Values.push_back(Value.str());
    else if (Error E = addRange(Value, Result.Values))
      return E;
  }
  // C++ would take "024" for an octal number.
  static const Regex Grouped(
      "(^|, "
      "*)(-?[1-9][0-9]?[0-9]?(,[0-9]{3})*,0[0-9][0-9](,[0-9]{3})*)($|[^0-9])");
  if (SmallVector<StringRef> Parts; Grouped.match(List.trim(), &Parts)) {
    std::string Plain = Parts[2].str();
    erase(Plain, ',');
    return createStringError(
        "has " + Parts[2] +
        ", but a comma separates values; for one number, write " + Plain);
  }
  if (Result.Values.size() > MaxSweepPoints)
    return tooMany();
  StringSet<> Seen;
  for (const std::string &Value : Result.Values)
    if (!Seen.insert(Value).second)
      return createStringError(
          "has the value " + Value +
          " twice; a comma separates values, so write 1000 or 1'000");
  return Result;
}

Expected<std::vector<SweepPoint>> expandSweeps(ArrayRef<Sweep> Sweeps) {
  std::vector<SweepPoint> Points(1);
  for (const Sweep &S : Sweeps) {
    if (Points.size() * S.Values.size() > MaxSweepPoints)
      return tooMany();
    for (const SweepPoint &Known : std::exchange(Points, {}))
      for (const std::string &Value : S.Values)
        Points.emplace_back(Known).push_back({S.Name, Value});
  }
  return Points;
}

} // namespace jitbench
