// What tells one benchmark from another. Its names are made here, and never
// taken apart again.

#ifndef JITBENCH_CORE_BENCHMARKID_H
#define JITBENCH_CORE_BENCHMARKID_H

#include <optional>
#include <string>
#include <vector>

namespace jitbench {

struct Location {
  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;
  bool operator==(const Location &) const = default;
};

struct SourceFrame {
  /// As the linker has it, or else as the source does.
  std::string Function, File;
  unsigned Line = 0, Column = 0;
};

struct Assignment {
  std::string Name;
  std::string Value;
  bool operator==(const Assignment &) const = default;
};
/// A value for each swept name.
using SweepPoint = std::vector<Assignment>;

struct BenchmarkId {
  /// A function's name, an expression, or a family of Google Benchmark's.
  std::string Function;
  /// Only where another has the same Function.
  std::optional<Location> Place;
  /// What Google Benchmark appends to a family's name, such as "/8/threads:2".
  std::string Arguments;
  /// The swept values that apply to it.
  SweepPoint Point;
  std::string Variant;
  /// Registered benchmarks may be alike in all else.
  unsigned Occurrence = 0;

  /// Function and Place.
  std::string family() const;
  /// The family, Arguments and Point.
  std::string name() const;
  /// The name and Variant.
  std::string title() const;
  bool operator==(const BenchmarkId &) const = default;
};

/// "name", or "name [variant]".
std::string displayName(const std::string &Name, const std::string &Variant);

} // namespace jitbench

#endif
