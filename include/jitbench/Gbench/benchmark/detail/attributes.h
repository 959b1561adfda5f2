// The small macros that files use beside Google Benchmark's API.

#ifndef JITBENCH_GBENCH_BENCHMARK_DETAIL_ATTRIBUTES_H
#define JITBENCH_GBENCH_BENCHMARK_DETAIL_ATTRIBUTES_H

#pragma GCC system_header

#define BENCHMARK_ALWAYS_INLINE __attribute__((always_inline))
#define BENCHMARK_OVERRIDE override
#define BENCHMARK_UNUSED __attribute__((unused))
#define BENCHMARK_EXPORT __attribute__((visibility("default")))
#define BENCHMARK_NO_EXPORT __attribute__((visibility("hidden")))
#define BENCHMARK_DEPRECATED __attribute__((deprecated))
#define BENCHMARK_DEPRECATED_MSG(Text) __attribute__((deprecated(Text)))
#define BENCHMARK_BUILTIN_EXPECT __builtin_expect
#define BENCHMARK_UNREACHABLE __builtin_unreachable
#define BENCHMARK_DISABLE_DEPRECATED_WARNING                                   \
  _Pragma("GCC diagnostic push")                                               \
      _Pragma("GCC diagnostic ignored \"-Wdeprecated-declarations\"")
#define BENCHMARK_RESTORE_DEPRECATED_WARNING _Pragma("GCC diagnostic pop")
#define BENCHMARK_DISALLOW_COPY_AND_ASSIGN(Class)                              \
  Class &operator=(const Class &) = delete;                                    \
  Class(const Class &) = delete
#ifdef __clang__
#define BENCHMARK_DONT_OPTIMIZE __attribute__((optnone))
#else
#define BENCHMARK_DONT_OPTIMIZE __attribute__((optimize("O0")))
#endif

#endif
