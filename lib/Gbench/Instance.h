// One benchmark of a family: its arguments and its number of threads.

#ifndef JITBENCH_LIB_GBENCH_INSTANCE_H
#define JITBENCH_LIB_GBENCH_INSTANCE_H

#include "benchmark/benchmark.h"

namespace jitbench {

struct Instance {
  benchmark::Benchmark *Family;
  std::string Name;
  std::vector<int64_t> Arguments;
  int Threads;
};

std::vector<Instance> registeredInstances();

/// Ends the program with a message that jitbench shows.
[[noreturn]] void refuse(const std::string &Reason);

} // namespace jitbench

#endif
