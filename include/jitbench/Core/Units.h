// Quantities as people type and read them.

#ifndef JITBENCH_CORE_UNITS_H
#define JITBENCH_CORE_UNITS_H

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace jitbench {

/// Parsers accept finite, non-negative quantities and nothing after them.
std::optional<double> parseNumber(std::string_view Text);
/// "200us", "1.5 s", "2min"; in nanoseconds. The unit is required.
std::optional<double> parseDuration(std::string_view Text);
/// "0.05" or "5%".
std::optional<double> parseFraction(std::string_view Text);
/// "512M", "2GiB"; in bytes, by powers of 1024. The unit is required.
std::optional<double> parseSize(std::string_view Text);

struct TimeUnit {
  const char *Symbol;
  double Ns;
};
/// The unit in which \p Ns has one to three digits before the point.
TimeUnit unitFor(double Ns);

/// Three significant figures but at most two decimals: "0.33", "29,100".
std::string formatNumber(double Value);
/// Every digit: "1,234,567".
std::string formatCount(uint64_t Count);
/// A count for each call: exact if it is whole.
std::string formatPerCall(double Count);
/// With an SI prefix from a thousand on: "4.20G".
std::string formatScaled(double Value);
/// "9.41 µs".
std::string formatDuration(double Ns);
/// "0.4%", "35%".
std::string formatPercent(double Fraction);
/// "1.50 GiB".
std::string formatSize(double Bytes);
std::string formatFixed(double Value, int Decimals);

} // namespace jitbench

#endif
