#include "jitbench/Core/Units.h"
#include <charconv>
#include <cmath>
#include <cstdio>
#include <initializer_list>

namespace jitbench {

namespace {
struct Suffix {
  std::string_view Text;
  double Scale;
};
} // namespace

static std::string_view trim(std::string_view Text) {
  while (Text.starts_with(' '))
    Text.remove_prefix(1);
  while (Text.ends_with(' '))
    Text.remove_suffix(1);
  return Text;
}

static std::optional<double>
parseScaled(std::string_view Text, std::initializer_list<Suffix> Suffixes) {
  Text = trim(Text);
  double Value = 0;
  auto [End, Problem] =
      std::from_chars(Text.data(), Text.data() + Text.size(), Value);
  if (Problem != std::errc() || std::signbit(Value))
    return std::nullopt;
  std::string_view Rest = trim(Text.substr(End - Text.data()));
  for (const Suffix &S : Suffixes) {
    // Dividing makes "5%" the very same double as "0.05".
    double Scaled = S.Scale < 1 ? Value / (1 / S.Scale) : Value * S.Scale;
    if (Rest == S.Text && std::isfinite(Scaled))
      return Scaled;
  }
  return std::nullopt;
}

std::optional<double> parseNumber(std::string_view Text) {
  return parseScaled(Text, {{"", 1}});
}

std::optional<double> parseDuration(std::string_view Text) {
  // The micro sign and the Greek letter look alike, and keyboards give either.
  return parseScaled(Text, {{"ps", 1e-3},
                            {"ns", 1},
                            {"us", 1e3},
                            {"\u00b5s", 1e3},
                            {"\u03bcs", 1e3},
                            {"ms", 1e6},
                            {"s", 1e9},
                            {"min", 60e9},
                            {"h", 3600e9}});
}

std::optional<double> parseFraction(std::string_view Text) {
  return parseScaled(Text, {{"", 1}, {"%", 0.01}});
}

std::optional<double> parseSize(std::string_view Text) {
  std::string Upper(trim(Text));
  for (char &C : Upper)
    if (C >= 'a' && C <= 'z')
      C = static_cast<char>(C - 'a' + 'A');
  double Scale = 1;
  for (std::string Prefix : {"K", "M", "G", "T"}) {
    Scale *= 1024;
    if (auto Bytes = parseScaled(
            Upper,
            {{Prefix, Scale}, {Prefix + "B", Scale}, {Prefix + "IB", Scale}}))
      return Bytes;
  }
  return parseScaled(Upper, {{"B", 1}});
}

/// The smallest value that three significant figures round to 1000.
constexpr double RoundsToThousand = 999.5;

TimeUnit unitFor(double Ns) {
  for (TimeUnit Unit : {TimeUnit{"ns", 1}, {"µs", 1e3}, {"ms", 1e6}})
    if (Ns / Unit.Ns < RoundsToThousand)
      return Unit;
  return {"s", 1e9};
}

std::string formatFixed(double Value, int Decimals) {
  std::string Text(std::snprintf(nullptr, 0, "%.*f", Decimals, Value), '\0');
  std::snprintf(Text.data(), Text.size() + 1, "%.*f", Decimals, Value);
  return Text;
}

static std::string groupThousands(std::string Digits) {
  for (size_t At = Digits.size(); At > 3; At -= 3)
    Digits.insert(At - 3, ",");
  return Digits;
}

std::string formatCount(uint64_t Count) {
  return groupThousands(std::to_string(Count));
}

std::string formatNumber(double Value) {
  if (Value < RoundsToThousand / 100)
    return formatFixed(Value, 2);
  if (Value < RoundsToThousand / 10)
    return formatFixed(Value, 1);
  double Step = std::pow(10, std::floor(std::log10(Value)) - 2);
  return groupThousands(formatFixed(std::round(Value / Step) * Step, 0));
}

std::string formatDuration(double Ns) {
  TimeUnit Unit = unitFor(Ns);
  return formatNumber(Ns / Unit.Ns) + " " + Unit.Symbol;
}

std::string formatPerCall(double Count) {
  if (Count == std::floor(Count))
    return formatCount(Count);
  std::string Text = formatFixed(Count, Count < 0.01 ? 6 : 2);
  size_t Point = Text.find('.');
  return groupThousands(Text.substr(0, Point)) + Text.substr(Point);
}

std::string formatScaled(double Value) {
  for (const char *Prefix : {"", "k", "M", "G"}) {
    if (Value < RoundsToThousand)
      return formatNumber(Value) + Prefix;
    Value /= 1000;
  }
  return formatNumber(Value) + "T";
}

std::string formatPercent(double Fraction) {
  double Percent = Fraction * 100;
  int Decimals = Percent > 0 && Percent < 0.095 ? 2 : Percent < 9.95 ? 1 : 0;
  return formatFixed(Percent, Decimals) + "%";
}

std::string formatSize(double Bytes) {
  for (const char *Unit : {" B", " KiB", " MiB"}) {
    if (Bytes < 1024)
      return formatNumber(Bytes) + Unit;
    Bytes /= 1024;
  }
  return formatNumber(Bytes) + " GiB";
}

} // namespace jitbench
