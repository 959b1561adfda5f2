#include "jitbench/Build/Versions.h"
#include "Git.h"
#include "jitbench/Report/Wording/Messages.h"
#include "jitbench/Support/Files.h"
#include "jitbench/Support/SortBy.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitbench {

/// The snippet's, unless the project lies in another, or it lies in none.
static Expected<std::string> chooseRepository(const std::string &Snippet,
                                              const Project *Within) {
  Expected<std::string> Own =
      repositoryOf(sys::path::parent_path(realPath(Snippet)));
  std::string Root = Within ? realPath(Within->root()) : realPath(".");
  if (Own && (!Within || isWithin(Root, *Own) || isWithin(*Own, Root)))
    return Own;
  std::optional<std::string> Other = expectedToOptional(repositoryOf(Root));
  if (!Other)
    return Own;
  consumeError(Own.takeError());
  return *Other;
}

Expected<std::shared_ptr<SourceTree>> Versions::openTree(StringRef Name) {
  const std::string &Main = S->Sources.front().Path;
  if (!Name.consume_front("git:"))
    return SourceTree::around(Name, Main, Within ? Within->root() : "");
  if (Error E = chooseRepository(Main, Within.get()).moveInto(Repository))
    return createStringError("--against=git:" + Name + ": " +
                             toString(std::move(E)));
  return SourceTree::checkOut(Name, Repository, Store.folder());
}

/// The assembler looks in the current folder, wherever the source is.
static void redirectAssembler(std::string &Text, const SourceTree &Tree) {
  std::string Given = Text;
  std::vector<StringRef> Names =
      quotedNames(includesInAssembly(Given) ? StringRef(Given) : "");
  for (StringRef Name : reverse(Names))
    if (sys::fs::is_regular_file(Name) && Tree.hasOther(Name))
      Text.replace(Name.data() - Given.data(), Name.size(), Tree.map(Name));
}

/// Makes __FILE__ what it is today, in \p File and in the headers that it
/// finds.
static Flags keepFileNames(const Source &File, const std::string &Today,
                           const Flags &Given, const SourceTree &Tree) {
  std::vector<Assignment> Names{{File.Path, Today}};
  auto Add = [&](StringRef Own, StringRef Folder) {
    if (!Own.empty() && Own != Folder)
      Names.push_back({Own.rtrim('/').str() + "/",
                       (Folder.empty() ? "." : Folder.rtrim('/').str()) + "/"});
    return "";
  };
  mapPaths(searchFlags(Given),
           [&](StringRef Folder) { return Add(Tree.map(Folder), Folder); });
  Add(sys::path::parent_path(File.Path), sys::path::parent_path(Today));
  // Clang takes the longest that fits, and GCC the last.
  sortBy(Names, [](const Assignment &Each) { return Each.Name.size(); });
  Flags Own;
  for (const auto &[From, To] : Names)
    if (From != To && !StringRef(From).contains('='))
      Own.push_back("-fmacro-prefix-map=" + From + "=" + To);
  return Own;
}

static Error redirect(Recipe &R, const std::string &Main,
                      const std::shared_ptr<SourceTree> &Tree) {
  for (auto [Index, File, Common] : enumerate(R.Sources, R.Common)) {
    if (std::string Input = File.Input; is_contained(R.How.Sources, Input)) {
      if (Error E = readSource(Tree->map(Input)).moveInto(File))
        return E;
      File.Input = Input;
    }
    Flags Names =
        keepFileNames(File, Index || Tree->isWhole() ? File.Input : Main,
                      R.flags(Index), *Tree);
    Common = redirectFlags(Common, *Tree);
    append_range(Common, Names);
  }
  for (Flags *Own : {&R.Linking, &R.Added, &R.How.Own})
    *Own = redirectFlags(*Own, *Tree);
  R.Tree = Tree;
  R.Notes.clear();
  return Error::success();
}

Expected<std::vector<Recipe>>
Versions::recipesIn(const std::shared_ptr<SourceTree> &Tree,
                    const std::shared_ptr<Project> &Own,
                    const std::string &Label, bool WithTodaysSnippet) const {
  Flags Inputs = S->Asked.Inputs;
  const std::string &Main = S->Sources.front().Path;
  if (!Tree->isWhole())
    llvm::replace(Inputs, Main == "<stdin>" ? "-" : Main, Tree->name());
  Expected<Snippet> Other =
      readSnippet(Inputs, *CommandLine, [&](StringRef Path) {
        return WithTodaysSnippet && Path == Main ? Main : Tree->map(Path);
      });
  if (!Other)
    return Other.takeError();
  for (Source &File : Other->Sources)
    redirectAssembler(File.Text, *Tree);
  // Today's snippet finds that version's headers from its own place.
  BuildOptions &Asked = Other->Asked.Building;
  if (Source &First = Other->Sources.front();
      First.Path == Main && Tree->place(Main) != Main) {
    First.Path = Tree->place(Main);
    if (Tree->isRevision())
      consumeError(errorCodeToError(
          sys::fs::create_directories(sys::path::parent_path(First.Path))));
  }
  // What is compared, and how, is for today's version to say.
  Asked.Variants = S->Asked.Building.Variants;
  Asked.KeepIR = S->Asked.Building.KeepIR;
  Other->Asked.Insight = S->Asked.Insight;
  Other->Asked.Choosing.Regime = S->Asked.Choosing.Regime;
  Expected<std::vector<Recipe>> Recipes = recipesFor(*Other, Own);
  if (!Recipes)
    return Recipes;
  for (Recipe &R : *Recipes) {
    if (Error E = redirect(R, Main, Tree))
      return E;
    if (Tree->isWhole() && (WithTodaysSnippet || Tree->map(Main) == Main))
      append_range(
          R.Common.front(),
          Flags{"-idirafter", sys::path::parent_path(realPath(Main)).str()});
    R.HasTodaysSnippet = WithTodaysSnippet;
    R.markAsVersion(Label);
  }
  return Recipes;
}

Expected<OtherVersion> Versions::read(const std::shared_ptr<SourceTree> &Tree,
                                      const std::string &Label) const {
  std::shared_ptr<Project> Own =
      Within ? Within->versionIn(Tree, Store) : nullptr;
  OtherVersion Found;
  if (Error E = recipesIn(Tree, Own, Label, false).moveInto(Found.Whole))
    return E;
  if (Tree->isWhole() && Tree->changed().size() > 1 &&
      Tree->hasOther(S->Sources.front().Path))
    Found.WithTodaysSnippet =
        expectedToOptional(
            recipesIn(Tree, Own, word({msg::WithTodaysFile, Label}), true))
            .value_or(std::vector<Recipe>());
  return Found;
}

Expected<OtherVersion> Versions::at(StringRef Revision) const {
  Expected<std::shared_ptr<SourceTree>> Tree =
      SourceTree::checkOut(Revision, Repository, Store.folder());
  if (!Tree)
    return Tree.takeError();
  return read(*Tree, "git:" + Revision.str());
}

Expected<Versions> Versions::open(const Snippet &S,
                                  const ArgumentList &CommandLine,
                                  const Cache &Store) {
  const std::string &Name = S.Asked.Comparing.Against;
  bool Compares = !Name.empty() && !isResultsFile(Name);
  if (Compares && !S.Asked.Choosing.Expressions.empty())
    return createStringError("with -e, --against takes saved results only");
  Versions All(S, CommandLine, Store);
  if (Error E = projectOf(S, Store).moveInto(All.Within))
    return E;
  std::shared_ptr<SourceTree> Tree;
  if (Error E = Compares ? All.openTree(Name).moveInto(Tree) : Error::success())
    return E;
  if (Tree && Tree->isWhole() && All.Within)
    if (Error E = All.Within->prepareToCompare(Tree->top(), Store))
      return E;
  if (Error E = recipesFor(S, All.Within).moveInto(All.Today))
    return E;
  if (Error E =
          Tree ? All.read(Tree, Name).moveInto(All.Against) : Error::success())
    return E;
  return All;
}

} // namespace jitbench
