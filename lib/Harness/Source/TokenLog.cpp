// The main file's tokens after macro expansion. The harness repeats default
// arguments at the end of the file, where macros may mean something else.

#include "Describe.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace jitbench {

TokenLog::TokenLog(Preprocessor &PP) : PP(PP) {
  PP.setTokenWatcher([this, &Sources = PP.getSourceManager()](const Token &T) {
    if (!T.isAnnotation() &&
        Sources.isWrittenInMainFile(Sources.getExpansionLoc(T.getLocation()))) {
      Positions[T.getLocation()] = Tokens.size();
      Tokens.push_back(T);
    }
  });
}

bool TokenLog::mentions(StringRef Name) const {
  const IdentifierInfo *Wanted = PP.getIdentifierInfo(Name);
  return llvm::any_of(Tokens, [&](const Token &T) {
    return T.is(tok::identifier) && T.getIdentifierInfo() == Wanted;
  });
}

std::optional<std::pair<std::string, std::string>>
TokenLog::splitParameter(SourceRange Range) const {
  auto First = Positions.find(Range.getBegin());
  if (First == Positions.end())
    return std::nullopt;
  // Only the AST can tell a comma within <> from the one that ends the
  // parameter, but its range may stop short of closing brackets.
  size_t Last = Positions.lookup(Range.getEnd());

  std::pair<std::string, std::string> Sides;
  std::string *Side = &Sides.first;
  int Depth = 0;
  for (size_t I = First->second; I < Tokens.size(); ++I) {
    const Token &T = Tokens[I];
    if (!Depth && (T.is(tok::r_paren) || (T.is(tok::comma) && I > Last)))
      return Sides;
    Depth += T.isOneOf(tok::l_paren, tok::l_square, tok::l_brace);
    Depth -= T.isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
    if (!Depth && T.is(tok::equal) && Side == &Sides.first)
      Side = &Sides.second;
    else
      *Side += PP.getSpelling(T) + " ";
  }
  return std::nullopt;
}

} // namespace jitbench
