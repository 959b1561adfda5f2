// What can be learned of a benchmark without timing it. Each look at its calls
// has a process of its own.

#ifndef JITBENCH_INSIGHT_INSIGHT_H
#define JITBENCH_INSIGHT_INSIGHT_H

#include "jitbench/Analysis/Remarks.h"
#include "jitbench/Core/Findings.h"
#include "jitbench/Run/Host.h"
#include "jitbench/Stats/Summary.h"
#include <set>

namespace jitbench {

/// A long survey is for counts, and for a benchmark whose timing has shown
/// something that the usual one did not.
enum class SurveyLength { Usual, Long };

Survey surveyCalls(const Benchmark &S, SurveyLength Length, Host &Where);

/// Those in which the program of \p S was seen to spend time, the dearest
/// first.
llvm::Expected<std::vector<CalledFunction>> listCalledFunctions(Benchmark S,
                                                                Host &Where);

/// Nothing if the calls fail, or cannot be followed. If \p Brief, no line is
/// sought.
std::optional<Reach> findReach(const Benchmark &S, bool Brief, Host &Where);

/// Evaluates --bytes and --items.
llvm::Expected<WorkAmounts> findWork(const Benchmark &S, Host &Where);

/// These give per-call counts, where they can be had: means over the calls that
/// its survey has chosen. \p CallNs is about what a
/// call takes. \p Missing receives the events that this machine cannot count.
CounterValues countEvents(const Benchmark &S, double CallNs,
                          llvm::ArrayRef<std::string> Names, Host &Where,
                          std::set<std::string> &Missing);
/// "allocations", "bytes" and "peak-bytes".
CounterValues countAllocations(const Benchmark &S, Host &Where);

struct Executed {
  /// "instructions"; and "branches", "loads" and "stores".
  CounterValues Counts, Mix;
  /// The hottest loop within a call, and how often its last jump is reached.
  std::optional<CodeSpan> HotLoop;
  uint64_t Passes = 0;
};
Executed countInstructions(const Benchmark &S, Host &Where);

ModelledMisses modelMisses(const Benchmark &S, Host &Where);
/// "l1-misses", "ll-misses" and "branch-misses", where they could be modelled.
CounterValues totalsOf(const ModelledMisses &Found);

/// Whether it is neither the system's code nor jitbench's.
bool isUsers(const SourceFrame &F);

/// Samples the timed code in a process of its own. \p CallNs is about what a
/// call takes, with the making of its inputs.
Profiled profile(const Benchmark &S, double CallNs, Host &Where);

/// From a compilation of their own, so that the timed code is the same with and
/// without --explain. They are kept for each source.
using RemarkCache = std::map<const CompileJob *, std::vector<Remark>>;
Explanation explain(const Benchmark &S, const Executed &Steps,
                    const Profiled &Sampled, const Builder &Tools,
                    RemarkCache &Remarks);
/// Sets the cause of \p Found, from all else in it. \p Result has its counts.
void findCause(Explanation &Found, const Executed &Steps,
               const Profiled &Sampled, const BenchmarkResult &Result);

/// Makes some calls in a program that records a profile for its compiler, and
/// gives that. It is empty if they fail.
std::string train(const Benchmark &S, Host &Where);

/// Compiles each of \p Sources several times, as it stands. One that fails has
/// no entry.
std::map<const CompileJob *, Estimate>
timeCompilations(llvm::ArrayRef<const CompileJob *> Sources,
                 const Builder &Tools, double Confidence);

} // namespace jitbench

#endif
