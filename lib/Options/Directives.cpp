// Options that a source file supplies in its comments.

#include "jitbench/Options/Request.h"
#include "jitbench/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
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

Error expandResponseFiles(ArgumentList &List) {
  BumpPtrAllocator Memory;
  SmallVector<const char *> Words;
  for (const std::string &Word : List.Words)
    Words.push_back(Word.c_str());
  std::string Folder = realPath(List.Folder.empty() ? "." : List.Folder);
  if (Error E = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                    .setCurrentDir(Folder)
                    .expandResponseFiles(Words))
    return E;
  List.Words = std::vector<std::string>(Words.begin(), Words.end());
  return Error::success();
}

/// Text that is pasted from a page may have any of Unicode's.
static std::string withPlainSpaces(StringRef Line) {
  std::string Text = Line.str();
  for (StringRef Space : {"\u00a0", "\u2002", "\u2003", "\u2007", "\u2009",
                          "\u200b", "\u202f", "\u3000", "\ufeff"})
    Text = join(split(Text, Space), " ");
  return Text;
}

/// Each with its number.
static std::vector<std::pair<unsigned, std::string>>
linesWithKeywords(StringRef Text) {
  std::vector<std::pair<unsigned, std::string>> Lines;
  Text.consume_front("\xEF\xBB\xBF");
  for (unsigned Number = 1; !Text.empty(); ++Number) {
    StringRef Line =
        Text.take_until([](char C) { return C == '\r' || C == '\n'; });
    Text = Text.substr(Line.size());
    if (!Text.consume_front("\r\n"))
      Text = Text.substr(1);
    if (Line.contains_insensitive("expect") ||
        Line.contains_insensitive("jitbench"))
      Lines.emplace_back(Number, withPlainSpaces(Line));
  }
  return Lines;
}

/// From its keyword on; empty if \p Line has none.
static StringRef directiveIn(StringRef Line) {
  // After code too: a gate that went unread would pass. IR comments with ";".
  Line = Line.substr(Line.ltrim().starts_with(";") ? 0 : findComment(Line))
             .ltrim("/; \t");
  return Line.starts_with("EXPECT:") || Line.starts_with("JITBENCH:") ? Line
                                                                      : "";
}

Expected<std::vector<ArgumentList>> readDirectives(StringRef Text,
                                                   StringRef Path) {
  std::vector<ArgumentList> Lists;
  for (const auto &[Number, Line] : linesWithKeywords(Text)) {
    auto [Keyword, Rest] = directiveIn(Line).split(':');
    if (Keyword.empty())
      continue;
    ArgumentList &List =
        Lists.emplace_back(ArgumentList{{"--expect", Rest.trim().str()},
                                        sys::path::parent_path(Path).str(),
                                        (Path + ":" + Twine(Number)).str(),
                                        /*IsFromFile=*/true});
    if (Error E = Keyword == "EXPECT" ? Error::success()
                                      : splitWords(Rest).moveInto(List.Words))
      return createStringError(List.Origin + ": the JITBENCH line " +
                               toString(std::move(E)));
  }
  return Lists;
}

/// Prose such as "expect: i < n" has no unit, and names no function.
static bool isMeantAsGate(StringRef Condition, StringRef Text) {
  std::optional<Gate> G = expectedToOptional(parseGate(Condition));
  auto IsFunction = [&](StringRef Name) {
    Name =
        Name.take_until([](char C) { return C == '/' || C == '[' || C == '<'; })
            .trim();
    return Text.contains(Name.substr(Name.rfind(':') + 1).str() + "(");
  };
  return G && (G->Other.empty()
                   ? IsFunction(G->Name) || !StringRef(G->Name).contains(' ')
                   : IsFunction(G->Name) || IsFunction(G->Other));
}

std::vector<std::string> findStrayDirectives(StringRef Text, StringRef Path) {
  static const Regex Near("(^|//|/\\*)[/*!;# \t]*(expect|jitbench)[: \t]+(.*)",
                          Regex::IgnoreCase);
  constexpr size_t MaxLength = 1000;
  std::vector<std::string> Warnings;
  for (const auto &[Number, Line] : linesWithKeywords(Text)) {
    SmallVector<StringRef> Parts;
    if (!directiveIn(Line).empty() ||
        !Near.match(StringRef(Line).take_front(MaxLength), &Parts))
      continue;
    StringRef Rest = Parts[3].split("*/").first.trim();
    // "jitbench --once" is more likely a command to type than a directive.
    bool IsGate = Parts[2].equals_insensitive("expect");
    if (IsGate ? isMeantAsGate(Rest, Text)
               : Rest.starts_with("-") &&
                     (Parts[2] == "JITBENCH" ||
                      StringRef(Parts[2].end(), Rest.data() - Parts[2].end())
                          .contains(':')))
      Warnings.push_back((Path + ":" + Twine(Number) +
                          ": warning: this has no effect; write '// " +
                          Parts[2].upper() + ": " + Rest + "'")
                             .str());
  }
  return Warnings;
}

std::vector<std::string> findUnreadDirectives(StringRef Text, StringRef Path) {
  std::vector<std::string> Warnings;
  for (const auto &[Number, Line] : linesWithKeywords(Text))
    if (StringRef Own = directiveIn(Line); !Own.empty())
      Warnings.push_back(
          (Path + ":" + Twine(Number) + ": warning: '" + Own.rtrim() +
           "' has no effect in an included file; move it to the source")
              .str());
  return Warnings;
}

} // namespace jitbench
