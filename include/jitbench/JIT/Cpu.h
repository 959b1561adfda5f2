// Chooses the CPU on which benchmarks take turns.

#ifndef JITBENCH_JIT_CPU_H
#define JITBENCH_JIT_CPU_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include <sched.h>
#include <vector>

namespace jitbench {

/// While it lives, this process runs on one CPU, on whose core no other
/// jitbench on the machine times anything. Sharing the CPU with the workers
/// keeps it awake between their turns.
class CpuClaim {
public:
  /// Waits while all CPUs are taken, until \p GiveUp says otherwise.
  explicit CpuClaim(llvm::function_ref<bool()> GiveUp);
  ~CpuClaim();
  CpuClaim(const CpuClaim &) = delete;
  CpuClaim &operator=(const CpuClaim &) = delete;

  int cpu() const { return Cpu; }
  /// Changes to the next free CPU that is of the same kind and shares the last
  /// level of cache, if there is one.
  void moveOn();

private:
  bool tryToClaim(int Candidate);

  int Cpu = -1;
  int LockFD = -1;
};

/// Lifts a CpuClaim's binding for a while, so that a child does not inherit it.
class OnAllCpus {
public:
  OnAllCpus();
  ~OnAllCpus();
  OnAllCpus(const OnAllCpus &) = delete;
  OnAllCpus &operator=(const OnAllCpus &) = delete;

private:
  cpu_set_t Before;
};

struct UsableCpus {
  /// One of each core, and then their siblings.
  std::vector<int> InOrder;
  size_t Cores = 0;
};
/// Those that jitbench may use, starting from \p First.
UsableCpus usableCpus(int First);

/// Whether workers will read a hardware counter, rather than estimate cycles.
bool canCountCycles();

} // namespace jitbench

#endif
