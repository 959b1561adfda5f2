#include "jitbench/Analysis/ToolOutput.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include <set>

using namespace llvm;

namespace jitbench {

/// The number after \p Label, as in "Label: 12" or "Label  [ 12.5% ]".
static double figureAfter(StringRef Output, StringRef Label) {
  double Value = 0;
  Output.split(Label)
      .second.ltrim(": [")
      .take_while([](char C) { return isDigit(C) || C == '.'; })
      .getAsDouble(Value);
  return Value;
}

std::optional<Prediction> readPrediction(StringRef Output) {
  double Iterations = figureAfter(Output, "Iterations:");
  if (!Iterations)
    return std::nullopt;
  Prediction P{figureAfter(Output, "Total Cycles:") / Iterations,
               "instruction throughput"};
  constexpr double SignificantPercent = 20;
  double Units = figureAfter(Output, "Resource Pressure"),
         Data = figureAfter(Output, "Data Dependencies");
  if (std::max(Units, Data) < SignificantPercent)
    return P;
  if (Data >= Units) {
    P.Bottleneck = "a chain of data dependencies";
    return P;
  }
  std::vector<StringRef> Names;
  for (StringRef Line : split(Output.split("Resource Pressure")
                                  .second.split("Data Dependencies")
                                  .first,
                              '\n'))
    if (Line = Line.ltrim(); Line.consume_front("- "))
      Names.push_back(Line.split(' ').first);
  P.Bottleneck = "execution units (" + join(Names, ", ") + ")";
  return P;
}

std::string shortName(StringRef Mangled) {
  std::string Full, Name;
  if (!nonMicrosoftDemangle(Mangled, Full, true, /*ParseParams=*/false))
    return Mangled.str();
  if (StringRef(Full).contains("operator"))
    return Full;
  for (int Depth = 0; char C : Full) {
    Depth -= C == '>';
    if (!Depth)
      Name += C == '<' ? "<…" : std::string(1, C);
    Depth += C == '<';
  }
  return Name;
}

static std::string demangleWords(StringRef Text) {
  std::string Result;
  for (size_t At = 0; (At = Text.find("_Z")) != StringRef::npos;) {
    StringRef Name = Text.substr(At).take_while(
        [](char C) { return isAlnum(C) || C == '_'; });
    Result += Text.take_front(At).str() + shortName(Name);
    Text = Text.substr(At + Name.size());
  }
  return Result + Text.str();
}

std::vector<Remark> readRemarks(StringRef Diagnostics, StringRef File) {
  std::set<Remark> Remarks;
  for (StringRef Line : split(Diagnostics, '\n')) {
    unsigned Number = 0;
    StringRef Text = Line.split(": remark: ").second;
    if (Text.empty() || !Line.consume_front(File) || !Line.consume_front(":") ||
        Line.consumeInteger(10, Number) || Text.contains("__jitbench"))
      continue;
    // The inliner's costs and call sites would fill the screen.
    for (StringRef Tail : {" [-R", " with (cost", " (cost="})
      Text = Text.split(Tail).first;
    bool Routine = Text.contains("' inlined into") &&
                   (Text.starts_with("'_ZSt") || Text.starts_with("'_ZNSt") ||
                    Text.starts_with("'_ZNKSt") || Text.contains("9__gnu_cxx"));
    if (!Routine && !Text.contains("its definition is unavailable"))
      Remarks.insert({Number, demangleWords(Text)});
  }
  return {Remarks.begin(), Remarks.end()};
}

std::vector<std::string> readPasses(StringRef Diagnostics) {
  std::vector<std::string> Passes;
  for (StringRef Line : split(Diagnostics, '\n'))
    if (Line.starts_with("BISECT: running pass ("))
      Passes.push_back(demangleWords(Line.split(") ").second));
  return Passes;
}

} // namespace jitbench
