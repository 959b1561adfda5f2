// What follows from results alone.

#ifndef JITBENCH_JUDGE_VERDICTS_H
#define JITBENCH_JUDGE_VERDICTS_H

#include "jitbench/Judge/Planning.h"
#include "jitbench/Measure/Sampler.h"
#include "jitbench/Stats/Compare.h"

namespace jitbench {

/// Why \p Own's time cannot be set against \p Baseline's, if it cannot.
Message whyIncomparable(const BenchmarkResult &Own,
                        const BenchmarkResult &Baseline);
/// Whether both sides have a time from which a ratio would mean something.
bool mayHaveRatio(const Pair &P);
/// Gives \p P its ratio, and the verdict on that.
void conclude(Pair &P, Ratio Found, const Settings &S);
/// The same for two times that were not taken in turns.
void concludeUnpaired(Pair &P, const Settings &S);
Comparison identicalTo(const Case &Own, const Case &Baseline);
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
