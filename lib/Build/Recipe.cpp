#include "jitbench/Build/Recipe.h"
#include "jitbench/Frontend/Compile.h"
#include "jitbench/Frontend/Toolchain.h"
#include "jitbench/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace jitbench {

Expected<Flags> Recipe::commonFor(StringRef Path) const {
  Expected<DatabaseEntry> Entry =
      Within ? Within->flagsFor(Path) : DatabaseEntry();
  if (!Entry)
    return Entry.takeError();
  if (!How.Compiler.empty() && !StringRef(How.Compiler).contains("clang"))
    append_range(Entry->Common, Entry->ForGCC);
  if (!TrustsDatabase)
    Entry->Common = onlyHarmless(Entry->Common);
  append_range(Entry->Common, Added);
  return Entry->Common;
}

/// The input that a variant's source \p Own stands for, if any.
static Source *replacedBy(const Source &Own, MutableArrayRef<Source> Inputs,
                          ArrayRef<Variant> Variants) {
  auto Last = [&](auto Test) -> Source * {
    auto Found = find_if(reverse(Inputs), Test);
    return Found == Inputs.rend() ? nullptr : &*Found;
  };
  auto HasName = [](StringRef Path) {
    return [=](const Source &File) {
      return sys::path::filename(File.Input) == sys::path::filename(Path);
    };
  };
  if (Source *Namesake = Last(HasName(Own.Path)))
    return Namesake;
  for (const Variant &Other : Variants)
    for (const std::string &Path : Other.Sources)
      if (Source *Named = Last(HasName(Path)))
        return Named;
  // Where each variant brings an implementation, a C or C++ input is the
  // driver.
  if (Own.Kind <= Language::C &&
      none_of(Variants, [](const Variant &V) { return V.Sources.empty(); }))
    return nullptr;
  return Last([&](const Source &File) { return File.Kind == Own.Kind; });
}

static Error addOwnSources(Recipe &R, ArrayRef<Variant> Variants) {
  size_t Inputs = R.Sources.size();
  for (const std::string &Path : R.How.Sources) {
    Expected<Source> Own = readSource(Path);
    if (!Own)
      return createStringError("--variant: " + toString(Own.takeError()));
    Own->Input = Path;
    Source *Replaced = replacedBy(
        *Own, MutableArrayRef(R.Sources).take_front(Inputs), Variants);
    // No source of the variant's gives way to another of them.
    if (!Replaced || (Replaced->Input != Path &&
                      is_contained(R.How.Sources, Replaced->Input)))
      Replaced = &R.Sources.emplace_back();
    *Replaced = *Own;
  }
  return Error::success();
}

Expected<std::vector<Recipe>> recipesFor(const Snippet &S,
                                         std::shared_ptr<Project> Within) {
  const BuildOptions &Asked = S.Asked.Building;
  if (!Within && !Asked.BuildFolder.empty())
    if (Error E = Project::open(Asked.BuildFolder).moveInto(Within))
      return E;
  Expected<DatabaseEntry> First =
      Within ? Within->flagsFor(S.Sources.front().Input) : DatabaseEntry();
  if (!First)
    return First.takeError();

  std::vector<Recipe> Recipes;
  for (const Variant &How :
       Asked.Variants.empty() ? std::vector<Variant>(1) : Asked.Variants) {
    Recipe &R =
        Recipes.emplace_back(Recipe{.How = How,
                                    .Sources = S.Sources,
                                    .Linking = First->Common,
                                    .Within = Within,
                                    .Added = Asked.CompilerFlags,
                                    .KeepIR = Asked.KeepIR,
                                    .TrustsDatabase = Asked.TrustsDatabase});
    append_range(R.Linking, Asked.LinkFlags);
    if (Error E = addOwnSources(R, Asked.Variants))
      return E;
    for (const Source &File : R.Sources)
      if (Error E = R.commonFor(File.Input).moveInto(R.Common.emplace_back()))
        return E;
    Variant &Own = R.How;
    if (Own.Passes.empty())
      Own.Passes = Asked.Passes;
    bool HasIR = any_of(R.Sources, [](const Source &File) {
      return File.Kind == Language::IR;
    });
    if (!Own.Passes.empty() && !HasIR)
      return createStringError("--passes needs a .ll or .bc input");
    if (!How.Compiler.empty() && !sys::fs::can_execute(How.Compiler) &&
        (StringRef(How.Compiler).contains('/') ||
         !sys::findProgramByName(How.Compiler)))
      return createStringError("--variant: cannot find the compiler '" +
                               How.Compiler + "'");
    if (HasIR && !How.Compiler.empty() && !clangMajorOf(How.Compiler))
      return createStringError("--variant: " + How.Compiler +
                               " is no Clang, and cannot compile LLVM IR");
  }
  bool UsesProgram = any_of(Recipes, [](const Recipe &R) {
    return R.How.Compiler.empty() && needClangProgram(R.flags(0));
  });
  for (Recipe &R : Recipes)
    R.UsesClangProgram = UsesProgram;
  return Recipes;
}

Flags Recipe::flags(size_t Index) const {
  Flags All = Common[Index];
  append_range(All, How.Own);
  return complete(All);
}

Flags Recipe::complete(const Flags &Given) const {
  return Within ? Given : withDefaults(Given);
}

void Recipe::markAsVersion(const std::string &Name) {
  VersionOf = How.Label;
  How.Label += (How.Label.empty() ? "" : ", ") + Name;
}

bool includesInAssembly(StringRef Text) {
  return Text.contains(".incbin") || Text.contains(".include ");
}

std::vector<StringRef> quotedNames(StringRef Text) {
  std::vector<StringRef> Names;
  for (StringRef Line : split(Text, '\n'))
    if (!Line.ltrim("# \t").starts_with("include"))
      for (StringRef Name : drop_begin(split(Line, '"')))
        if (Name = Name.rtrim('\\'); !Name.empty() && Name.size() < PATH_MAX)
          Names.push_back(Name);
  return Names;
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

Expected<std::vector<Recipe>>
recipesForOtherVersion(const Snippet &S, const ArgumentList &CommandLine,
                       StringRef Against, const Recipe &Today,
                       const Cache &Store) {
  std::string Label = Against.str();
  if (Against.empty() || isResultsFile(Against))
    return std::vector<Recipe>();
  if (!S.Asked.Choosing.Expressions.empty())
    return createStringError("with -e, --against takes saved results only");

  std::vector<std::string> Inputs = S.Asked.Inputs;
  const std::string &Main = S.Sources.front().Path;
  bool IsRevision = Against.consume_front("git:");
  std::shared_ptr<SourceTree> Tree;
  if (Error E =
          (IsRevision
               ? SourceTree::checkOut(Against, Main, Store.folder())
               : SourceTree::around(Against, Main,
                                    Today.Within ? Today.Within->root() : ""))
              .moveInto(Tree))
    return E;
  if (!IsRevision && !sys::fs::is_directory(Against))
    llvm::replace(Inputs, Main == "<stdin>" ? "-" : Main, Against.str());
  else if (Tree->map(Main) == Main && !Today.Within)
    return createStringError("nothing to compare: revision " + Against +
                             " has no " + Main);
  auto Map = [&](StringRef Path) { return Tree->map(Path); };

  Expected<Snippet> Other = readSnippet(Inputs, CommandLine, Map);
  if (!Other)
    return Other.takeError();
  for (Source &File : Other->Sources)
    redirectAssembler(File.Text, *Tree);
  // A snippet that is newer finds that version's headers from its own place.
  if (Source &Own = Other->Sources.front();
      Today.Within && Own.Path == Main && Tree->place(Main) != Main) {
    Own.Path = Tree->place(Main);
    if (Tree->isRevision())
      consumeError(errorCodeToError(
          sys::fs::create_directories(sys::path::parent_path(Own.Path))));
    append_range(
        Other->Asked.Building.CompilerFlags,
        Flags{"-idirafter", sys::path::parent_path(realPath(Main)).str()});
  }
  // What is compared is for today's version to say.
  Other->Asked.Building.Variants = S.Asked.Building.Variants;
  Other->Asked.Building.KeepIR = S.Asked.Building.KeepIR;
  Expected<std::vector<Recipe>> Recipes = recipesFor(
      *Other, Today.Within ? Today.Within->versionIn(Tree, Store) : nullptr);
  if (!Recipes)
    return Recipes;
  auto Redirect = [&](Flags &Own) { Own = redirectFlags(Own, *Tree); };
  for (Recipe &R : *Recipes) {
    for (Source &File : R.Sources)
      if (std::string Input = File.Input; is_contained(R.How.Sources, Input)) {
        if (Error E = readSource(Map(Input)).moveInto(File))
          return E;
        File.Input = Input;
      }
    for_each(R.Common, Redirect);
    Redirect(R.Linking);
    Redirect(R.Added);
    Redirect(R.How.Own);
    R.Tree = Tree;
    R.markAsVersion(Label);
  }
  return Recipes;
}

} // namespace jitbench
