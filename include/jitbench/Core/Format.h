// The ways in which results can be written.

#ifndef JITBENCH_CORE_FORMAT_H
#define JITBENCH_CORE_FORMAT_H

#include "jitbench/Core/Names.h"
#include <string>

namespace jitbench {

enum class Format {
  Table,
  Json,
  Csv,
  Markdown,
  Html,
  Gbench,
  Lnt,
  Folded,
  Svg
};
constexpr auto namesOf(Format) {
  return words("table", "json", "csv", "markdown", "html", "gbench", "lnt",
               "folded", "svg");
}

struct View {
  /// For the table. It is coloured if its stream has colours enabled.
  bool Activity = false;
  bool Histogram = false;
  /// For LNT, what orders this run among others; by default, its time.
  std::string Revision;
  /// For LNT: by default the host's name. LNT ignores a change of less than
  /// 0.01, whatever the unit.
  std::string Machine;
  double UnitNs = 1;
  /// For the table: code size and compile time, where they were not asked for
  /// in the run.
  bool BuildCosts = false;
  /// A row, a verdict and a warning for each point of a sweep, and no grid.
  bool Long = false;
};

} // namespace jitbench

#endif
