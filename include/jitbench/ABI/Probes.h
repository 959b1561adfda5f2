// How a whole program is followed: the probes that count and time a function's
// calls, and what a run of the program reports.

#ifndef JITBENCH_ABI_PROBES_H
#define JITBENCH_ABI_PROBES_H

#include <cstdint>

namespace jitbench::probes {

/// A probed function has one, which starts as zeros but for the first two.
struct Probe {
  const char *Symbol;
  /// Calls within a call of the same group do not count. Zero asks for a group
  /// of its own.
  uint64_t Group;
  uint64_t Calls;
  Probe *Next;
};

/// void(Probe *) at a function's start, and void() at each of its ends.
constexpr char Enter[] = "__jitbench_enter", Leave[] = "__jitbench_leave";
/// uint64_t() before a setjmp, and void(uint64_t) with that result after it.
constexpr char Mark[] = "__jitbench_mark", Resume[] = "__jitbench_resume";

/// A report of single calls starts with so many that are empty.
constexpr unsigned EmptyCalls = 512;

struct ProgramRun {
  /// Whether it ended through exit(), without which the rest is unknown.
  bool Ended = false;
  bool Slept = false, HadThreads = false;
  /// From its first constructor to its last destructor.
  double WallNs = 0, CpuNs = 0;
  /// The timed calls, their time, and the part of that which the probes add to
  /// each.
  uint64_t Calls = 0;
  double CallsNs = 0, ProbeNs = 0;
  uint64_t BytesWritten = 0;
};

} // namespace jitbench::probes

#endif
