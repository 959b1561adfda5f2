#include "jitbench/Frontend/OneLiner.h"
#include "jitbench/Support/Files.h"
#include "jitbench/Target/Target.h"
#include "clang/Lex/Lexer.h"
#include "clang/Tooling/Inclusions/StandardLibrary.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace jitbench {

/// Tokens, as parts of the text that they came from.
using Words = ArrayRef<StringRef>;

/// "(value), __Keep()" makes a value count, and is still valid for none. A
/// scalar has to be read; an object must not be copied.
constexpr char Keeper[] = R"(
struct __Keep {};
template <class T> __attribute__((always_inline)) inline void __keep(const T &V, char (*)[1]) { __asm__ __volatile__("" : : "r"(V) : "memory"); }
template <class T> __attribute__((always_inline)) inline void __keep(const T &V, char (*)[2]) { __asm__ __volatile__("" : : "FLOAT"(V) : "memory"); }
template <class T> __attribute__((always_inline)) inline void __keep(const T &V, char (*)[3]) { __asm__ __volatile__("" : : "r"(__builtin_addressof(V)) : "memory"); }
template <class T> __attribute__((always_inline)) inline void operator,(const T &V, __Keep) {
  __keep(V, static_cast<char (*)[!std::is_scalar<T>::value || sizeof(T) > 8 ? 3 : std::is_floating_point<T>::value ? 2 : 1]>(nullptr));
}
)";

static std::vector<StringRef> tokenize(const std::string &Code) {
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = true;
  clang::Lexer Lexer({}, Language, Code.data(), Code.data(),
                     Code.data() + Code.size());
  std::vector<StringRef> Tokens;
  for (clang::Token T; Lexer.LexFromRawLexer(T), T.isNot(clang::tok::eof);)
    Tokens.emplace_back(Lexer.getBufferLocation() - T.getLength(),
                        T.getLength());
  return Tokens;
}

static bool isName(StringRef Word) {
  return (isAlpha(Word[0]) || Word[0] == '_') &&
         !is_contained({"and", "or", "xor", "not", "bitand", "bitor", "compl",
                        "not_eq", "and_eq", "or_eq", "xor_eq"},
                       Word);
}

static bool isControl(StringRef Word) {
  return is_contained({"for", "while", "do", "if", "switch", "try", "return",
                       "delete", "throw", "{"},
                      Word);
}

static void findHeaders(Words All, bool UsingStd,
                        std::set<StringRef> &Headers) {
  std::string Scope;
  for (size_t I = 0; I < All.size(); ++I) {
    bool Member = I && (All[I - 1] == "." || All[I - 1] == "->");
    if (!isName(All[I]) || Member)
      continue;
    if (!I || All[I - 1] != "::")
      Scope.clear();
    for (const std::string &Tried : {Scope, UsingStd ? "std::" + Scope : Scope})
      if (auto Known = clang::tooling::stdlib::Symbol::named(Tried, All[I]))
        // An unqualified word is more often a variable than, say, C's "time".
        if (auto Header = Known->header();
            Header &&
            (!Tried.empty() || (I + 1 < All.size() && All[I + 1] == "(") ||
             All[I].contains('_') || All[I] == All[I].upper()))
          Headers.insert(Header->name());
    // The table leaves out names that several headers overload.
    if (All[I] == "abs" || All[I] == "div")
      Headers.insert({"<cmath>", "<cstdlib>"});
    if (is_contained({"move", "remove", "swap"}, All[I]))
      Headers.insert({"<algorithm>", "<utility>"});
    if (All[I] == "chrono")
      Headers.insert("<chrono>");
    if (All[I] == "views")
      Headers.insert("<ranges>");
    Scope += All[I].str() + "::";
  }
}

/// Cuts after each outermost statement, declaration or directive.
static std::vector<Words> splitStatements(Words All) {
  std::vector<Words> Pieces;
  int Depth = 0;
  for (size_t I = 0, First = 0; I < All.size(); ++I) {
    StringRef Word = All[I], Next = I + 1 < All.size() ? All[I + 1] : "";
    Depth += is_contained({"(", "[", "{"}, Word) -
             is_contained({")", "]", "}"}, Word);
    bool Continues = is_contained({"else", "catch"}, Next) ||
                     (Next == "while" && All[First] == "do");
    bool Ends = Next.empty();
    if (!Ends && All[First] == "#")
      Ends = StringRef(Word.end(), Next.begin() - Word.end()).contains('\n');
    else if (!Ends && !Depth && !Continues)
      Ends =
          Word == ";" ||
          (Word == "}" &&
           (isName(Next) || (isControl(All[First]) && All[First] != "return" &&
                             All[First] != "throw")) &&
           !is_contained({"struct", "class", "union", "enum", "typedef"},
                         All[First]));
    if (Ends)
      Pieces.push_back(
          All.slice(std::exchange(First, I + 1)).drop_back(All.size() - I - 1));
  }
  return Pieces;
}

/// A declaration opens with a type and a name, and a statement never does.
static bool isDeclaration(Words Piece) {
  if (is_contained({"#", "auto", "template", "using", "decltype", "namespace",
                    "extern", "alignas", "static_assert", "int", "void",
                    "__attribute__"},
                   Piece[0]) ||
      (Piece.size() > 1 && Piece[1] == "[" && Piece[0] == "["))
    return true;
  int Angles = 0;
  for (size_t I = 1;
       I < Piece.size() && !isControl(Piece[0]) && isName(Piece[0]); ++I) {
    StringRef Word = Piece[I];
    if (Angles > 0 && is_contained({"or", "and", "||", "?"}, Word))
      return false;
    if (Word == "<" || Angles > 0)
      Angles += (Word == "<") - (Word == ">") - 2 * (Word == ">>");
    else if (isName(Word) && Piece[I - 1] != "::")
      return true;
    else if (!isName(Word) && !is_contained({"::", "*", "&", "&&"}, Word))
      return false;
  }
  return false;
}

/// Where a value is wanted, "a * b" is a product and "int(x)" a cast.
static bool declaresLocal(Words Piece) {
  if (!isDeclaration(Piece) || is_contained({"sizeof", "new"}, Piece[0]) ||
      (Piece.size() > 1 && Piece[1] == "("))
    return false;
  return is_contained(Piece, "=") || none_of(Piece, [](StringRef Word) {
           return is_contained({"*", "&", "&&"}, Word);
         });
}

/// The piece on lines of its own, at the line and column where it was typed.
static std::string quote(Words Piece, const std::string &Code, const char *File,
                         size_t Number) {
  if (Piece.empty())
    return "";
  StringRef Before(Code.data(), Piece.front().begin() - Code.data());
  size_t Column = Before.size() - (Before.rfind('\n') + 1);
  return "\n#line " + std::to_string(Number + 1 + Before.count('\n')) + " \"" +
         File + "\"\n" + std::string(Column, ' ') +
         std::string(Piece.front().begin(), Piece.back().end());
}

static std::string writeSetup(const std::string &Code, size_t Number,
                              bool InC) {
  std::string Text;
  std::vector<StringRef> Tokens = tokenize(Code);
  for (auto [Index, Piece] : enumerate(splitStatements(Tokens))) {
    std::string Quoted =
        quote(Piece, Code, "<setup>", Number) +
        (Piece.back() == ";" || Piece[0] == "#" ? "\n" : ";\n");
    std::string Name =
        "__setup" + std::to_string(Number) + "_" + std::to_string(Index);
    Text += isDeclaration(Piece) ? Quoted
            : InC ? "__attribute__((constructor)) static void " + Name +
                        "(void) {" + Quoted + "}\n"
                  : "int " + Name + " = ([] {" + Quoted + "}(), 0);\n";
  }
  return Text;
}

static std::string writeExpression(const std::string &Code, size_t Number,
                                   bool InC) {
  std::vector<StringRef> Tokens = tokenize(Code);
  std::vector<Words> Pieces = splitStatements(Tokens);
  auto Quote = [&](Words Piece) {
    return quote(Piece, Code, ExpressionFile, Number);
  };
  auto Head = [&](const std::string &Result) {
    return "\n" + Result + "\n#line " + std::to_string(Number + 1) + " \"" +
           ExpressionFile + "\"\n" + "     " + expressionFunction(Number) +
           "(void)";
  };
  std::string Plain = Head(!is_contained(Tokens, "return") ? "void"
                           : InC                           ? "double"
                                                           : "auto");

  // The value of a last expression is the result.
  Words Last = Pieces.empty() ? Words() : Pieces.back();
  Words Before = Words(Tokens).drop_back(Last.size());
  if (!Last.empty() && Last.back() == ";")
    Last = Last.drop_back();
  if (Last.empty() || isControl(Last[0]) || declaresLocal(Last))
    return Plain + " {" + Quote(Tokens) + ";\n}\n";
  if (std::string Value = "(" + Quote(Last) + "\n)"; InC && Before.empty())
    return Head("__typeof__" + Value) + " { return " + Value + "; }\n";
  else if (InC)
    return Plain + " {" + Quote(Before) +
           "\n__auto_type __value = "
           "__builtin_choose_expr(__builtin_types_compatible_p(void, "
           "__typeof__" +
           Value + "), (" + Value + ", 0), " + Value +
           ");\n__asm__ __volatile__(\"\" : : \"m\"(__value) : "
           "\"memory\");\n}\n";
  return Plain + " {" + Quote(Before) + "\n(void)((" + Quote(Last) +
         "\n), __Keep());\n}\n";
}

std::string expressionFunction(size_t Index) {
  return "expression_" + std::to_string(Index + 1);
}

std::vector<std::string> standardHeadersFor(const std::string &Code, bool InC) {
  std::set<StringRef> Headers;
  std::vector<StringRef> Tokens = tokenize(Code);
  findHeaders(Tokens, StringRef(Code).contains("using namespace std"), Headers);
  std::vector<std::string> Found;
  for (StringRef Header : Headers)
    if (!InC)
      Found.push_back(Header.str());
    else if (Header.consume_front("<c") && Header != "hrono>")
      Found.push_back("<" + Header.drop_back().str() + ".h>");
  if (InC && is_contained(Tokens, "bool"))
    Found.emplace_back("<stdbool.h>");
  for (StringRef Word : Tokens)
    if (StringRef Header = targetFamily().headerFor(Word);
        !Header.empty() && !is_contained(Found, Header))
      Found.push_back(Header.str());
  return Found;
}

std::string writeOneLiners(ArrayRef<std::string> Setup,
                           ArrayRef<std::string> Expressions, bool InC) {
  std::string Text = InC ? "" : "#include <type_traits>\n";
  for (const std::string &Header : standardHeadersFor(
           join(Setup, "\n") + "\n" + join(Expressions, "\n"), InC))
    Text += "#include " + Header + "\n";
  Text += InC ? ""
              : replaced(Keeper, "FLOAT",
                         std::string(1, targetFamily().constraintFor(
                                            Target::ValueKind::Float,
                                            sizeof(double), {})));
  for (auto [Number, Code] : enumerate(Setup))
    Text += writeSetup(Code, Number, InC);
  for (auto [Number, Code] : enumerate(Expressions))
    Text += writeExpression(Code, Number, InC);
  return Text;
}

bool needsCSource(ArrayRef<std::string> Setup,
                  ArrayRef<std::string> Expressions,
                  const std::string &Source) {
  std::string Prepared = join(Setup, "\n"), Timed = join(Expressions, "\n");
  std::vector<StringRef> Before = tokenize(Prepared), Own = tokenize(Timed);
  if (any_of(concat<StringRef>(Before, Own), [](StringRef Word) {
        return is_contained(
            {"::", "extern", "template", "using", "auto", "new", "class"},
            Word);
      }))
    return false;

  // Names at the source's file scope, that are no type and no keyword.
  std::set<StringRef> Declared;
  std::vector<StringRef> Tokens = tokenize(Source);
  for (int Braces = 0, Parentheses = 0;
       auto [Word, Next] : zip(Tokens, drop_begin(Tokens))) {
    Braces += (Word == "{") - (Word == "}");
    Parentheses += (Word == "(") - (Word == ")");
    if (!Braces && !Parentheses && isName(Word) &&
        is_contained({"(", "[", "=", ";", ","}, Next) && Word != "sizeof" &&
        !clang::tooling::stdlib::Symbol::named("", Word))
      Declared.insert(Word);
  }
  return any_of(concat<StringRef>(Before, Own),
                [&](StringRef Word) { return Declared.contains(Word); });
}

} // namespace jitbench
