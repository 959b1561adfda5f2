// GitHub's Markdown, for a pull request.

#include "Grid.h"
#include "Text.h"
#include "Writers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace jitbench {

static std::string escaped(StringRef Text) {
  std::string Result;
  static const Regex Emoji("^:[a-zA-Z0-9_+-]+:");
  std::string Whole = printable(Text);
  for (auto [At, C] : enumerate(Whole)) {
    // No backslash stops a mention, a reference to an issue or an emoji's code;
    // a comment does.
    if (C == '@' || C == '#' ||
        (C == ':' && Emoji.match(StringRef(Whole).substr(At, 64))))
      Result += {'\\', C, '<', '!', '-', '-', '-', '-', '>'};
    else if (C == '<' || C == '>' || C == '&')
      Result += C == '<' ? "&lt;" : C == '>' ? "&gt;" : "&amp;";
    else if (C == '\n')
      Result += "<br>";
    else
      Result += StringRef("\\`*_[]|~$").contains(C) ? std::string{'\\', C}
                                                    : std::string{C};
  }
  return Result;
}

static void writeGrid(const Grid &Cells, raw_ostream &Out) {
  for (const auto &Row : Cells.Rows) {
    for (size_t I = 0; I < Cells.IsText.size(); ++I)
      Out << "| " << (I < Row.size() ? escaped(Row[I]) : "") << ' ';
    Out << "|\n";
    if (&Row != Cells.Rows.data())
      continue;
    for (bool IsText : Cells.IsText)
      Out << (IsText ? "| :-- " : "| --: ");
    Out << "|\n";
  }
}

void writeMarkdown(const RunResults &Results, raw_ostream &Out) {
  for (const Context &Run : Results.Contexts) {
    Out << "**jitbench** " << escaped(headline(Results, Run)) << "\n\n";
    writeGrid(summaryGrid(Results, Run), Out);
    Out << '\n';
  }
  // Each item opens with a word of ours, so that no name can start a block.
  auto Item = [&](StringRef Kind, const std::string &Text) {
    Out << "- **" << Kind << "** " << escaped(Text) << '\n';
  };
  for (const Comparison &C : Results.Comparisons)
    if (!describeAnswer(C).empty())
      Item("different", describeAnswer(C));
  for (const GateResult &Gate : Results.Gates)
    Item(nameOf(Gate.Outcome), describe(Gate));
  for (const Comparison &C : Results.Comparisons)
    Item(nameOf(C.Outcome), describe(C));
  for (const Overall &Mean : overallRatios(Results.Comparisons))
    Item("overall", describe(Mean));
  for (const Scaling &Sweep : Results.Scalings)
    Item("scaling", describe(Sweep));
  for (const BenchmarkResult &B : Results.Benchmarks) {
    std::string Name = displayName(B.Name, B.Variant) + " ";
    if (B.Error)
      Item("failed", Name + *B.Error);
    for (const Warning &W : B.Warnings)
      Item(nameOf(W.Kind), Name + W.Message + "; " + W.Remedy + ".");
  }
  for (const std::string &Note : Results.Notes)
    Item("note", Note);
  // Lines that are indented so far are code, whatever they hold.
  if (std::string Inputs = printable(describeInputs(Results.Benchmarks));
      !Inputs.empty()) {
    Out << "\nMade-up inputs:\n\n";
    for (StringRef Line : split(StringRef(Inputs).rtrim(), '\n'))
      Out << "    " << Line << '\n';
  }
}

} // namespace jitbench
