// What a Google Benchmark function sees while it runs.

#ifndef JITBENCH_GBENCH_BENCHMARK_DETAIL_STATE_H
#define JITBENCH_GBENCH_BENCHMARK_DETAIL_STATE_H

#pragma GCC system_header

#include "attributes.h"
#include <map>
#include <stdint.h>
#include <string>
#include <vector>

namespace jitbench {
class LoopServer;
} // namespace jitbench

namespace benchmark {

typedef int64_t IterationCount;
typedef int64_t ComplexityN;

class Counter {
public:
  enum Flags {
    kDefaults = 0,
    kIsRate = 1,
    kAvgThreads = 2,
    kAvgThreadsRate = kIsRate | kAvgThreads,
    kIsIterationInvariant = 4,
    kIsIterationInvariantRate = kIsRate | kIsIterationInvariant,
    kAvgIterations = 8,
    kAvgIterationsRate = kIsRate | kAvgIterations,
    kInvert = INT32_MIN
  };
  enum OneK { kIs1000 = 1000, kIs1024 = 1024 };

  Counter(double Value = 0, Flags How = kDefaults, OneK Base = kIs1000)
      : value(Value), flags(How), oneK(Base) {}
  operator const double &() const { return value; }
  operator double &() { return value; }

  double value;
  Flags flags;
  OneK oneK;
};

constexpr Counter::Flags operator|(Counter::Flags First,
                                   Counter::Flags Second) {
  return static_cast<Counter::Flags>(static_cast<int>(First) |
                                     static_cast<int>(Second));
}

typedef std::map<std::string, Counter> UserCounters;

/// One pass through the user's loop spans many of jitbench's batches, so that
/// the set-up before it is not repeated for each.
class State {
public:
  struct BENCHMARK_UNUSED Value {};
  struct StateIterator {
    typedef std::forward_iterator_tag iterator_category;
    typedef Value value_type, reference, pointer;
    typedef std::ptrdiff_t difference_type;

    BENCHMARK_ALWAYS_INLINE Value operator*() const { return Value(); }
    BENCHMARK_ALWAYS_INLINE StateIterator &operator++() {
      --Left;
      return *this;
    }
    BENCHMARK_ALWAYS_INLINE bool operator!=(const StateIterator &) const {
      return __builtin_expect(Left != 0, 1) || (Left = Owner->refill(1)) != 0;
    }

    mutable IterationCount Left;
    State *Owner;
  };
  BENCHMARK_ALWAYS_INLINE StateIterator begin() { return {0, this}; }
  BENCHMARK_ALWAYS_INLINE StateIterator end() { return {0, this}; }

  BENCHMARK_ALWAYS_INLINE bool KeepRunning() { return KeepRunningBatch(1); }
  BENCHMARK_ALWAYS_INLINE bool KeepRunningBatch(IterationCount Step) {
    if (__builtin_expect(Left < Step, 0) && !(Left = refill(Step)))
      return false;
    Left -= Step;
    return true;
  }

  void PauseTiming();
  void ResumeTiming();
  void SetIterationTime(double Seconds) { ManualSeconds += Seconds; }

  void SkipWithMessage(const std::string &Reason);
  void SkipWithError(const std::string &Reason);
  bool skipped() const { return Skipped; }
  bool error_occurred() const { return Failed; }

  void SetBytesProcessed(int64_t Bytes) { setRate("bytes_per_second", Bytes); }
  void SetItemsProcessed(int64_t Items) { setRate("items_per_second", Items); }
  int64_t bytes_processed() const { return total("bytes_per_second"); }
  int64_t items_processed() const { return total("items_per_second"); }
  void SetComplexityN(ComplexityN Length) { Size = Length; }
  ComplexityN complexity_length_n() const { return Size; }
  void SetLabel(const std::string &Label) { Text = Skipped ? Text : Label; }

  BENCHMARK_ALWAYS_INLINE int64_t range(size_t Index = 0) const {
    if (__builtin_expect(Index >= Arguments.size(), 0))
      missingArgument(Index);
    return Arguments[Index];
  }
  int64_t range_x() const { return range(0); }
  int64_t range_y() const { return range(1); }
  size_t range_size() const { return Arguments.size(); }
  int threads() const { return Threads; }
  int thread_index() const { return ThreadIndex; }
  IterationCount iterations() const { return Granted - Left; }
  std::string name() const { return Name; }

  const IterationCount max_iterations;
  UserCounters counters;

private:
  friend class jitbench::LoopServer;

  State(jitbench::LoopServer &Server, IterationCount Budget)
      : max_iterations(Budget), Server(&Server) {}

  /// Stops the timer, waits for work, and starts it again. Gives a multiple of
  /// \p Step iterations, or none to end the loop.
  IterationCount refill(IterationCount Step);
  [[noreturn]] void missingArgument(size_t Index) const;
  void setRate(const char *Key, int64_t Total);
  int64_t total(const char *Key) const;

  IterationCount Left = 0, Granted = 0;
  jitbench::LoopServer *Server;
  std::vector<int64_t> Arguments;
  std::string Name, Text;
  int Threads = 1, ThreadIndex = 0;
  ComplexityN Size = 0;
  bool Timing = false, Finished = false, Skipped = false, Failed = false;
  double StartNs = 0, TimedNs = 0, Sections = 0, ManualSeconds = 0;
  double StartCpuNs = 0, CpuNs = 0;
};

class ScopedPauseTiming {
public:
  explicit ScopedPauseTiming(State &Running) : Paused(Running) {
    Paused.PauseTiming();
  }
  ~ScopedPauseTiming() { Paused.ResumeTiming(); }
  BENCHMARK_DISALLOW_COPY_AND_ASSIGN(ScopedPauseTiming);

private:
  State &Paused;
};

} // namespace benchmark

#endif
