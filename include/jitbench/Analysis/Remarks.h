// Reads what LLVM's tools and passes print.

#ifndef JITBENCH_ANALYSIS_TOOLOUTPUT_H
#define JITBENCH_ANALYSIS_TOOLOUTPUT_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <vector>

namespace jitbench {

/// Demangled, without parameters or template arguments.
std::string shortName(llvm::StringRef Mangled);

struct Prediction {
  double CyclesPerIteration = 0;
  std::string Bottleneck;
};
/// From the output of llvm-mca -bottleneck-analysis.
std::optional<Prediction> readPrediction(llvm::StringRef Output);

struct Remark {
  unsigned Line = 0;
  std::string Text;

  auto operator<=>(const Remark &) const = default;
};
/// Clang's remarks at lines of \p File, in order and each once.
std::vector<Remark> readRemarks(llvm::StringRef Diagnostics,
                                llvm::StringRef File);

/// What -opt-bisect-limit numbers: "PASS on UNIT", the first at index 0.
std::vector<std::string> readPasses(llvm::StringRef Diagnostics);

} // namespace jitbench

#endif
