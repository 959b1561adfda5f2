// What the optimizer says about its work.

#ifndef JITBENCH_ANALYSIS_REMARKS_H
#define JITBENCH_ANALYSIS_REMARKS_H

#include "jitbench/ABI/Harness.h"
#include "llvm/ADT/StringRef.h"
#include <set>
#include <vector>

namespace jitbench {

/// Demangled, without parameters or template arguments.
std::string shortName(llvm::StringRef Mangled);

/// The same, but empty for a function of the harness.
inline std::string ownName(llvm::StringRef Mangled) {
  return Mangled.starts_with(harness::Prefix) ? "" : shortName(Mangled);
}

struct Remark {
  unsigned Line = 0;
  std::string Text;

  /// The compiler says this of nearly every call.
  bool isRoutine() const { return Text.find("' inlined into") != Text.npos; }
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
