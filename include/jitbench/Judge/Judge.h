// Plans, verdicts, gates and fits, over results alone. In planning, unknown
// names and having nothing to compare are errors.

#ifndef JITBENCH_JUDGE_JUDGE_H
#define JITBENCH_JUDGE_JUDGE_H

#include "jitbench/Judge/Case.h"
#include "jitbench/Measure/Sampler.h"
#include "jitbench/Options/Request.h"
#include "jitbench/Stats/Compare.h"

namespace jitbench {

/// Erases the cases that --filter leaves out, and gives their names.
std::vector<std::string> applyFilter(std::vector<Case> &All,
                                     const Selection &Asked);

/// Those that \p Name means: one benchmark, or each point of its sweep, in the
/// variant that "name [variant]" names or else in all.
llvm::Expected<std::vector<Case *>> lookUp(llvm::StringRef Name,
                                           llvm::MutableArrayRef<Case> All);

/// The steps of planning, in their order.
struct Planner {
  /// With the results in the file that --against names.
  llvm::Error pairWithSaved(RunResults Saved);
  llvm::Error pairWithBaseline();
  /// Pairs variants and versions, and ties the gates to their cases.
  llvm::Error finish();

  llvm::MutableArrayRef<Case> All;
  const ComparisonOptions &Asked;
  ComparisonPlan &Plan;
  /// It has this run's context, and receives notes.
  RunResults &Results;
};

/// Why \p Own's figure cannot be set against \p Baseline's, if it cannot.
Message whyIncomparable(const BenchmarkResult &Own,
                        const BenchmarkResult &Baseline,
                        Metric By = Metric::Time);
/// Whether both sides have a time from which a ratio would mean something.
bool mayHaveRatio(const Pair &P);
/// Gives \p P its ratio, and the verdict on that.
void conclude(Pair &P, Ratio Found, const Settings &S);
/// The same for two times that were not taken in turns.
void concludeUnpaired(Pair &P, const Settings &S);
/// The same for their counts of instructions, if both have one.
void concludeByCount(Pair &P, const Settings &S);
Comparison identicalTo(const Case &Own, const Case &Baseline, Metric By);
/// The ratio that --fail-if-slower allows.
double limitFor(double FailIfSlower);
/// Whether a saved side had other made-up inputs than \p Own.
bool hadOtherInputs(const Pair &P, llvm::ArrayRef<MadeUpInput> Own);

/// Lets \p Own be sampled until the limits set on it are decided. \p Blank is
/// what is known of it beforehand.
Sufficiency sufficiencyFor(const Case &Own, llvm::ArrayRef<Check> Checks,
                           const BenchmarkResult &Blank);
std::vector<GateResult> decideGates(const ComparisonPlan &Planned);

/// Adds throughput and, where cases are \p Threaded, their scaling.
void addRates(llvm::MutableArrayRef<Case> All, bool Threaded);
/// The complexity of each numeric sweep.
std::vector<Scaling> findScalings(llvm::ArrayRef<BenchmarkResult> Results);

/// Filters, compares and gates saved results anew, with no source at hand.
llvm::Expected<RunResults> reassess(const RunResults &Own, const Request &Asked,
                                    const std::optional<RunResults> &Saved);

} // namespace jitbench

#endif
