// Counts what a benchmark does, in processes of their own that time nothing.

#ifndef JITBENCH_LIB_DRIVER_OBSERVE_H
#define JITBENCH_LIB_DRIVER_OBSERVE_H

#include "jitbench/Analysis/MachineCode.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>
#include <set>

namespace jitbench {

class Launcher;
struct Subject;

std::vector<std::string> eventNames();

/// These add per-call counters to a measured subject, where they can.

/// \p Missing receives the events that this machine cannot count.
void countEvents(Subject &S, llvm::ArrayRef<std::string> Names,
                 Launcher &Launch, std::set<std::string> &Missing);
/// "allocations" and "bytes".
void countAllocations(Subject &S, Launcher &Launch);

/// Beyond this a call is not counted, since each step costs microseconds.
constexpr uint64_t MaxCountedInstructions = 1'000'000;
/// "instructions", and the first-call warning. Gives the hottest loop within a
/// call, if there is one.
std::optional<CodeSpan> countInstructions(Subject &S, Launcher &Launch,
                                          uint64_t Limit);

} // namespace jitbench

#endif
