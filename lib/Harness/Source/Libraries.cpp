// Finds the test and benchmark libraries that a source includes.

#include "Describe.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace jitbench {

namespace {
struct LibrarySigns {
  UsedLibrary::Kind Which;
  /// A macro that its header defines, and how those that configure it start.
  StringRef Marker, Settings;
  /// Names that a source with timing loops mentions.
  std::vector<StringRef> Timers;
};
} // namespace

/// Those that the user has defined, and not the library.
static std::vector<std::string> settingsOf(Preprocessor &PP, StringRef Prefix,
                                           StringRef Header) {
  const SourceManager &Sources = PP.getSourceManager();
  std::vector<const IdentifierInfo *> Names;
  for (const auto &Each : PP.macros())
    if (Each.first->getName().starts_with(Prefix))
      Names.push_back(Each.first);
  std::vector<std::string> Found;
  for (const IdentifierInfo *Name : Names) {
    const MacroInfo *Macro = PP.getMacroInfo(Name);
    if (!Macro || Macro->isFunctionLike())
      continue;
    if (StringRef File = Sources.getFilename(Macro->getDefinitionLoc());
        File == Header || File.contains("catch2/internal/") ||
        File.ends_with("catch_user_config.hpp"))
      continue;
    std::string &Text = Found.emplace_back(Name->getName());
    for (const Token &Each : Macro->tokens())
      Text += " " + PP.getSpelling(Each);
  }
  llvm::sort(Found);
  return Found;
}

std::vector<UsedLibrary> findLibraries(Preprocessor &PP,
                                       const TokenLog &Tokens) {
  const LibrarySigns Known[] = {
      {UsedLibrary::Catch2,
       "INTERNAL_CATCH_TESTCASE",
       "CATCH_CONFIG_",
       {"Benchmark", "BenchmarkLooper"}},
      {UsedLibrary::Doctest, "DOCTEST_VERSION_MAJOR", "DOCTEST_CONFIG_", {}},
      {UsedLibrary::Nanobench,
       "ANKERL_NANOBENCH_VERSION_MAJOR",
       "ANKERL_NANOBENCH_",
       {"Bench"}}};
  std::vector<UsedLibrary> Found;
  for (const LibrarySigns &Each : Known)
    if (const MacroInfo *Marker =
            PP.getMacroInfo(PP.getIdentifierInfo(Each.Marker))) {
      StringRef Header =
          PP.getSourceManager().getFilename(Marker->getDefinitionLoc());
      Found.push_back({Each.Which, Header.str(),
                       settingsOf(PP, Each.Settings, Header),
                       llvm::any_of(Each.Timers, [&](StringRef Name) {
                         return Tokens.mentions(Name);
                       })});
    }
  return Found;
}

std::string takeOverCatch2(ASTContext &AST) {
  const DeclContext *Scope = AST.getTranslationUnitDecl();
  for (StringRef Name : {"Catch", "Benchmark", "Benchmark"})
    if (auto Found = Scope->lookup(&AST.Idents.get(Name));
        Found.empty() || !(Scope = dyn_cast<DeclContext>(Found.front())))
      return "";
  // Compilers instantiate its callers only at the end of the source.
  return Scope->lookup(&AST.Idents.get("run"))
                 .find_first<FunctionTemplateDecl>()
             ? "template <> void Catch::Benchmark::Benchmark::run<"
               "Catch::Benchmark::default_clock>();\n"
             : "";
}

} // namespace jitbench
