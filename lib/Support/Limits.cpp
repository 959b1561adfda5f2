#include "jitbench/Support/Limits.h"
#include "jitbench/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"
#include <fstream>
#include <unistd.h>

using namespace llvm;

namespace jitbench {

/// "max" and -1 stand for none.
static double limitIn(StringRef Text) {
  double Value = 0;
  return to_float(Text, Value) && Value > 0 ? Value : HUGE_VAL;
}

static void tighten(GroupLimits &Limits, const std::string &Folder) {
  auto Read = [&](const char *Name) { return readSystemValue(Folder + Name); };
  std::string Both = Read("/cpu.max");
  if (Both.empty())
    Both = Read("/cpu.cfs_quota_us") + " " + Read("/cpu.cfs_period_us");
  if (auto [Quota, Period] = StringRef(Both).split(' ');
      limitIn(Period) < HUGE_VAL)
    Limits.Processors =
        std::min(Limits.Processors, limitIn(Quota) / limitIn(Period));
  for (const char *Name : {"/memory.max", "/memory.limit_in_bytes"})
    Limits.MemoryBytes = std::min(Limits.MemoryBytes, limitIn(Read(Name)));
}

GroupLimits readGroupLimits(const std::string &Root) {
  GroupLimits Limits;
  std::ifstream Groups(Root + "/proc/self/cgroup");
  // A line is "number:controllers:path", and version 2 names no controller.
  for (std::string Line; std::getline(Groups, Line);) {
    auto [Controllers, Path] = StringRef(Line).split(':').second.split(':');
    if (!Controllers.empty() && !is_contained(split(Controllers, ','), "cpu") &&
        !is_contained(split(Controllers, ','), "memory"))
      continue;
    // In a container, the group may lie at the top whatever its path says.
    for (; !Path.empty(); Path = sys::path::parent_path(Path))
      tighten(Limits, (Root + "/sys/fs/cgroup/" + Controllers + Path).str());
  }
  return Limits;
}

static const GroupLimits &ownLimits() {
  static const GroupLimits Own = readGroupLimits();
  return Own;
}

unsigned usableProcessors() {
  return std::min<double>(hardware_concurrency().compute_thread_count(),
                          std::ceil(ownLimits().Processors));
}

double usableMemoryBytes() {
  return std::min(1.0 * sysconf(_SC_PHYS_PAGES) * getpagesize(),
                  ownLimits().MemoryBytes);
}

} // namespace jitbench
