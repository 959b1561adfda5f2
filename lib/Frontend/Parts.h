// The harness of many benchmarks takes far longer to compile than their source.
// So once the source is parsed the compiler forks, and each process makes an
// object of the whole source with a part of the harness.

#ifndef JITBENCH_LIB_FRONTEND_PARTS_H
#define JITBENCH_LIB_FRONTEND_PARTS_H

#include "jitbench/Harness/Unit.h"
#include "jitbench/Support/ForkPool.h"

namespace jitbench {

class Parts {
public:
  explicit Parts(unsigned Cores) : Cores(Cores) {}

  /// Gives each benchmark that has a harness its part, and returns in one
  /// process for each part, with its number.
  unsigned divide(std::vector<FoundBenchmark> &Benchmarks);

  /// Returns in the first process only, with the other parts in \p Result. If
  /// false, they differ from one compilation, which has to be made instead.
  bool join(Unit &Result);

private:
  unsigned Cores;
  ProcessCopies Processes;
};

/// Whether nothing that \p Job asks for could tell parts from the whole.
bool mayBeDivided(const CompileJob &Job);

} // namespace jitbench

#endif
