#include "Writers.h"

namespace jitbench {

void writeReport(Format Kind, const RunResults &Results, const View &Options,
                 llvm::raw_ostream &Out) {
  switch (Kind) {
  case Format::Table:
    return writeTable(Results, Options, Out);
  case Format::Json:
    return writeJson(Results, Out);
  case Format::Csv:
    return writeCsv(Results, Out);
  case Format::Markdown:
    return writeMarkdown(Results, Options, Out);
  case Format::Html:
    return writeHtml(Results, Options, Out);
  case Format::Svg:
    return writeSvg(Results, Out);
  case Format::Gbench:
    return writeGbench(Results, Out);
  case Format::Folded:
    return writeFolded(Results, Out);
  case Format::Lnt:
    return writeLnt(Results, Options, Out);
  }
}

} // namespace jitbench
