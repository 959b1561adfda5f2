// What the optimizer says about its work.

#ifndef JITBENCH_ANALYSIS_REMARKS_H
#define JITBENCH_ANALYSIS_REMARKS_H

#include "llvm/ADT/StringRef.h"
#include <set>
#include <vector>

namespace jitbench {

/// Demangled, without parameters or template arguments.
std::string shortName(llvm::StringRef Mangled);

struct Remark {
  unsigned Line = 0;
  std::string Text;

  auto operator<=>(const Remark &) const = default;
};
/// The remarks at lines of \p File, in order and each once. They are LLVM's
/// YAML, or else what GCC prints.
std::vector<Remark> readRemarks(llvm::StringRef Yaml, llvm::StringRef File);

/// What -opt-bisect-limit numbers: "PASS on UNIT", the first at index 0.
std::vector<std::string> readPasses(llvm::StringRef Diagnostics);
/// What -fdebug-pass-manager says has run.
std::set<std::string> readPassNames(llvm::StringRef Diagnostics);

} // namespace jitbench

#endif
