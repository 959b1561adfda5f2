// The comparisons and gates of a run, tied to its benchmarks by their indices.

#ifndef JITBENCH_ENGINE_COMPARISONPLAN_H
#define JITBENCH_ENGINE_COMPARISONPLAN_H

#include "jitbench/Engine/Benchmark.h"

namespace jitbench {

struct Pairing {
  size_t Own = 0;
  /// None where the baseline is Saved.
  std::optional<size_t> Baseline;
  BenchmarkResult Saved;
  /// Where that option applies, its ratio is the first of Thresholds.
  std::optional<double> FailIfSlower;
  /// Ratios that gates need it to be told apart from.
  std::vector<double> Thresholds;
  /// A different answer fails the gates on its speed.
  bool MustAgree = false;
  /// Two sizes of one problem have no answer in common.
  bool SharesAnswer = true;
};

/// A gate on one benchmark, or on two.
struct Check {
  Gate Condition;
  size_t Own = 0;
  std::optional<size_t> Other;
};

struct ComparisonPlan {
  std::vector<Pairing> Pairings;
  std::vector<Check> Checks;
  std::vector<std::string> Notes;
  /// A different answer is itself a gate that fails.
  bool RequiresAnswers = false;

  void noteOneSided(const std::string &Side, llvm::ArrayRef<std::string> Names);
};

/// The saved results may hold a run's baseline, but no gate can rest on it: it
/// is one of several, or cold where the run is hot.
struct UnfitBaseline : llvm::ErrorInfo<UnfitBaseline, llvm::StringError> {
  using ErrorInfo::ErrorInfo;
  static inline char ID;
};

/// Pairs \p All with the results in the file \p Name. \p Run is this run.
llvm::Expected<ComparisonPlan> pairWithSaved(llvm::ArrayRef<Benchmark> All,
                                             const Context &Run,
                                             RunResults Saved,
                                             const std::string &Name);

/// Adds all else to \p Start. Unknown names, and having nothing to compare, are
/// errors.
llvm::Expected<ComparisonPlan> planComparisons(llvm::ArrayRef<Benchmark> All,
                                               const ComparisonOptions &Asked,
                                               ComparisonPlan Start = {});

/// Both steps. \p Saved are the results that --against names, if it names any.
llvm::Expected<ComparisonPlan>
planComparisons(llvm::ArrayRef<Benchmark> All, const ComparisonOptions &Asked,
                const Context &Run, const std::optional<RunResults> &Saved);

} // namespace jitbench

#endif
