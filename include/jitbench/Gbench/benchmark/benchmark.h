// The API of Google Benchmark 1.9, served by jitbench's own sampler. It has to
// compile as C++11, under any compiler and any warnings.

#ifndef JITBENCH_GBENCH_BENCHMARK_BENCHMARK_H
#define JITBENCH_GBENCH_BENCHMARK_BENCHMARK_H

#define JITBENCH_GOOGLE_BENCHMARK 1

// Files written for the original count on getting these through it.
#include <algorithm>
#include <atomic>
#include <cassert>
#include <cstddef>
#include <iosfwd>
#include <limits>
#include <memory>
#include <set>

#include "macros.h"

#pragma GCC system_header

namespace benchmark {

class BenchmarkReporter;

/// Options come from jitbench's command line, and reports are jitbench's.
inline void Initialize(int *, char **, void (*)() = nullptr) {}
inline bool ReportUnrecognizedArguments(int, char **) { return false; }
inline void MaybeReenterWithoutASLR(int, char **) {}
inline void AddCustomContext(const std::string &, const std::string &) {}
inline void Shutdown() {}

/// Serves jitbench, and then ends the program.
size_t RunSpecifiedBenchmarks(BenchmarkReporter * = nullptr,
                              BenchmarkReporter * = nullptr);

BENCHMARK_ALWAYS_INLINE inline void ClobberMemory() {
  __asm__ __volatile__("" : : : "memory");
}

template <class T>
BENCHMARK_ALWAYS_INLINE inline void DoNotOptimize(const T &Value) {
  __asm__ __volatile__("" : : "r,m"(Value) : "memory");
}

template <class T, class = typename std::enable_if<!std::is_const<
                       typename std::remove_reference<T>::type>::value>::type>
BENCHMARK_ALWAYS_INLINE inline void DoNotOptimize(T &&Value) {
#ifdef __clang__
  __asm__ __volatile__("" : "+r,m"(Value) : : "memory");
#else
  __asm__ __volatile__("" : "+m,r"(Value) : : "memory");
#endif
}

} // namespace benchmark

#endif
