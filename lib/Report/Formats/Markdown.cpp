// GitHub's Markdown, for a pull request.

#include "Tables/Tables.h"
#include "Text.h"
#include "Writers.h"
#include "jitbench/Core/Units.h"
#include "jitbench/Support/SortBy.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

static std::string asMarkdown(StringRef Text) {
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

static void writeCells(const Grid &Cells, raw_ostream &Out) {
  for (const auto &Row : Cells.Rows) {
    for (size_t I = 0; I < Cells.IsText.size(); ++I)
      Out << "| " << (I < Row.size() ? asMarkdown(Row[I]) : "") << ' ';
    Out << "|\n";
    if (&Row != Cells.Rows.data())
      continue;
    for (bool IsText : Cells.IsText)
      Out << (IsText ? "| :-- " : "| --: ");
    Out << "|\n";
  }
}

/// Each item opens with a word of ours, so that no name can start a block.
static void writeItem(StringRef Kind, const std::string &Text,
                      raw_ostream &Out) {
  Out << "- **" << Kind << "** " << asMarkdown(Text) << '\n';
}

static void writeFailures(const RunResults &Results, raw_ostream &Out) {
  for (const BenchmarkResult &B : Results.Benchmarks)
    if (B.Error)
      writeItem("failed", displayName(B.Name, B.Variant) + " " + *B.Error, Out);
}

static void writeBlock(const TableBlock &Own, raw_ostream &Out) {
  writeCells(Own.Cells, Out);
  Out << '\n';
  for (const std::string &Remark : Own.Remarks)
    writeItem("sweep", Remark, Out);
  Out << (Own.Remarks.empty() ? "" : "\n");
}

static void writeMeasurements(const RunResults &Results, const View &Options,
                              raw_ostream &Out) {
  Contents Whole = contentsOf(Results, Options);
  for (const auto &[Run, Blocks] : Whole.Runs) {
    Out << "**jitbench** " << asMarkdown(headline(Results, Run)) << "\n\n";
    // With comparisons, the grids have come first.
    for (const TableBlock &Each : Blocks)
      if (!Each.IsSweep || Results.Comparisons.empty())
        writeBlock(Each, Out);
  }
}

static void writeFindings(const RunResults &Results, const View &Options,
                          raw_ostream &Out) {
  Contents Whole = contentsOf(Results, Options);
  for (const GateResult &Gate : Results.Gates)
    writeItem(nameOf(Gate.Outcome), describe(Gate), Out);
  for (const Comparison &C : Results.Comparisons)
    if (C.Timed && !Whole.InGrids.contains(&C))
      writeItem(nameOf(C.Outcome), describe(C), Out);
  for (const Scaling &Sweep : Results.Scalings)
    writeItem("scaling", describe(Sweep), Out);
  for (auto [B, Warnings] :
       zip(Results.Benchmarks, warningsToShow(Results, Options)))
    for (const Warning &W : Warnings)
      writeItem(nameOf(W.Kind),
                displayName(B.Name, B.Variant) + " " + W.Message + "; " +
                    W.Remedy + ".",
                Out);
}

static void writeInputs(const RunResults &Results, raw_ostream &Out) {
  std::string Inputs = printable(describeInputs(Results.Benchmarks));
  if (Inputs.empty())
    return;
  // Lines that are indented so far are code, whatever they hold.
  Out << "\nMade-up inputs:\n\n";
  for (StringRef Line : split(StringRef(Inputs).rtrim(), '\n'))
    Out << "    " << Line << '\n';
}

static void writeChanges(const RunResults &Results,
                         ArrayRef<const Comparison *> Changes,
                         raw_ostream &Out) {
  std::map<std::tuple<StringRef, StringRef, StringRef>, const BenchmarkResult *>
      ByName;
  for (const BenchmarkResult &B : Results.Benchmarks)
    ByName[{B.RunId, B.Name, B.Variant}] = &B;
  Grid Cells{{{"benchmark", "verdict",
               countsInstructions(Results) ? "instructions" : "change",
               "interval", "time", "against", "warnings"}},
             {true, true, false, false, false, true, true}};
  // A change of size tells a change of code from one of luck.
  bool Sizes = any_of(Changes, [](const Comparison *C) {
    return C->Name == C->BaselineName && C->Paired;
  });
  if (Sizes) {
    Cells.Rows[0].emplace_back("code size");
    Cells.IsText.push_back(false);
  }
  for (const Comparison *C : Changes) {
    const BenchmarkResult *B = ByName[{C->RunId, C->Name, C->Variant}];
    bool Timed = C->Outcome != Verdict::Identical;
    std::vector<std::string> Kinds;
    for (const Warning &W : B ? ArrayRef(B->Warnings) : ArrayRef<Warning>())
      Kinds.emplace_back(nameOf(W.Kind));
    if (!describeDoubt(C->Answers).empty() && C->Paired)
      Kinds.emplace_back(C->Answers.OtherInput ? "other inputs"
                                               : "answer unchecked");
    Cells.Rows.push_back(
        {Results.uniqueName(C->Name, C->Variant, C->RunId),
         std::string(nameOf(C->Outcome)), Timed ? formatChange(C->Ratio) : "",
         Timed ? formatChange(C->Bounds.Low) + " … " +
                     formatChange(C->Bounds.High)
               : "",
         B && !B->Error ? formatDuration(B->TimeNs) : "",
         C->Name == C->BaselineName
             ? C->BaselineVariant
             : displayName(C->BaselineName, C->BaselineVariant),
         join(Kinds, ", ")});
    if (const BenchmarkResult *Base =
            ByName[{C->RunId, C->BaselineName, C->BaselineVariant}];
        Sizes && B && Base && Base->CodeBytes)
      Cells.Rows.back().push_back(formatCount(Base->CodeBytes) + " → " +
                                  formatCount(B->CodeBytes) + " B");
  }
  writeCells(Cells, Out);
}

static void writeNotes(const RunResults &Results, raw_ostream &Out) {
  for (const Note &Each : Results.Notes)
    writeItem("note", describe(Each), Out);
}

namespace {
/// Parts that share the room which a comment has.
class Page {
public:
  /// A detail gets only what the other parts leave.
  void add(function_ref<void(raw_ostream &)> Write, bool IsDetail = false,
           const std::string &Folded = "");
  void write(raw_ostream &Out);

private:
  struct Part {
    std::string Text, Folded;
    bool IsDetail;
  };
  std::vector<Part> Parts;
};
} // namespace

void Page::add(function_ref<void(raw_ostream &)> Write, bool IsDetail,
               const std::string &Folded) {
  raw_string_ostream Out(Parts.emplace_back(Part{"", Folded, IsDetail}).Text);
  Write(Out);
}

void Page::write(raw_ostream &Out) {
  // GitHub takes 65,536 characters, and a script may add a few.
  size_t Room = 63'000;
  for (bool Details : {false, true}) {
    std::vector<Part *> Left;
    for (Part &Each : Parts)
      if (Each.IsDetail == Details)
        Left.push_back(&Each);
    sortBy(Left, [](const Part *Each) { return Each->Text.size(); });
    for (auto [Index, Each] : enumerate(Left)) {
      std::string &Text = Each->Text;
      if (size_t Share = Room / (Left.size() - Index); Text.size() > Share) {
        size_t End = StringRef(Text).rfind('\n', Share) + 1;
        Text.replace(End, Text.npos,
                     "\n… and " +
                         formatCount(StringRef(Text).substr(End).count('\n')) +
                         " more lines, for which a comment has no room.\n\n");
      }
      Room -= std::min(Room, Text.size());
    }
  }
  for (const auto &[Text, Folded, IsDetail] : Parts)
    Out << (Folded.empty() ? Text
                           : "\n<details><summary>" + Folded +
                                 "</summary>\n\n" + Text + "\n</details>\n");
}

static void addComparisons(const RunResults &Results, const View &Options,
                           Page &Comment) {
  Contents Whole = contentsOf(Results, Options);
  std::vector<const Comparison *> Changed, Unchanged;
  for (const Comparison &C : Results.Comparisons)
    if (C.Timed && !Whole.InGrids.contains(&C))
      (C.Outcome == Verdict::Same || C.Outcome == Verdict::Identical ? Unchanged
                                                                     : Changed)
          .push_back(&C);
  sortBy(Changed, [](const Comparison *C) {
    return std::pair(C->Outcome == Verdict::Inconclusive,
                     -std::abs(std::log(C->Ratio)));
  });

  Comment.add([&](raw_ostream &Out) {
    Out << "### " << verdictOf(Results) << "\n\n";
    for (const std::vector<TableBlock> &Blocks : make_second_range(Whole.Runs))
      for (const TableBlock &Each : Blocks)
        if (Each.IsSweep)
          writeBlock(Each, Out);
  });
  Comment.add([&](raw_ostream &Out) {
    for (const Comparison &C : Results.Comparisons)
      if (!describeAnswer(C).empty())
        writeItem("different",
                  (isSuite(Results)
                       ? join(Results.contextOf(C.RunId).Inputs, " ") + ": "
                       : "") +
                      describeAnswer(C),
                  Out);
  });
  Comment.add([&](raw_ostream &Out) {
    if (!Changed.empty())
      writeChanges(Results, Changed, Out << '\n');
    Out << '\n';
  });
  Comment.add([&](raw_ostream &Out) { writeFailures(Results, Out); });
  Comment.add([&](raw_ostream &Out) {
    for (const GateResult &Gate : Results.Gates)
      if (Gate.Outcome != GateOutcome::Held)
        writeItem(nameOf(Gate.Outcome), describe(Gate), Out);
  });
  Comment.add([&](raw_ostream &Out) {
    for (const Overall &Mean : overallRatios(Results.Comparisons))
      writeItem("overall", describe(Mean), Out);
    writeNotes(Results, Out);
  });
  if (!Unchanged.empty())
    Comment.add(
        [&](raw_ostream &Out) { writeChanges(Results, Unchanged, Out); },
        /*IsDetail=*/true, std::to_string(Unchanged.size()) + " unchanged");
}

void writeMarkdown(const RunResults &Results, const View &Options,
                   raw_ostream &Whole) {
  Page Comment;
  if (Results.Comparisons.empty()) {
    Comment.add(
        [&](raw_ostream &Out) { writeMeasurements(Results, Options, Out); });
    Comment.add(
        [&](raw_ostream &Out) { writeFindings(Results, Options, Out); });
    Comment.add([&](raw_ostream &Out) { writeFailures(Results, Out); });
    Comment.add([&](raw_ostream &Out) { writeNotes(Results, Out); });
    Comment.add([&](raw_ostream &Out) { writeInputs(Results, Out); },
                /*IsDetail=*/true);
  } else {
    addComparisons(Results, Options, Comment);
    Comment.add(
        [&](raw_ostream &Out) {
          writeMeasurements(Results, Options, Out);
          writeFindings(Results, Options, Out);
          writeInputs(Results, Out);
        },
        /*IsDetail=*/true, "All measurements");
  }
  Comment.write(Whole);
}

} // namespace jitbench
