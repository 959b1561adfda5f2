// Results to text in each format, and back from JSON.

#ifndef JITBENCH_REPORT_REPORT_H
#define JITBENCH_REPORT_REPORT_H

#include "jitbench/Core/Format.h"
#include "jitbench/Core/Run.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

namespace jitbench {

void writeReport(Format Kind, const RunResults &Results, const View &Options,
                 llvm::raw_ostream &Out);

/// Whether \p Text is empty, or could be what writeReport() has written.
/// Folded stacks have no mark to tell them by.
bool looksLikeReport(llvm::StringRef Text);

/// Failed benchmarks, and gates that did not hold.
void writeProblems(const RunResults &Results, llvm::raw_ostream &Out);

/// A large run with fewer measurements, and shorter listings where nobody has
/// asked for them. Every figure stays as it is.
RunResults thinned(RunResults Results);

constexpr unsigned ResultsVersion = 1;
llvm::Expected<RunResults> readResults(llvm::StringRef Json);
llvm::Expected<RunResults> loadResults(llvm::StringRef Path);

} // namespace jitbench

#endif
