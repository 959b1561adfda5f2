// Performance counters, for jitbench and its executor alike.

#ifndef JITBENCH_ABI_PERFEVENT_H
#define JITBENCH_ABI_PERFEVENT_H

#include <cstdint>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace jitbench {

struct PerfEvent {
  const char *Name;
  uint32_t Type;
  uint64_t Config;
};
constexpr PerfEvent PerfEvents[] = {
    {"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    {"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {"branches", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS},
    {"branch-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
    {"cache-references", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES},
    {"cache-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
    {"page-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
    {"context-switches", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES}};

/// Counts for this thread and those that it starts. Gives a descriptor, or -1
/// with errno set.
inline int openPerfEvent(uint32_t Type, uint64_t Config, bool Enabled) {
  perf_event_attr Attributes = {};
  Attributes.size = sizeof(Attributes);
  Attributes.type = Type;
  Attributes.config = Config;
  Attributes.disabled = !Enabled;
  Attributes.inherit = 1;
  Attributes.exclude_hv = 1;
  // User space alone needs no privilege, but the scheduler's events happen in
  // the kernel.
  Attributes.exclude_kernel =
      Type != PERF_TYPE_SOFTWARE || Config == PERF_COUNT_SW_PAGE_FAULTS;
  Attributes.read_format =
      PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  return static_cast<int>(syscall(SYS_perf_event_open, &Attributes, 0, -1, -1,
                                  PERF_FLAG_FD_CLOEXEC));
}

inline int openCycleCounter() {
  return openPerfEvent(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, true);
}

/// Events that had to share a hardware counter are scaled to the whole time.
inline uint64_t readPerfEvent(int FD) {
  struct {
    uint64_t Count, Enabled, Running;
  } Value = {};
  if (read(FD, &Value, sizeof(Value)) != sizeof(Value) || !Value.Running)
    return 0;
  return static_cast<uint64_t>(static_cast<long double>(Value.Count) *
                               Value.Enabled / Value.Running);
}

} // namespace jitbench

#endif
