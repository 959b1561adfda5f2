// Everything that a run reports. A results file holds exactly this.

#ifndef JITBENCH_CORE_RUN_H
#define JITBENCH_CORE_RUN_H

#include "jitbench/Core/Message.h"
#include "jitbench/Core/Result.h"
#include "jitbench/Core/Settings.h"

namespace jitbench {

struct CacheLevel {
  std::string Type;
  int Level = 0, Bytes = 0, Sharing = 0;
};

/// What is asked for beside, or in place of, a hot loop on one thread.
struct RegimeOptions {
  bool Cold = false, Percentiles = false;
  std::vector<unsigned> Threads;
  /// Expressions in C or C++.
  std::string Bytes, Items;
};

/// Where, when and how benchmarks were measured.
struct Context {
  std::string RunId;
  /// Microseconds since the Unix epoch.
  int64_t Timestamp = 0;
  std::string Host;
  std::string Platform;
  std::string CPU;
  std::string Version;
  std::string Compiler;
  std::vector<std::string> Inputs;
  std::vector<std::string> Flags;
  Settings Experiment;
  std::string TimerName;
  double TimerCostNs = 0;
  double TimerResolutionNs = 0;
  bool CyclesCounted = false;
  unsigned Cpus = 0;
  std::vector<CacheLevel> Caches;
  /// Google Benchmark's custom context.
  std::vector<Assignment> Custom;
  /// From --revision.
  std::string Revision;
  RegimeOptions Regime;
  /// Each label, with its own compiler, flags and sources.
  std::vector<Assignment> Variants;
  /// Such as "libstdc++ 12 (20220819)"; for variants, each that is used.
  std::string StandardLibrary;
  /// On a hybrid processor, the kind that was timed on.
  std::string CoreKind;
  /// False where an estimate of them has failed its check.
  bool CyclesKnown = true;
};

enum class Verdict { Faster, Slower, Same, Identical, Inconclusive };
constexpr auto namesOf(Verdict) {
  return words("faster", "slower", "same", "identical", "inconclusive");
}

enum class Agreement { Unchecked, Equal, Close, Different };
constexpr auto namesOf(Agreement) {
  return words("unchecked", "equal", "close", "different");
}

/// Whether two sides compute the same.
struct AnswerCheck {
  Agreement Outcome = Agreement::Unchecked;
  /// The difference, the tolerance, or why it is unchecked.
  Message Detail;
  /// An input that is not the same on both sides, if one was seen.
  Message OtherInput;
};

struct Comparison {
  std::string Name;
  std::string Variant;
  std::string RunId;
  /// The benchmark and variant that it is compared with.
  std::string BaselineName;
  std::string BaselineVariant;
  /// Its time, or its count, over the baseline's.
  double Ratio = 1;
  Interval Bounds{1, 1};
  Verdict Outcome = Verdict::Inconclusive;
  /// False where the two were not measured in turns, as with saved results.
  bool Paired = true;
  AnswerCheck Answers;
  /// False where the two are identical, and so have no results of their own.
  bool Timed = true;
  Metric By = Metric::Time;
};

enum class GateOutcome { Held, Failed, Undecided };
constexpr auto namesOf(GateOutcome) {
  return words("held", "failed", "undecided");
}

struct GateResult {
  Message Condition;
  GateOutcome Outcome = GateOutcome::Undecided;
  Message Evidence;
};

/// How the time of one benchmark grows over a numeric sweep.
struct Scaling {
  std::string Name;
  std::string Variant;
  std::string Parameter;
  /// Such as "O(N log N)".
  std::string Complexity;
  double CoefficientNs = 0;
  /// Root mean square of the fit's relative errors.
  double Misfit = 0;

  struct Point {
    double Size = 0;
    double TimeNs = 0;
  };
  std::vector<Point> Points;
};

struct RunResults {
  /// One for each run that was merged into these results.
  std::vector<Context> Contexts;
  std::vector<BenchmarkResult> Benchmarks;
  std::vector<Comparison> Comparisons;
  std::vector<Scaling> Scalings;
  std::vector<GateResult> Gates;
  std::vector<Note> Notes;
  /// Snippets of a suite that could not be built.
  std::vector<std::string> Unmeasured;
  bool Interrupted = false;
  /// The benchmarks and snippets that the interruption came before.
  std::vector<std::string> NotReached;

  void note(const Message &What, const std::string &Benchmark = "") {
    Notes.push_back({What, Benchmark});
  }
  void warn(const Message &What, const std::string &Benchmark = "") {
    Notes.push_back({What, Benchmark, Severity::Warning});
  }
  void merge(RunResults Other);
  const Context &contextOf(const std::string &RunId) const;
  /// The name, after its file's if these results span several files. That of a
  /// cold run says so, since other tools pair results by their names alone.
  std::string uniqueName(const std::string &Name, const std::string &Variant,
                         const std::string &RunId) const;
};

/// The time now, in microseconds since the Unix epoch.
int64_t timestampNow();
double steadyNowNs();

} // namespace jitbench

#endif
