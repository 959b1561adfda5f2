// Performance counters, for jitbench and its executor alike.

#ifndef JITBENCH_ABI_PERFEVENT_H
#define JITBENCH_ABI_PERFEVENT_H

#include <array>
#include <cstdint>
#include <cstdlib>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <optional>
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

/// Whether a list such as "0-3,8" holds \p Cpu.
inline bool listsCpu(const char *List, long Cpu) {
  for (char *End = nullptr; *List >= '0' && *List <= '9';
       List = End + (*End == ',')) {
    long First = std::strtol(List, &End, 10),
         Last = *End == '-' ? std::strtol(End + 1, &End, 10) : First;
    if (First <= Cpu && Cpu <= Last)
      return true;
  }
  return false;
}

/// On a hybrid processor, a hardware event counts on the large cores only,
/// unless its configuration names the small ones' unit. \p Read gives a file.
inline uint64_t configFor(uint64_t Config, int Cpu, auto Read) {
  constexpr int UnitShift = 32;
  if (!listsCpu(Read("/sys/devices/cpu_atom/cpus").data(), Cpu))
    return Config;
  return Config |
         std::strtoull(Read("/sys/devices/cpu_atom/type").data(), nullptr, 10)
             << UnitShift;
}

/// "performance" or "efficiency" on a hybrid processor, and otherwise empty.
inline const char *kindOfCore(int Cpu, auto Read) {
  return listsCpu(Read("/sys/devices/cpu_core/cpus").data(), Cpu)
             ? "performance"
         : listsCpu(Read("/sys/devices/cpu_atom/cpus").data(), Cpu)
             ? "efficiency"
             : "";
}

/// It leaves the heap alone.
inline std::array<char, 256> readSmallFile(const char *Path) {
  std::array<char, 256> Text = {};
  int FD = open(Path, O_RDONLY | O_CLOEXEC);
  if (FD >= 0 && read(FD, Text.data(), Text.size() - 1) < 0)
    Text = {};
  close(FD);
  return Text;
}

/// A reading adds up all threads that an event counts for.
enum class EventScope { ThisThread, AllThreadsOnRequest };

/// Counts in user space, which needs no privilege, on cores like \p Cpu. Gives
/// a descriptor, or -1 with errno set.
inline int openPerfEvent(uint32_t Type, uint64_t Config, EventScope Scope,
                         int Cpu) {
  perf_event_attr Attributes = {};
  Attributes.size = sizeof(Attributes);
  Attributes.type = Type;
  Attributes.config = Type == PERF_TYPE_HARDWARE
                          ? configFor(Config, Cpu, readSmallFile)
                          : Config;
  Attributes.disabled = Attributes.inherit = Scope != EventScope::ThisThread;
  Attributes.exclude_hv = Attributes.exclude_kernel = 1;
  Attributes.read_format =
      PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  return static_cast<int>(syscall(SYS_perf_event_open, &Attributes, 0, -1, -1,
                                  PERF_FLAG_FD_CLOEXEC));
}

inline int openCycleCounter(int Cpu) {
  return openPerfEvent(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES,
                       EventScope::ThisThread, Cpu);
}

struct PerfReading {
  uint64_t Count = 0, EnabledNs = 0, RunningNs = 0;
};

inline PerfReading readPerfEvent(int FD) {
  PerfReading Value;
  return FD >= 0 && read(FD, &Value, sizeof(Value)) == sizeof(Value)
             ? Value
             : PerfReading();
}

/// An event that had to share a hardware counter is scaled to the whole time.
/// One that never had its turn gives nothing, which is not a count of zero.
inline std::optional<double> countBetween(PerfReading Before,
                                          PerfReading After) {
  if (After.RunningNs <= Before.RunningNs)
    return std::nullopt;
  return static_cast<double>(After.Count - Before.Count) *
         static_cast<double>(After.EnabledNs - Before.EnabledNs) /
         static_cast<double>(After.RunningNs - Before.RunningNs);
}

} // namespace jitbench

#endif
