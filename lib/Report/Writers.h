// One writer for each format.

#ifndef JITBENCH_LIB_REPORT_WRITERS_H
#define JITBENCH_LIB_REPORT_WRITERS_H

#include "jitbench/Report/Report.h"

namespace jitbench {

void writeTable(const RunResults &Results, const View &Options,
                llvm::raw_ostream &Out);
void writeActivity(const RunResults &Results, llvm::raw_ostream &Out);
void writeJson(const RunResults &Results, llvm::raw_ostream &Out);
void writeCsv(const RunResults &Results, llvm::raw_ostream &Out);
void writeMarkdown(const RunResults &Results, const View &Options,
                   llvm::raw_ostream &Out);
void writeHtml(const RunResults &Results, const View &Options,
               llvm::raw_ostream &Out);
void writeSvg(const RunResults &Results, llvm::raw_ostream &Out);
void writeGbench(const RunResults &Results, llvm::raw_ostream &Out);
void writeFolded(const RunResults &Results, llvm::raw_ostream &Out);
/// Part of the HTML page. With a \p Baseline, colours show what has changed.
void writeFlameGraph(const BenchmarkResult &B, const BenchmarkResult *Baseline,
                     llvm::raw_ostream &Out);
void writeLnt(const RunResults &Results, const View &Options,
              llvm::raw_ostream &Out);

} // namespace jitbench

#endif
