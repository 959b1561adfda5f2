#include "Versions.h"

using namespace llvm;

namespace jitbench {

static void markAsVersion(Recipe &R, const std::string &Name) {
  R.VersionOf = R.How.Label;
  R.How.Label += (R.How.Label.empty() ? "" : ", ") + Name;
}

/// The flags in a source's JITBENCH lines belong to its version. Paths in those
/// of a revision count from the work tree, and are redirected like any other.
static Error takeOwnFlags(Recipe &R, const Snippet &S, bool IsRevision) {
  std::vector<Source> Sources = R.Sources;
  for (auto [Old, Current] : zip(Sources, S.Sources))
    Old.Path = IsRevision ? Current.Path : Old.Path;
  Expected<std::vector<ArgumentList>> Lists = directivesOf(Sources);
  Expected<Options> Own = Lists ? parseArguments(*Lists) : Lists.takeError();
  if (!Own)
    return Own.takeError();
  for (Flags &Common : R.Common) {
    auto First = Common.end() - S.Asked.CompilerFlags.size();
    Common.insert(Common.erase(First, First + S.FlagsFromSources),
                  Own->CompilerFlags.begin(), Own->CompilerFlags.end());
  }
  return Error::success();
}

Error addOtherVersion(std::vector<Recipe> &Recipes, const Snippet &S,
                      Revision &Checkout) {
  const Options &Asked = S.Asked;
  StringRef Against = Asked.Against;
  if (Against.empty() || isResultsFile(Against))
    return Error::success();
  if (!Asked.Expressions.empty())
    return createStringError("with -e, --against takes saved results only");
  bool IsRevision = Against.consume_front("git:");
  if (Error E = IsRevision ? Checkout.checkOut(
                                 Against, Recipes.front().Sources.front().Path)
                           : Error::success())
    return E;
  std::vector<Recipe> Others = Recipes;
  for (Recipe &R : Others) {
    if (Error E = IsRevision ? Checkout.redirectSources(R)
                             : readSource(Against).moveInto(R.Sources.front()))
      return E;
    if (Error E = takeOwnFlags(R, S, IsRevision))
      return E;
    if (IsRevision)
      Checkout.redirectFlags(R);
    markAsVersion(R, Asked.Against);
  }
  Recipes.insert(Recipes.begin(), Others.begin(), Others.end());
  return Error::success();
}

void addPrevious(Builds &All, const Builds &Previous) {
  std::map<const Recipe *, std::shared_ptr<Recipe>> Renamed;
  for (const auto &B : Previous) {
    std::shared_ptr<Recipe> &R = Renamed[B->From.get()];
    if (!R)
      R = std::make_shared<Recipe>(*B->From);
    if (!R->VersionOf)
      markAsVersion(*R, "previous");
  }
  for (const auto &B : Previous)
    B->From = Renamed[B->From.get()];
  All.insert(All.begin(), Previous.begin(), Previous.end());
}

} // namespace jitbench
