// A sweep as it is shown: for each function, one parameter against the others.

#ifndef JITBENCH_LIB_REPORT_PANELS_H
#define JITBENCH_LIB_REPORT_PANELS_H

#include "jitbench/Core/Run.h"

namespace jitbench {

struct Panel {
  struct Series {
    /// The values of the other parameters, and the variant.
    std::string Name;
    /// For each of Values; null where there is none.
    std::vector<const BenchmarkResult *> Results;
    /// Its values of further sizes. Series compete only where these agree.
    std::string Sizes;
  };

  std::string Function;
  /// The size, if anything is one. Empty if nothing varies but the variant.
  std::string Parameter;
  std::vector<std::string> Values;
  bool IsNumeric = false;
  std::vector<Series> All;
  /// Whether --set or --threads varies more than one thing.
  bool HasSeveralParameters = false;
  /// Whether one would choose among the series.
  bool AreAlternatives = true;
};

std::vector<Panel> panelsOf(const RunResults &Results, const Context &Run);

} // namespace jitbench

#endif
