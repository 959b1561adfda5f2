// The processor that code is compiled for: this machine's, unless benchmarks
// are timed on another.

#ifndef JITBENCH_TARGET_PROCESSOR_H
#define JITBENCH_TARGET_PROCESSOR_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace jitbench {

struct Processor {
  std::string Triple;
  /// As LLVM names them. Each feature starts with "+", or "-" if it is lacking.
  std::string Name;
  std::vector<std::string> Features;

  bool has(llvm::StringRef Feature) const;
  bool operator==(const Processor &) const = default;
};

const Processor &ownProcessor();
const Processor &targetProcessor();
/// Before anything is compiled.
void setTargetProcessor(Processor Other);
/// Whether the target runs another instruction set than this machine.
bool isCrossCompiling();

/// Readies LLVM for every family that has a Target.
void initializeTargets();

} // namespace jitbench

#endif
