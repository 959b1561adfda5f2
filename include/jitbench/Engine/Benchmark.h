// A benchmark of one build, from its discovery to its result.

#ifndef JITBENCH_LIB_DRIVER_SUBJECT_H
#define JITBENCH_LIB_DRIVER_SUBJECT_H

#include "Build.h"
#include "jitbench/JIT/Hosted.h"
#include "jitbench/Measure/BatchTimer.h"

namespace jitbench {

class Launcher;

struct Subject {
  const Build *From = nullptr;
  /// The source that defines it.
  unsigned Object = 0;
  FoundBenchmark Found;
  /// Set for a Google Benchmark benchmark, which has no harness.
  std::optional<hosted::Order> Hosted;
  /// Result.Name up to its arguments and swept values.
  std::string Family;
  /// The swept values that apply to it.
  SweepPoint Point;
  Settings Experiment;
  /// Zero leaves the number of processes to the experiment.
  unsigned Repetitions = 0;
  /// For a Google Benchmark benchmark that asks for its complexity.
  std::optional<double> ComplexityN;

  BenchmarkResult Result;
  /// Set once it has been measured, or has failed.
  std::optional<Plan> Known;
  /// Whether its time is over several layouts, as a ratio is.
  bool Replicated = false;
  /// Why it declined to run.
  std::optional<std::string> Skipped;

  std::string title() const { return displayName(Result.Name, Result.Variant); }
  bool measured() const { return Known && !Result.Error; }
  bool isOtherVersion() const { return From->From->VersionOf.has_value(); }
  /// A function of its harness.
  CodeRef harnessPart(const char *Suffix) const {
    return {Object, Found.Harness + Suffix};
  }
  CodeRef loop(Loop Kind) const {
    return harnessPart(harness::Loops[static_cast<int>(Kind)]);
  }
  SourceText source() const {
    return {From->Jobs[Object].Path, From->Jobs[Object].Text};
  }
};

/// The filter leaves no benchmark, which in a suite is no error.
struct NothingMatches : llvm::ErrorInfo<NothingMatches, llvm::StringError> {
  using ErrorInfo::ErrorInfo;
  static inline char ID;
};

/// Those that pass the filter: by benchmark, then by sweep, then by variant.
/// Finding none is an error that says why.
llvm::Expected<std::vector<Subject>>
findSubjects(const Builds &All, const Options &Asked, Launcher &Launch);

/// Those that \p Name means: one benchmark, or each point of its sweep, in the
/// variant that "name [variant]" names or else in all.
llvm::Expected<std::vector<Subject *>>
lookUp(llvm::StringRef Name, llvm::MutableArrayRef<Subject> Subjects);

/// The one of \p Candidates that belongs beside \p S, if any.
Subject *partnerOf(const Subject &S, llvm::ArrayRef<Subject *> Candidates);

} // namespace jitbench

#endif
