// The unit of timed work. These records cross process boundaries as bytes.

#ifndef JITBENCH_ABI_BATCH_H
#define JITBENCH_ABI_BATCH_H

#include <cstdint>

namespace jitbench {

enum class Loop : uint32_t {
  /// One call of the benchmark in each iteration.
  Single,
  /// FewCopies calls in each iteration.
  Few,
  /// ManyCopies calls in each iteration.
  Many,
  /// One call of the benchmark's empty twin in each iteration.
  Empty,
  /// Each iteration is a timed section with nothing in it.
  Timer,
  /// A chain of known length in cycles, which gives the clock rate, and then
  /// the throughput probe.
  Clock,
  /// Times nothing, but hashes the program's memory.
  State,

  // The rest are for a worker that counts blocks.

  /// Reports and forgets the blocks and the trace.
  Report,
  /// Compares the program's memory with what it was; see Survey.h.
  Changes,
  /// Puts back the data that calls have overwritten, and nothing else.
  PutBack,
  /// Evaluates the default arguments that are made once, and drops them.
  Evaluate
};

constexpr unsigned FewCopies = 8;
constexpr unsigned ManyCopies = 16;
constexpr unsigned MaxBatches = 10;
constexpr unsigned MaxCodeCopies = 1024;

constexpr unsigned callsPerIteration(Loop Kind) {
  return Kind == Loop::Few ? FewCopies : Kind == Loop::Many ? ManyCopies : 1;
}

struct Batch {
  Loop Kind = Loop::Single;
  uint64_t Iterations = 0;
  /// Whether its CpuNs, Preempted and Slept are wanted. They take system calls.
  bool Accounted = true;
  /// Unless zero, so many copies of the code take turns to make the calls.
  uint32_t CodeCopies = 0;
};

struct Timing {
  /// The sum of the timed sections.
  double Ns = 0;
  /// How often the timer was started and stopped: more than once where inputs
  /// are made in between.
  double Sections = 1;
  /// The whole batch, untimed work included.
  double WallNs = 0;
  /// The part of WallNs for which the thread was running.
  double CpuNs = 0;
  /// For Loop::Clock, the cycles that passed in Ns.
  double Cycles = 0;
  /// Whether the kernel or a hypervisor took the processor away meanwhile.
  bool Preempted = false;
  /// Iterations that ran, over those asked for. Ns and Sections allow for it.
  double Overrun = 1;
  /// Whether the thread gave the processor up by itself.
  bool Slept = false;
  /// For Loop::Clock, the time of the throughput probe; zero where it says
  /// nothing about the benchmark.
  double ProbeNs = 0;
  /// The processor time that goes with Ns, if it was measured by itself.
  double TimedCpuNs = -1;
  /// Whether arithmetic has met a denormal number in this batch.
  bool MetDenormals = false;
};

} // namespace jitbench

#endif
