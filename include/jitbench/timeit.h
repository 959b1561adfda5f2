// Times a callable from within an ordinary program, with the sampler of the
// jitbench tool and no LLVM. See docs/reference/library.md.

#ifndef JITBENCH_TIMEIT_H
#define JITBENCH_TIMEIT_H

#include "jitbench/ABI/Batch.h"
#include "jitbench/Core/Result.h"
#include "jitbench/Core/Settings.h"
#include "jitbench/Target/Constraints.h"
#include <functional>
#include <iosfwd>
#include <type_traits>
#include <utility>

namespace jitbench {

/// What is not given keeps its preset's value.
struct TimeitOptions {
  std::string Name = "callable";
  std::optional<unsigned> Warmups = {};
  /// Takes exactly this many, whatever the next three say.
  std::optional<unsigned> Samples = {};
  std::optional<unsigned> MinSamples = {};
  std::optional<unsigned> MaxSamples = {};
  /// Fractions, such as 0.05.
  std::optional<double> Margin = {};
  std::optional<double> Confidence = {};
  std::optional<Statistic> Reported = {};
  std::optional<Compensation> Method = {};
  std::optional<double> BatchSeconds = {};
  std::optional<double> TimeLimitSeconds = {};
};

/// Converts to the time of one call. All plain members are in seconds.
struct Timed {
  double Seconds = 0;
  double Mean = 0, Median = 0, Min = 0, Max = 0, StandardDeviation = 0;
  std::vector<double> Samples;
  Settings Experiment;
  /// The interval, overheads, warnings and every measurement, in nanoseconds.
  BenchmarkResult Details;

  operator double() const { return Seconds; }
};

std::ostream &operator<<(std::ostream &Out, const Timed &Result);

namespace detail {

using LoopFunction = void(void *Callable, uint64_t Iterations);

/// Indexed by Loop, up to Loop::Empty.
using Loops = std::array<LoopFunction *, 4>;

Timed measure(const Loops &Harness, void *Callable, Experiment Preset,
              const TimeitOptions &Options);

/// Makes the result count, and everything in memory unknown.
template <typename F>
[[gnu::always_inline]] inline void callAndKeep(F &Callable) {
  using Result = std::invoke_result_t<F &>;
  // NOLINTBEGIN(bugprone-branch-clone): the constraints differ.
  if constexpr (std::is_void_v<Result>) {
    Callable();
    asm volatile("" : : : "memory");
  } else if constexpr (std::is_same_v<Result, float> ||
                       std::is_same_v<Result, double>) {
    asm volatile("" : : JITBENCH_FLOAT_REGISTER(Callable()) : "memory");
  } else if constexpr (std::is_scalar_v<Result> &&
                       sizeof(Result) <= sizeof(void *)) {
    asm volatile("" : : "r"(Callable()) : "memory");
  } else {
    auto &&Value = Callable();
    asm volatile("" : : "r"(std::addressof(Value)) : "memory");
  }
  // NOLINTEND(bugprone-branch-clone)
}

template <typename F, size_t... Copy>
[[gnu::always_inline]] inline void callCopies(F &Callable,
                                              std::index_sequence<Copy...>) {
  ((static_cast<void>(Copy), callAndKeep(Callable)), ...);
}

template <typename F, unsigned Copies>
void loop(void *Callable, uint64_t Iterations) {
#pragma GCC unroll 1
  do
    callCopies(*static_cast<F *>(Callable), std::make_index_sequence<Copies>());
  while (--Iterations);
}

struct Nothing {
  void operator()() const {}
};

template <typename F>
Timed measure(F &Callable, Experiment Preset, const TimeitOptions &Options) {
  // A function has no object whose address could be passed on.
  auto Call = [&Callable]() -> decltype(auto) { return Callable(); };
  using Wrapped = decltype(Call);
  return measure({loop<Wrapped, 1>, loop<Wrapped, FewCopies>,
                  loop<Wrapped, ManyCopies>, loop<Nothing, 1>},
                 &Call, Preset, Options);
}

} // namespace detail

/// The median of 11 samples, less the overhead. Both functions pass on what the
/// callable throws, and throw std::invalid_argument for options out of range.
template <typename F>
Timed timeit(F &&Callable, const TimeitOptions &Options = {}) {
  return detail::measure(Callable, Experiment::Timeit, Options);
}

/// The mean of as many samples as a 5% margin of error at 95% confidence needs.
template <typename F>
Timed runperf(F &&Callable, const TimeitOptions &Options = {}) {
  return detail::measure(Callable, Experiment::Perftest, Options);
}

} // namespace jitbench

#endif
