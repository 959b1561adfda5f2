#include "Writers.h"
#include "llvm/ADT/STLExtras.h"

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

bool looksLikeReport(llvm::StringRef Text) {
  // How each format starts, and what it then holds.
  const std::pair<llvm::StringRef, llvm::StringRef> Marks[] = {
      {"{", R"("format": "jitbench")"},
      {"{", R"("library_version": "jitbench )"},
      {"{", R"("llvm_project_revision")"},
      {"name,variant,file,status,", ""},
      {"**jitbench** ", " · "},
      {"### ", "<summary>All measurements</summary>"},
      {"<", "<title>jitbench: "},
      {"<svg", R"(" color="#1c2128">)"}};
  return Text.empty() || Text.split('\n').first.count(" · ") > 1 ||
         llvm::any_of(Marks, [&](const auto &Mark) {
           return Text.starts_with(Mark.first) && Text.contains(Mark.second);
         });
}

} // namespace jitbench
