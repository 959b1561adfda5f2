// Results to text in each format, and back from JSON.

#ifndef JITBENCH_REPORT_REPORT_H
#define JITBENCH_REPORT_REPORT_H

#include "jitbench/Core/Run.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

namespace jitbench {

enum class Format { Table, Json, Csv, Markdown, Html, Gbench, Lnt };
constexpr auto namesOf(Format) {
  return words("table", "json", "csv", "markdown", "html", "gbench", "lnt");
}

struct View {
  /// For the table. It is coloured if its stream has colours enabled.
  bool Activity = false;
  bool Histogram = false;
  /// For LNT, what orders this run among others; by default, its time.
  std::string Revision;
};

void writeReport(Format Kind, const RunResults &Results, const View &Options,
                 llvm::raw_ostream &Out);

/// Failed benchmarks, and gates that did not hold.
void writeProblems(const RunResults &Results, llvm::raw_ostream &Out);

constexpr unsigned ResultsVersion = 1;
constexpr uint64_t MaxResultsBytes = 256 << 20;
llvm::Expected<RunResults> readResults(llvm::StringRef Json);

} // namespace jitbench

#endif
