// What is known about one benchmark after it has been measured.

#ifndef JITBENCH_CORE_RESULT_H
#define JITBENCH_CORE_RESULT_H

#include "jitbench/Core/BenchmarkId.h"
#include "jitbench/Core/Names.h"
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace jitbench {

struct Interval {
  double Low = 0;
  double High = 0;
};

enum class WarningKind {
  NoWork,
  TooFast,
  Unconverged,
  Drift,
  Noisy,
  Layout,
  FirstCall,
  Contended,
  Bimodal,
  OneProcess,
  LazyResult,
  DifferentResult,
  Oversubscribed,
  WholeProgram,
  Learned,
  Unwritten,
  Denormal,
  Unchecked
};
constexpr auto namesOf(WarningKind) {
  return words("no-work", "too-fast", "unconverged", "drift", "noisy", "layout",
               "first-call", "contended", "bimodal", "one-process",
               "lazy-result", "different-result", "oversubscribed",
               "whole-program", "learned", "unwritten", "denormal",
               "unchecked");
}

/// Which time a result has, where the right one cannot be had: that of a
/// predictor that has learned the input, that of an input which is used up, or
/// that of calls which the survey could not follow.
enum class Shortfall { None, Learned, UsedUp, Unchecked };
constexpr auto namesOf(Shortfall) {
  return words("none", "learned", "used-up", "unchecked");
}

/// A reason to doubt a result. It applies at the benchmark's location.
struct Warning {
  WarningKind Kind = WarningKind::NoWork;
  std::string Message;
  std::string Remedy;
};

/// Contended was to be a sample, but something else used the core meanwhile.
enum class Objective { Warmup, Sample, Contended };
constexpr auto namesOf(Objective) {
  return words("warmup", "sample", "contended");
}

/// One timed batch. Figures are per call and compensated.
struct Measurement {
  Objective Purpose = Objective::Sample;
  double TimeNs = 0;
  double Cycles = 0;
  /// Microseconds since the Unix epoch.
  int64_t Timestamp = 0;
  /// Counts the benchmark's processes from zero.
  unsigned Process = 0;
};

/// A time around which a share of the samples gather.
struct TimeMode {
  double TimeNs = 0;
  double Share = 0;
};

enum class StopReason { Margin, MaxSamples, TimeLimit, Count, Interrupted };
constexpr auto namesOf(StopReason) {
  return words("margin", "max-samples", "time-limit", "count", "interrupted");
}

/// Whether calls may overlap, or each waits for the result of the one before.
enum class CallMode { Throughput, Latency };
constexpr auto namesOf(CallMode) { return words("throughput", "latency"); }

struct Overheads {
  /// The cost of timing one batch.
  double TimerNs = 0;
  /// One call of the benchmark's empty twin.
  double EmptyNs = 0;
  /// What compensation took off each call.
  double SubtractedNs = 0;
};

/// A titled block of text about the compiled code, such as its assembly.
struct Listing {
  std::string Title;
  std::string Text;
  /// Nobody asked to see it, but the HTML report shows it all the same.
  bool PageOnly = false;
  /// For a profile, the share of the time at each line of Text.
  std::vector<double> Shares;
};

/// A share of a call's time, at the innermost line of the user's own code.
struct ProfileLine {
  std::string File;
  unsigned Line = 0;
  std::string Function;
  /// The library function that the line is in the middle of, if any.
  std::string Callee;
  std::string Text;
  double Share = 0;
};

struct ProfileStack {
  /// Functions, inlined or not, from the outermost in.
  std::vector<std::string> Frames;
  double Share = 0;
};

/// Who counted: the benchmark itself, the allocator, perf, or the translator.
/// A rate follows from the time, and misses from a model.
enum class CounterOrigin { User, Heap, Perf, Steps, Rate, Model };
constexpr auto namesOf(CounterOrigin) {
  return words("user", "heap", "perf", "steps", "rate", "model");
}

struct CounterId {
  CounterOrigin Origin = CounterOrigin::User;
  std::string Name;
  auto operator<=>(const CounterId &) const = default;
};
using CounterValues = std::map<CounterId, double>;

/// One repetition, or a statistic over all of them.
struct Figures {
  /// For a statistic.
  std::string Name;
  /// Whether that gives a fraction, and no time.
  bool IsShare = false;
  double TimeNs = 0, CpuNs = 0;
  std::map<std::string, double> Counters;
};

/// What a Google Benchmark benchmark says of its complexity.
struct Growth {
  /// The curve to fit, as that library names it, or "auto".
  std::string Curve;
  double Size = 0;
  /// The value of a curve of its own.
  double Value = 0;
};

enum class InputKind { Parameter, Variable, Function };
constexpr auto namesOf(InputKind) {
  return words("parameter", "variable", "function");
}

/// Something that jitbench has made up for a benchmark.
struct MadeUpInput {
  std::string Name, Declaration;
  /// Where all calls had the same.
  std::string Value;
  /// What the values were otherwise.
  std::string Remark;
  InputKind Kind = InputKind::Parameter;

  bool operator==(const MadeUpInput &) const = default;
};

/// Those that are measured. 100 is the maximum.
constexpr double PercentileRanks[] = {50, 75, 90, 95, 99, 99.5, 99.9, 100};
/// "50", "99.9" or "max".
std::string nameOfRank(double Rank);

struct Percentile {
  double Rank = 0;
  double TimeNs = 0;
  Interval IntervalNs;
  /// If not, all that is known is the interval, which starts at zero.
  bool Resolved = true;
};

/// The times of single calls.
struct CallTimes {
  /// A rank is missing where there were too few calls for it.
  std::vector<Percentile> Percentiles;
  uint64_t Calls = 0;
  /// Whether the machine's delays could be told from the code's own, and so are
  /// left out.
  bool Separated = false;
  uint64_t Delayed = 0;
  double LongestDelayedNs = 0;

  const Percentile *at(double Rank) const;
};

/// What one call gets through, by --bytes and --items; zero if unknown.
struct WorkAmounts {
  double Bytes = 0, Items = 0;
};

/// A change that was built, and proved faster with the same answer.
struct Suggestion {
  /// What to paste, and what it takes for granted.
  std::string Change, Assumes;
  double Ratio = 1;
  Interval Bounds;
  /// Whether the answer was only close.
  bool IsClose = false;
};

struct BenchmarkResult {
  /// As Id gives them.
  std::string Name;
  std::string Variant;
  Location Where;
  /// The Context that this was measured in.
  std::string RunId;
  /// Why the benchmark failed, in which case it has no figures.
  std::optional<std::string> Error;
  CallMode Mode = CallMode::Throughput;

  /// Per call, compensated, never negative.
  double TimeNs = 0;
  Interval IntervalNs;
  double Cycles = 0;
  Interval IntervalCycles;
  /// Those are then only in some unit that follows the clock rate.
  bool CyclesUnknown = false;
  double RawNs = 0;
  /// The processor time of the calling thread, or of the process if asked for.
  double CpuNs = 0;
  Overheads Overhead;
  /// Calls in a batch.
  uint64_t Iterations = 0;
  double RelativeMargin = 0;
  StopReason Stop = StopReason::Count;

  /// What a Google Benchmark benchmark says of itself.
  std::string Label;
  std::string TimeUnit = "ns";
  unsigned Threads = 1;
  /// Where repetitions were asked for, the time of each.
  std::vector<double> RepetitionsNs;

  /// The benchmark's own.
  std::map<std::string, double> Counters;
  std::vector<Warning> Warnings;
  std::vector<Measurement> Activity;
  std::vector<Listing> Listings;
  /// Two, or none where the samples have just one.
  std::vector<TimeMode> Modes;
  BenchmarkId Id;
  /// What jitbench counted, per call.
  CounterValues Counts;
  /// Why it declined to run. It then has an Error too, and is not reported.
  std::optional<std::string> Skipped;
  std::optional<Growth> Complexity;
  std::vector<Figures> Repetitions;
  /// From its own ComputeStatistics.
  std::vector<Figures> Statistics;
  bool AggregatesOnly = false;
  std::vector<MadeUpInput> Inputs;
  std::vector<ProfileLine> Profile;
  std::vector<ProfileStack> Stacks;
  /// Its error is that a parameter's type rules made-up inputs out.
  bool LacksInputs = false;
  /// The machine code that it reaches, without the harness.
  uint64_t CodeBytes = 0;
  /// Processor time for its source. With no interval, that is of the one
  /// compilation that made the timed code, harness and all.
  double CompileNs = 0;
  std::optional<Interval> CompileIntervalNs;
  /// Beside a cold time, the usual one.
  std::optional<double> HotNs;
  std::optional<CallTimes> Singly;
  WorkAmounts Work;
  /// The copies of its code that took turns, if any were needed. Nothing where
  /// a predictor was left to learn whatever it could.
  std::optional<unsigned> CodeCopies;
  /// The time with its branches learned, where that is clearly less.
  std::optional<double> TrainedNs;
  /// That of a first call which sets something up, where it is far more.
  std::optional<double> FirstCallNs;
  /// Whether its input was put back between calls.
  bool Restored = false;
  /// No verdict or gate rests on a time that falls short.
  Shortfall Shows = Shortfall::None;
  /// For --metric=instructions: where the mean count of a call lies.
  std::optional<Interval> InstructionInterval;

  /// For a function in its program: its calls in one run, and its part of the
  /// time.
  std::optional<double> ProgramCalls, Share;
  /// Samples that were taken, and that Activity no longer has.
  uint64_t SamplesLeftOut = 0;
  /// Nothing unless they were sought. The fastest is first.
  std::optional<std::vector<Suggestion>> Suggestions;

  size_t sampleCount() const { return samples().size() + SamplesLeftOut; }
  bool warned(WarningKind Kind) const;
  /// One figure of each sample, in order, without the warm-up.
  std::vector<double>
  samples(double Measurement::*Figure = &Measurement::TimeNs) const;
};

} // namespace jitbench

#endif
