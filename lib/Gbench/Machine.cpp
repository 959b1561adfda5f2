// What a program may ask about its machine.

#include "benchmark/benchmark.h"
#include "jitbench/ABI/Caches.h"
#include <iostream>
#include <unistd.h>

namespace benchmark {

static double cyclesPerSecond() {
  std::ifstream Processors("/proc/cpuinfo");
  for (std::string Line; std::getline(Processors, Line);)
    if (Line.starts_with("cpu MHz"))
      return 1e6 * std::strtod(Line.c_str() + Line.find(':') + 1, nullptr);
  return 0;
}

const CPUInfo &CPUInfo::Get() {
  static const CPUInfo Only = [] {
    std::vector<double> Loads(3);
    Loads.resize(std::max(getloadavg(Loads.data(), 3), 0));
    return CPUInfo{static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)), UNKNOWN,
                   cyclesPerSecond(), jitbench::listCaches<CacheInfo>(), Loads};
  }();
  return Only;
}

const SystemInfo &SystemInfo::Get() {
  static const SystemInfo Only = [] {
    char Host[256] = "";
    gethostname(Host, sizeof(Host) - 1);
    return SystemInfo{Host, ASLR::UNKNOWN};
  }();
  return Only;
}

const char *BenchmarkReporter::Context::executable_name = "jitbench";
BenchmarkReporter::BenchmarkReporter()
    : Output(&std::cout), Errors(&std::cerr) {}

} // namespace benchmark
