#include "jitbench/Build/Recipe.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace jitbench {

Expected<std::vector<Recipe>> recipesFor(const Snippet &S) {
  const BuildOptions &Asked = S.Asked.Building;
  Recipe Shared{
      .Sources = S.Sources, .Binaries = S.Binaries, .KeepIR = Asked.KeepIR};
  for (const Source &File : S.Sources) {
    Flags &Common = Shared.Common.emplace_back();
    if (!Asked.BuildFolder.empty())
      if (Error E =
              databaseFlags(Asked.BuildFolder, File.Input).moveInto(Common))
        return E;
    append_range(Common, Asked.CompilerFlags);
  }
  std::vector<Recipe> Recipes;
  for (const Variant &How :
       Asked.Variants.empty() ? std::vector<Variant>(1) : Asked.Variants) {
    Variant &Own = Recipes.emplace_back(Shared).How = How;
    if (Own.Passes.empty())
      Own.Passes = Asked.Passes;
    if (!Own.Passes.empty() && none_of(S.Sources, [](const Source &File) {
          return File.Kind == Language::IR;
        }))
      return createStringError("--passes needs a .ll or .bc input");
    if (!How.Compiler.empty() && !sys::fs::can_execute(How.Compiler) &&
        (StringRef(How.Compiler).contains('/') ||
         !sys::findProgramByName(How.Compiler)))
      return createStringError("--variant: cannot find the compiler '" +
                               How.Compiler + "'");
  }
  return Recipes;
}

Flags Recipe::flags(size_t Index) const {
  Flags All = Common[Index];
  append_range(All, How.Own);
  return withDefaults(All);
}

void Recipe::markAsVersion(const std::string &Name) {
  VersionOf = How.Label;
  How.Label += (How.Label.empty() ? "" : ", ") + Name;
}

Expected<std::vector<Recipe>>
recipesForOtherVersion(const Snippet &S, const ArgumentList &CommandLine) {
  StringRef Against = S.Asked.Comparing.Against;
  if (Against.empty() || isResultsFile(Against))
    return std::vector<Recipe>();
  if (!S.Asked.Choosing.Expressions.empty())
    return createStringError("with -e, --against takes saved results only");

  std::vector<std::string> Inputs = S.Asked.Inputs;
  const std::string &Main = S.Sources.front().Path;
  std::shared_ptr<SourceTree> Tree;
  if (!Against.consume_front("git:"))
    llvm::replace(Inputs, Main == "<stdin>" ? "-" : Main, Against.str());
  else if (Error E = SourceTree::checkOut(Against, Main).moveInto(Tree))
    return E;
  else if (Tree->map(Main) == Main)
    return createStringError("nothing to compare: revision " + Against +
                             " has no " + Main);
  auto Map = [&](StringRef Path) {
    return Tree ? Tree->map(Path) : Path.str();
  };

  Expected<Snippet> Other = readSnippet(Inputs, CommandLine, Map);
  if (!Other)
    return Other.takeError();
  // What is compared is for today's version to say.
  Other->Asked.Building.Variants = S.Asked.Building.Variants;
  Other->Asked.Building.KeepIR = S.Asked.Building.KeepIR;
  Expected<std::vector<Recipe>> Recipes = recipesFor(*Other);
  if (!Recipes)
    return Recipes;
  for (Recipe &R : *Recipes) {
    for (Flags &Common : R.Common)
      Common = mapPaths(Common, Map);
    R.How.Own = mapPaths(R.How.Own, Map);
    R.Tree = Tree;
    R.markAsVersion(S.Asked.Comparing.Against);
  }
  return Recipes;
}

} // namespace jitbench
