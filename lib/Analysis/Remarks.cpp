#include "jitbench/Analysis/Remarks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Remarks/Remark.h"
#include "llvm/Remarks/RemarkParser.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace jitbench {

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

static bool isFromStandardLibrary(StringRef Symbol) {
  return Symbol.starts_with("_ZSt") || Symbol.starts_with("_ZNSt") ||
         Symbol.starts_with("_ZNKSt") || Symbol.contains("9__gnu_cxx");
}

static bool isWorthShowing(const remarks::Remark &R) {
  if (R.PassName != "inline")
    return R.PassName == "loop-vectorize" ||
           R.RemarkType == remarks::Type::Passed;
  if (R.RemarkType != remarks::Type::Passed)
    return R.RemarkType == remarks::Type::Missed &&
           R.RemarkName != "NoDefinition";
  return none_of(R.Args, [](const remarks::Argument &A) {
    return A.Key == "Callee" && isFromStandardLibrary(A.Val);
  });
}

/// Lines of the form "FILE:LINE:COLUMN: optimized: TEXT".
static std::vector<Remark> readGCCRemarks(StringRef Text, StringRef File) {
  std::set<Remark> Remarks;
  for (StringRef Line : split(Text, '\n')) {
    unsigned Number = 0;
    if (!Line.consume_front(File) || !Line.consume_front(":") ||
        Line.consumeInteger(10, Number))
      continue;
    auto [Kind, Message] = Line.split(": ").second.split(": ");
    if (Kind == "optimized" || Message.contains("vectorize"))
      Remarks.insert({Number, Message.trim().str()});
  }
  return {Remarks.begin(), Remarks.end()};
}

std::vector<Remark> readRemarks(StringRef Yaml, StringRef File) {
  if (!Yaml.starts_with("---"))
    return readGCCRemarks(Yaml, File);
  std::set<Remark> Remarks;
  auto Parser =
      cantFail(remarks::createRemarkParser(remarks::Format::YAML, Yaml));
  while (auto R = expectedToOptional(Parser->next()).value_or(nullptr)) {
    // LLVM's parser leaves YAML's doubled quotes as they are.
    std::string Message = join(split(R->getArgsAsMsg(), "''"), "'");
    StringRef Text = Message;
    if (!R->Loc ||
        sys::path::filename(R->Loc->SourceFilePath) !=
            sys::path::filename(File) ||
        !isWorthShowing(*R) || Text.contains("__jitbench"))
      continue;
    // The inliner's costs and call sites would fill the screen.
    for (StringRef Tail : {" with (cost", " (cost="})
      Text = Text.split(Tail).first;
    Remarks.insert({R->Loc->SourceLine,
                    demangleWords(Text) +
                        (R->RemarkType == remarks::Type::AnalysisFPCommute
                             ? "; '#pragma clang loop vectorize(enable)' or "
                               "-ffast-math allows it"
                             : "")});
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

std::set<std::string> readPassNames(StringRef Diagnostics) {
  std::set<std::string> Names;
  for (StringRef Line : split(Diagnostics, '\n'))
    if (Line = Line.ltrim(); Line.consume_front("Running pass: "))
      Names.insert(Line.split(" on ").first.str());
  return Names;
}

} // namespace jitbench
