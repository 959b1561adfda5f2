// The comparisons and gates of a run, tied to its benchmarks.

#ifndef JITBENCH_LIB_DRIVER_QUESTIONS_H
#define JITBENCH_LIB_DRIVER_QUESTIONS_H

#include "Launcher.h"

namespace jitbench {

struct Pairing {
  Subject *Own = nullptr;
  /// Null where the baseline is a saved result.
  Subject *Baseline = nullptr;
  BenchmarkResult Saved;
  /// Whether --fail-if-slower applies; not if only --expect asked for it.
  bool Guarded = true;
  /// Ratios that gates need it to be told apart from.
  std::vector<double> Thresholds;
  std::optional<Comparison> Outcome;

  const BenchmarkResult &baseline() const {
    return Baseline ? Baseline->Result : Saved;
  }
};

struct Check {
  const Gate *Condition;
  Subject *Own;
  Subject *Other;
};

struct Questions {
  std::vector<Pairing> Pairings;
  std::vector<Check> Checks;
  std::vector<std::string> Notes;
};

/// Unknown names, and having nothing to compare, are errors.
llvm::Expected<Questions> poseQuestions(llvm::MutableArrayRef<Subject> Subjects,
                                        const Options &Asked,
                                        const Context &Run);

/// Fills in each outcome that can be had. The subjects have been measured.
void compare(llvm::MutableArrayRef<Pairing> Pairings, const Settings &S,
             Launcher &Launch, ContentionMonitor &Core);

/// Lets a subject be sampled until the limits set on it are decided.
Sufficiency sufficiencyFor(const Subject &S, const Questions &Posed);

std::vector<GateResult> decideGates(const Questions &Posed,
                                    const Options &Asked, Launcher &Launch);

/// A note on each benchmark that a variant has made slower.
std::vector<std::string> bisect(const Questions &Posed, const Options &Asked,
                                Workshop &Shop);

} // namespace jitbench

#endif
