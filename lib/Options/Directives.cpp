// Options that a source file supplies in its comments.

#include "jitbench/Options/Request.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace jitbench {

Expected<std::vector<std::string>> splitWords(StringRef Line) {
  char Open = 0;
  for (size_t I = 0; I < Line.size(); ++I)
    if (Line[I] == '\\')
      ++I;
    else if (Open ? Line[I] == Open : Line[I] == '"' || Line[I] == '\'')
      Open = Open ? '\0' : Line[I];
  if (Open)
    return createStringError("has a quote that is never closed");
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Line, Saver, Words);
  return std::vector<std::string>(Words.begin(), Words.end());
}

static size_t findComment(StringRef Line) {
  bool InString = false;
  for (size_t I = 0; I < Line.size(); ++I) {
    if (!InString && Line.substr(I).starts_with("//"))
      return I;
    if (Line[I] == '\\' || (!InString && Line.substr(I).starts_with("'\"'")))
      ++I;
    else
      InString ^= Line[I] == '"';
  }
  return StringRef::npos;
}

Expected<std::vector<ArgumentList>> readDirectives(StringRef Text,
                                                   StringRef Path) {
  std::vector<ArgumentList> Lists;
  Text.consume_front("\xEF\xBB\xBF");
  for (unsigned Number = 1; !Text.empty(); ++Number) {
    StringRef Line =
        Text.take_until([](char C) { return C == '\r' || C == '\n'; });
    Text = Text.substr(Line.size());
    if (!Text.consume_front("\r\n"))
      Text = Text.substr(1);

    // After code too: a gate that went unread would pass. IR comments with ";".
    size_t Comment = Line.ltrim().starts_with(";") ? 0 : findComment(Line);
    if (Comment == StringRef::npos)
      continue;
    Line = Line.substr(Comment).ltrim("/; \t");
    bool IsGate = Line.consume_front("EXPECT:");
    if (!IsGate && !Line.consume_front("JITBENCH:"))
      continue;
    ArgumentList &List =
        Lists.emplace_back(ArgumentList{{"--expect", Line.trim().str()},
                                        sys::path::parent_path(Path).str(),
                                        (Path + ":" + Twine(Number)).str()});
    if (Error E =
            IsGate ? Error::success() : splitWords(Line).moveInto(List.Words))
      return createStringError(List.Origin + ": the JITBENCH line " +
                               toString(std::move(E)));
  }
  return Lists;
}

} // namespace jitbench
