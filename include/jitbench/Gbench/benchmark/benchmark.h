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

#include "detail/register.h"
#include "detail/reporting.h"

#pragma GCC system_header

namespace benchmark {

const char kDefaultMinTimeStr[] = "0.5s";
inline std::string GetBenchmarkVersion() { return "jitbench"; }
inline int32_t GetBenchmarkVerbosity() { return 0; }
void AddCustomContext(const std::string &Key, const std::string &Value);

/// Options come from jitbench's command line, and reports are jitbench's.
inline void Initialize(int *, char **, void (*)() = nullptr) {}
inline bool ReportUnrecognizedArguments(int, char **) { return false; }
inline void MaybeReenterWithoutASLR(int, char **) {}
inline void PrintDefaultHelp() {}
inline void Shutdown() {}

/// Serves jitbench, and then ends the program.
size_t RunSpecifiedBenchmarks(BenchmarkReporter * = nullptr,
                              BenchmarkReporter * = nullptr);

/// The program's own filter, which applies before jitbench's.
void SetBenchmarkFilter(std::string Pattern);
std::string GetBenchmarkFilter();
inline size_t RunSpecifiedBenchmarks(BenchmarkReporter *Display,
                                     BenchmarkReporter *File,
                                     std::string Pattern) {
  SetBenchmarkFilter(std::move(Pattern));
  return RunSpecifiedBenchmarks(Display, File);
}
inline size_t RunSpecifiedBenchmarks(BenchmarkReporter *Display,
                                     std::string Pattern) {
  return RunSpecifiedBenchmarks(Display, nullptr, std::move(Pattern));
}
inline size_t RunSpecifiedBenchmarks(std::string Pattern) {
  return RunSpecifiedBenchmarks(nullptr, nullptr, std::move(Pattern));
}

inline const char *GetTimeUnitString(TimeUnit Unit) {
  const char *Symbols[] = {"ns", "us", "ms", "s"};
  return Symbols[Unit];
}
inline double GetTimeUnitMultiplier(TimeUnit Unit) {
  const double PerSecond[] = {1e9, 1e6, 1e3, 1};
  return PerSecond[Unit];
}

BENCHMARK_ALWAYS_INLINE inline void ClobberMemory() {
  __asm__ __volatile__("" : : : "memory");
}

namespace internal {

/// Offered a register for anything larger, GCC would copy it.
template <class Type>
using MayUseRegister = std::integral_constant<bool,
#ifdef __clang__
                                              true
#else
                                              std::is_trivially_copyable<
                                                  Type>::value &&
                                                  sizeof(Type) <= sizeof(void *)
#endif
                                              >;

template <class Type>
BENCHMARK_ALWAYS_INLINE inline void escape(const Type &Value, std::true_type) {
  __asm__ __volatile__("" : : "r,m"(Value) : "memory");
}
template <class Type>
BENCHMARK_ALWAYS_INLINE inline void escape(const Type &Value, std::false_type) {
  __asm__ __volatile__("" : : "m"(Value) : "memory");
}
template <class Type>
BENCHMARK_ALWAYS_INLINE inline void escape(Type &Value, std::false_type) {
  __asm__ __volatile__("" : "+m"(Value) : : "memory");
}
template <class Type>
BENCHMARK_ALWAYS_INLINE inline void escape(Type &Value, std::true_type) {
#ifdef __clang__
  __asm__ __volatile__("" : "+r,m"(Value) : : "memory");
#else
  __asm__ __volatile__("" : "+m,r"(Value) : : "memory");
#endif
}

} // namespace internal

template <class Type>
BENCHMARK_ALWAYS_INLINE inline void DoNotOptimize(const Type &Value) {
  internal::escape(Value, internal::MayUseRegister<Type>());
}

template <class Type>
BENCHMARK_ALWAYS_INLINE inline void DoNotOptimize(Type &&Value) {
  internal::escape(
      Value,
      internal::MayUseRegister<typename std::remove_reference<Type>::type>());
}

} // namespace benchmark

#endif
