// The processor's caches, for jitbench and for Google Benchmark files alike.

#ifndef JITBENCH_ABI_CACHES_H
#define JITBENCH_ABI_CACHES_H

#include <bit>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

namespace jitbench {

/// Each as Record{type, level, bytes, CPUs that share it}, all but the first an
/// int.
template <typename Record> std::vector<Record> listCaches() {
  std::vector<Record> All;
  for (;;) {
    auto Read = [&](const char *Name) {
      std::string Word;
      std::ifstream("/sys/devices/system/cpu/cpu0/cache/index" +
                    std::to_string(All.size()) + "/" + Name) >>
          Word;
      return Word;
    };
    auto Number = [&](const char *Name) {
      return static_cast<int>(std::strtol(Read(Name).c_str(), nullptr, 10));
    };
    if (Read("type").empty())
      return All;
    int Sharing = 0;
    for (char Digit : Read("shared_cpu_map"))
      Sharing += std::popcount(
          std::strtoul(std::string(1, Digit).c_str(), nullptr, 16));
    All.push_back(
        {Read("type"), Number("level"), Number("size") * 1024, Sharing});
  }
}

} // namespace jitbench

#endif
