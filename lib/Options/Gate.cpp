#include "jitbench/Options/Gate.h"
#include "jitbench/Core/Units.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

namespace {
/// A constant if it has no name.
struct Term {
  double Factor = 1;
  std::optional<Quantity> What;
  StringRef Name;
  double Rank = 0;
};
} // namespace

static std::optional<double> parseFactor(StringRef Text) {
  return parseFraction(Text.trim());
}

/// "5 GB/s", "800 MiB/s" or "100M items/s".
static std::optional<Term> parseRate(StringRef Text) {
  bool OfItems = Text.consume_back("items/s");
  if (!OfItems && !Text.consume_back("B/s"))
    return std::nullopt;
  Text = Text.rtrim();
  double Base = Text.consume_back("i") ? 1024 : 1000;
  size_t Power = Text.empty() ? StringRef::npos
                              : StringRef("KMGT").find(toUpper(Text.back()));
  std::optional<double> Number =
      parseNumber(Text.drop_back(Power != StringRef::npos));
  if (!Number)
    return std::nullopt;
  return Term{*Number * std::pow(Base, Power + 1),
              OfItems ? Quantity::ItemRate : Quantity::ByteRate};
}

/// "p99", or "max" where it is no call with several arguments.
static double parseRank(StringRef Word, StringRef Inner) {
  if (Word == "max")
    return Inner.contains(',') ? 0 : 100;
  return Word.consume_front("p") ? parseNumber(Word).value_or(0) : 0;
}

static Term parseTerm(StringRef Text, ArrayRef<std::string> Expressions) {
  Text = Text.trim();
  if (std::optional<double> Number = parseFactor(Text))
    return {*Number};
  if (std::optional<double> Ns = parseDuration(Text))
    return {*Ns, Quantity::Time};
  if (std::optional<Term> Rate = parseRate(Text))
    return *Rate;
  for (Quantity What :
       {Quantity::Cycles, Quantity::Allocations, Quantity::Bytes,
        Quantity::Instructions, Quantity::PeakBytes, Quantity::FirstLevelMisses,
        Quantity::LastLevelMisses, Quantity::BranchMisses,
        Quantity::CodeBytes}) {
    StringRef Figure = Text, Plural = nameOf(What);
    if (Figure.consume_back(Plural) || Figure.consume_back(Plural.drop_back()))
      if (std::optional<double> Number = parseNumber(Figure.trim()))
        return {*Number, What};
  }

  Term T{.Name = Text};
  if (std::optional<double> Before = parseFactor(Text.split('*').first))
    T = {*Before, {}, Text.split('*').second.trim()};
  else if (std::optional<double> After = parseFactor(Text.rsplit('*').second))
    T = {*After, {}, Text.rsplit('*').first.trim()};
  else if (std::optional<double> Divisor =
               parseFactor(Text.rsplit(" / ").second))
    T = {1 / *Divisor, {}, Text.rsplit(" / ").first.trim()};
  if (auto [Word, Inner] = T.Name.split('(');
      !is_contained(Expressions, T.Name) && Inner.consume_back(")") &&
      ((T.What = fromName<Quantity>(Word.trim())) ||
       (T.Rank = parseRank(Word.trim(), Inner))))
    T.Name = Inner.trim();
  return T;
}

/// Names such as "fill<int>" hold operators too, so spaces around one settle
/// it.
static Expected<std::tuple<StringRef, Relation, StringRef>>
splitAtRelation(StringRef Text) {
  const std::pair<StringRef, Relation> Operators[] = {{"<=", Relation::AtMost},
                                                      {">=", Relation::AtLeast},
                                                      {"==", Relation::Equal},
                                                      {"<", Relation::Less},
                                                      {">", Relation::Greater}};
  std::vector<std::tuple<StringRef, Relation, StringRef>> Spaced, All;
  for (size_t I = 0; I < Text.size(); ++I)
    for (auto [Symbol, How] : Operators) {
      StringRef Left = Text.take_front(I), Right = Text.substr(I);
      if (!Right.consume_front(Symbol))
        continue;
      All.emplace_back(Left, How, Right);
      if (Left.ends_with(" ") && Right.starts_with(" "))
        Spaced.push_back(All.back());
      I += Symbol.size() - 1;
      break;
    }
  if (Spaced.size() == 1 || All.size() == 1)
    return Spaced.empty() ? All.front() : Spaced.front();
  return createStringError("needs one of <, <=, >, >= and == between spaces, "
                           "as in 'fast < 0.5 * slow' or 'f < 12 cycles'");
}

static Relation mirrored(Relation How) {
  constexpr Relation Mirrors[] = {Relation::Greater, Relation::AtLeast,
                                  Relation::Less, Relation::AtMost,
                                  Relation::Equal};
  return Mirrors[static_cast<int>(How)];
}

Expected<Gate> parseGate(StringRef Text, ArrayRef<std::string> Expressions) {
  auto Parts = splitAtRelation(Text.trim());
  if (!Parts)
    return Parts.takeError();
  auto [LeftText, How, RightText] = *Parts;
  for (StringRef Side : {LeftText.trim(), RightText.trim()})
    if (Side.empty() || Side.ends_with("*"))
      return createStringError("lacks a name or a figure on one side");
  Term Left = parseTerm(LeftText, Expressions),
       Right = parseTerm(RightText, Expressions);
  if (Left.Name.empty()) {
    std::swap(Left, Right);
    How = mirrored(How);
  }
  if (Left.Name.empty())
    return createStringError("names no benchmark");
  if (Right.Name.empty() && !Right.What && Left.Name.contains(" / "))
    std::tie(Left.Name, Right.Name) = Left.Name.split(" / ");
  if (Left.What == Quantity::CompileTime && Right.What == Quantity::Time &&
      Right.Name.empty())
    Right.What = Left.What;
  if (Left.What && Right.What && Left.What != Right.What)
    return createStringError("compares " + StringRef(nameOf(*Left.What)) +
                             " with " + StringRef(nameOf(*Right.What)));

  Gate G{Text.trim().str(),
         Left.What.value_or(Right.What.value_or(Quantity::Time)),
         Left.Name.trim().str(),
         How,
         Right.Factor / Left.Factor,
         Right.Name.trim().str(),
         Left.Rank,
         Right.Rank};
  for (double Rank : {G.Rank, G.OtherRank}) {
    if (Rank && !is_contained(PercentileRanks, Rank))
      return createStringError(
          "names a percentile that is not measured; there are p50, p75, p90, "
          "p95, p99, p99.5, p99.9 and max");
    if (Rank && G.What > Quantity::Cycles)
      return createStringError("compares a percentile, which is a time, with " +
                               StringRef(nameOf(G.What)));
  }
  if (G.Other.empty() &&
      is_contained({Quantity::Time, Quantity::CompileTime}, G.What) &&
      !Right.What)
    return createStringError(
        "needs a unit: ns, us, ms, s, cycles, "
        "allocations, bytes, peak-bytes, code-bytes, "
        "instructions, l1-misses, ll-misses, branch-misses, GB/s or items/s");
  if (!std::isfinite(G.Limit) || !std::isfinite(Left.Factor))
    return createStringError("has a factor of zero");
  if (How == Relation::Equal && !G.isCount())
    return createStringError(
        "can never hold, since times are not exact; use < or >");
  return G;
}

GateOutcome decide(Interval Bounds, Relation How, double Limit) {
  auto Holds = [&](double Value) {
    const bool Answers[] = {(Value < Limit), Value <= Limit, (Value > Limit),
                            Value >= Limit, Value == Limit};
    return Answers[static_cast<int>(How)];
  };
  if (Holds(Bounds.Low) && Holds(Bounds.High))
    return GateOutcome::Held;
  bool Inside = Bounds.Low < Limit && Limit < Bounds.High;
  return Holds(Bounds.Low) || Holds(Bounds.High) || Inside
             ? GateOutcome::Undecided
             : GateOutcome::Failed;
}

} // namespace jitbench
