// Text that several formats share.

#ifndef JITBENCH_LIB_REPORT_TEXT_H
#define JITBENCH_LIB_REPORT_TEXT_H

#include "jitbench/Core/Run.h"
#include "jitbench/Report/Wording/Messages.h"
#include "jitbench/Stats/Compare.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace jitbench {

/// \p Text with replacement characters for whatever is not UTF-8.
std::string validText(llvm::StringRef Text);
/// Also without control characters, but for line breaks and tabs.
std::string printable(llvm::StringRef Text);

/// ISO 8601 in UTC, to the microsecond.
std::string formatTimestamp(int64_t Timestamp);
std::optional<int64_t> parseTimestamp(const std::string &Text);

/// "file:line:column", as far as it is known.
std::string describe(const Location &Where);
/// Inputs, compiler, machine and overheads on one line.
std::string headline(const RunResults &Results, const Context &Run);

std::string formatRatio(double Value);
std::string describe(const Note &Remark);

/// Each is a whole sentence.
std::string describe(const Comparison &C);
std::string describe(const Overall &Mean);
std::string describe(const Scaling &Sweep);
std::string describe(const GateResult &Gate);
/// Empty unless the two sides compute different things.
std::string describeAnswer(const Comparison &C);
/// A sentence, if the answer was sought and is unchecked, or the inputs differ.
std::string describeDoubt(const AnswerCheck &Answer);

/// Each benchmark's made-up inputs, as default arguments; empty if it has none.
std::string describeInputs(llvm::ArrayRef<BenchmarkResult> All);

/// Whether variants or versions were compared over several files.
bool isSuite(const RunResults &Results);
/// Whether any comparison is of instructions.
bool countsInstructions(const RunResults &Results);

/// Such as "Gate failed: 2 slower, 48 identical".
std::string verdictOf(const RunResults &Results);

/// Those with this verdict, the largest change first.
std::vector<const Comparison *> changesBySize(const RunResults &Results,
                                              Verdict Outcome);

/// "+12%", for a ratio.
std::string formatChange(double Ratio);

/// For the terminal.
std::string summarize(const RunResults &Results);

} // namespace jitbench

#endif
