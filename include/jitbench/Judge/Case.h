// What a run knows of each benchmark, and of each two that it compares.

#ifndef JITBENCH_JUDGE_CASE_H
#define JITBENCH_JUDGE_CASE_H

#include "jitbench/Measure/BatchTimer.h"
#include "jitbench/Options/Gate.h"
#include <list>

namespace jitbench {

/// Judge never looks into it.
struct Benchmark;

struct Case {
  /// Null for a saved result.
  std::shared_ptr<Benchmark> Of;
  /// How it was timed; nothing until it has been.
  std::optional<Plan> Known;
  /// It has its names from the start.
  BenchmarkResult Result;
  /// For one of another version, the variant that it is compared with.
  std::optional<std::string> VersionOf;
  /// That version has today's snippet, and stands beside the one that has its
  /// own.
  bool Supplements = false;
  /// A filter has to match its whole name, and not just its family's.
  bool NamedWhole = false;
  bool HasOwnAllocator = false;

  /// See Sampled for these.
  bool Preliminary = false;
  double FirstCallNs = 0, TrainedCycles = 0;
  uint64_t SurprisedWithin = 0;
  size_t ProfileSamples = 0;

  const BenchmarkId &id() const { return Result.Id; }
  std::string title() const { return displayName(Result.Name, Result.Variant); }
  bool reached() const { return Known || !Of; }
  bool measured() const { return reached() && !Result.Error; }
};

struct Pair {
  Case *Own = nullptr, *Baseline = nullptr;
  /// The baseline is from the file that --against names.
  bool AgainstSaved = false;
  /// Where that option applies.
  std::optional<double> FailIfSlower;
  /// Ratios of times that gates need it to be told apart from.
  std::vector<double> Thresholds;
  /// A different answer fails the gates on its speed.
  bool MustAgree = false;
  /// Two sizes of one problem have no answer in common.
  bool SharesAnswer = true;

  Metric By = Metric::Time;

  /// Of the times, and of the instructions where it is judged by those.
  std::optional<Comparison> Ratio, CountRatio;
  AnswerCheck Answer;

  bool measured() const { return Own->measured() && Baseline->measured(); }
  bool needsTimeRatio() const {
    return By == Metric::Time || !Thresholds.empty();
  }
  const std::optional<Comparison> &ratioOf(Metric What) const {
    return What == Metric::Time ? Ratio : CountRatio;
  }
  const std::optional<Comparison> &reported() const { return ratioOf(By); }
  /// In either order.
  bool joins(const Case *A, const Case *B) const {
    return (Own == A && Baseline == B) || (Own == B && Baseline == A);
  }
  bool isIdentical() const {
    return Ratio && Ratio->Outcome == Verdict::Identical;
  }
};

/// A gate on one benchmark, or on two.
struct Check {
  Gate Condition;
  Case *Own = nullptr, *Other = nullptr;

  std::vector<Case *> sides() const {
    return Other && Other != Own ? std::vector{Own, Other} : std::vector{Own};
  }
};

/// It points at the run's cases, which have to stay where they are.
struct ComparisonPlan {
  std::vector<Pair> Pairs;
  std::vector<Check> Checks;
  std::list<Case> Saved;
  /// A different answer is itself a gate that fails.
  bool RequiresAnswers = false;
};

} // namespace jitbench

#endif
