// A guess at what a source defines, which spares compiling most of a project. A
// wrong one costs only time.

#include "jitbench/Frontend/Database.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace jitbench {

/// Those outside directives, and whether each lies within a conditional.
static std::vector<std::pair<StringRef, bool>>
tokensOf(const std::string &Text) {
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = true;
  Lexer Raw({}, Language, Text.data(), Text.data(), Text.data() + Text.size());
  std::vector<std::pair<StringRef, bool>> Tokens;
  int Conditionals = 0, InDirective = 0;
  for (Token T; Raw.LexFromRawLexer(T), T.isNot(tok::eof);) {
    StringRef Word(Raw.getBufferLocation() - T.getLength(), T.getLength());
    InDirective =
        T.isAtStartOfLine() ? T.is(tok::hash) : InDirective + (InDirective > 0);
    if (InDirective == 2)
      Conditionals += Word.starts_with("if") - (Word == "endif");
    if (!InDirective)
      Tokens.emplace_back(Word, Conditionals > 0);
  }
  return Tokens;
}

DefinedNames guessDefinitions(const std::string &Text) {
  DefinedNames Found;
  // Of the declaration at hand.
  llvm::SmallVector<StringRef> Names, Functions;
  bool HasParameters = false, IsExtern = false, OpensScope = false,
       IsInstance = false;
  int Braces = 0, Parentheses = 0;
  auto Tokens = tokensOf(Text);
  for (size_t I = 0; I + 1 < Tokens.size(); ++I) {
    StringRef Word = Tokens[I].first, Next = Tokens[I + 1].first,
              Before = I ? Tokens[I - 1].first : "";
    if (Braces) {
      // Conditionals may leave braces open, but seldom past one in column one.
      Braces = Word == "}" && Word.data()[-1] == '\n'
                   ? 0
                   : Braces + (Word == "{") - (Word == "}");
      continue;
    }
    Parentheses = std::max(Parentheses + (Word == "(") - (Word == ")"), 0);
    if (Parentheses)
      continue;
    IsExtern |= Word == "extern" && !Next.starts_with("\"");
    IsInstance |= (Word == "template" && Next != "<") || Word == "=";
    OpensScope |=
        Word == "namespace" || (Word.starts_with("\"") && Next == "{");
    HasParameters |= Word == ")";
    if (isAsciiIdentifierStart(Word[0]) &&
        (Word == "operator" ||
         llvm::is_contained({"(", "::", "=", "[", ";", "{", ",", "<"}, Next))) {
      Names.push_back(Word);
      if (Next == "(" && Before != "::")
        Functions.push_back(Word);
    }
    if (Word != "{" && Word != ";" && Word != "}")
      continue;

    Braces = Word == "{" && !OpensScope;
    if (Braces || IsInstance || (!HasParameters && !IsExtern && !OpensScope))
      Found.All.insert_range(Names);
    if (Braces)
      Found.Functions.insert_range(Functions);
    Found.HasMain |=
        Braces && !Tokens[I].second && llvm::is_contained(Functions, "main");
    Names.clear();
    Functions.clear();
    HasParameters = IsExtern = OpensScope = IsInstance = false;
  }
  return Found;
}

} // namespace jitbench
