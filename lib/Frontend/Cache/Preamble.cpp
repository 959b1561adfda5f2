// The #include lines at the top of a snippet, which are worth precompiling.

#include "Manifest.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitbench {

/// The directives that \p Text starts with, without their comments: each as its
/// name, and all of its text.
static std::vector<std::pair<StringRef, StringRef>>
leadingDirectives(const std::string &Text) {
  clang::LangOptions Language;
  Language.LineComment = true;
  const char *End =
      Text.data() + clang::Lexer::ComputePreamble(Text, Language).Size;
  clang::Lexer Raw({}, Language, Text.data(), Text.data(),
                   Text.data() + Text.size());
  std::vector<std::pair<StringRef, StringRef>> Found;
  for (clang::Token Next;
       !Raw.LexFromRawLexer(Next) && Raw.getBufferLocation() <= End;) {
    if (Next.isAtStartOfLine() || Found.empty())
      Found.emplace_back(
          "", StringRef(Raw.getBufferLocation() - Next.getLength(), 0));
    auto &[Name, Whole] = Found.back();
    if (Name.empty() && Next.is(clang::tok::raw_identifier))
      Name = Next.getRawIdentifier();
    Whole = StringRef(Whole.begin(), Raw.getBufferLocation() - Whole.begin());
  }
  return Found;
}

std::optional<Preamble> splitPreamble(const CompileJob &Job) {
  bool ForcedHeader = any_of(Job.Flags, [](StringRef Flag) {
    return Flag.ltrim('-').starts_with("include") ||
           Flag.ltrim('-').starts_with("imacros");
  });
  if ((Job.Kind != Language::Cxx && Job.Kind != Language::C) || ForcedHeader ||
      Job.IsLibrary || !Job.Rewritten.empty())
    return std::nullopt;

  Preamble Parts{
      {.Kind = Job.Kind, .Flags = Job.Flags, .Compiler = Job.Compiler}, Job};
  std::vector<StringRef> Pending;
  for (auto [Name, Whole] : leadingDirectives(Job.Text)) {
    bool IsInclude = Name == "include";
    // --set looks for macros in the main file.
    if (!IsInclude && (Name != "define" || !Job.SetNames.empty()))
      break;
    // Definitions after the last include are the ones that get edited.
    Pending.push_back(Whole);
    if (!IsInclude)
      continue;
    for (StringRef Taken : std::exchange(Pending, {})) {
      Parts.Header.Text += Taken.str() + "\n";
      for (const char &C : Taken)
        if (C != '\n' && C != '\r')
          Parts.Rest.Text[&C - Job.Text.data()] = ' ';
    }
  }
  if (Parts.Header.Text.empty())
    return std::nullopt;

  SmallString<128> Path = sys::path::parent_path(Job.Path);
  sys::path::append(Path, PreambleFileName);
  Parts.Header.Path = Path.str();
  return Parts;
}

} // namespace jitbench
