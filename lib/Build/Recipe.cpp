#include "jitbench/Build/Recipe.h"
#include "jitbench/Frontend/Compile.h"
#include "jitbench/Frontend/Toolchain.h"
#include "jitbench/Report/Wording/Messages.h"
#include "jitbench/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace jitbench {

Expected<Flags> Recipe::commonFor(Source &File) const {
  Expected<DatabaseEntry> Entry =
      Within ? Within->flagsFor(File.Input) : DatabaseEntry();
  if (!Entry)
    return Entry.takeError();
  if (Entry->IsCxx && File.Kind == Language::C)
    File.Kind = Language::Cxx;
  Flags &Own = Entry->Common;
  if (!How.Compiler.empty() && Within && !clangMajorOf(How.Compiler))
    append_range(Own, Entry->ForGCC);
  else if (Within)
    Own.insert(Own.begin(), "-Wno-unknown-warning-option");
  if (OnlyLists)
    Own = onlyHarmless(Own);
  append_range(Own, Added);
  return Own;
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

static bool canRun(const std::string &Program) {
  return StringRef(Program).contains('/')
             ? sys::fs::can_execute(Program)
             : bool(sys::findProgramByName(Program));
}

/// What keeps the project's own compiler from building \p R, if anything does.
static std::string whatNeedsClang(const Recipe &R, const Request &Asked,
                                  const DatabaseEntry &Entry) {
  Flags Typed = R.Added;
  append_range(Typed, R.How.Own);
  if (asksForLTO(to_vector(concat<const std::string>(Entry.Common, Typed))))
    return "-flto";
  if (R.How.Pgo)
    return "--pgo";
  if (Asked.Choosing.Regime.Percentiles && !Asked.Choosing.InProgram.empty())
    return "--percentiles";
  if (clangMajorOf(Entry.Compiler))
    return "";
  if (Asked.Insight.IR)
    return "--ir";
  if (Asked.Comparing.Bisect && Asked.Building.Variants.size() == 2)
    return "--bisect";
  for (const Source &File : R.Sources)
    if (File.Kind == Language::IR)
      return File.Input;
  return firstOnlyForClang(Typed);
}

/// Variants that name no compiler all get the same, so that it is no difference
/// between them.
static Error chooseCompilers(MutableArrayRef<Recipe> Recipes,
                             const Request &Asked, const DatabaseEntry &Entry) {
  constexpr StringRef Builtin = "builtin";
  std::string Default = Asked.Building.Compiler, Need;
  if (Default.empty() && !Entry.Compiler.empty() && !Asked.Running.OnlyLists &&
      any_of(Recipes, [](const Recipe &R) { return R.How.Compiler.empty(); })) {
    if (!canRun(Entry.Compiler))
      return createStringError(
          "-p: cannot find the project's compiler, '" + Entry.Compiler +
          "'; name another with --compiler=PATH, or pass --compiler=builtin");
    Default = isBuiltinCompiler(Entry.Compiler) ? "" : Entry.Compiler;
    for (const Recipe &R : Recipes)
      if (Need.empty() && !Default.empty() && R.How.Compiler.empty())
        Need = whatNeedsClang(R, Asked, Entry);
  }
  for (Recipe &R : Recipes) {
    std::string &Own = R.How.Compiler;
    const char *Option = Own.empty() ? "--compiler" : "--variant";
    if (Own.empty() && !Need.empty())
      R.Notes.push_back({{msg::UsedClang, Need, Default}});
    else if (Own.empty()) {
      Own = Default;
      R.HasProjectCompiler = !Own.empty() && Asked.Building.Compiler.empty();
    }
    if (Own == Builtin)
      Own.clear();
    Own = compilerForTarget(Own);
    if (!Own.empty() && !canRun(Own))
      return createStringError(Twine(Option) + ": cannot find the compiler '" +
                               Own + "'");
  }
  return Error::success();
}

static Error checkIR(const Recipe &R) {
  bool HasIR = any_of(
      R.Sources, [](const Source &File) { return File.Kind == Language::IR; });
  if (!R.How.Passes.empty() && !HasIR)
    return createStringError("--passes needs a .ll or .bc input");
  if (HasIR && !R.How.Compiler.empty() && !clangMajorOf(R.How.Compiler))
    return createStringError(R.How.Compiler +
                             " is no Clang, and cannot compile LLVM IR");
  return Error::success();
}

Expected<std::shared_ptr<Project>> projectOf(const Snippet &S,
                                             const Cache &Store) {
  const BuildOptions &Asked = S.Asked.Building;
  if (Asked.BuildFolder.empty())
    return nullptr;
  return Project::open(Asked.BuildFolder, Store, Asked.MayConfigure);
}

Expected<std::vector<Recipe>> recipesFor(const Snippet &S, const Cache &Store) {
  Expected<std::shared_ptr<Project>> Within = projectOf(S, Store);
  if (!Within)
    return Within.takeError();
  return recipesFor(S, *Within);
}

Expected<std::vector<Recipe>>
recipesFor(const Snippet &S, const std::shared_ptr<Project> &Within) {
  const BuildOptions &Asked = S.Asked.Building;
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
                                    .Target = Asked.Target,
                                    .KeepIR = Asked.KeepIR,
                                    .OnlyLists = S.Asked.Running.OnlyLists});
    append_range(R.Linking, Asked.LinkFlags);
    // As in a real link, a library may be where main is.
    if (!S.Asked.Choosing.InProgram.empty())
      R.Linking.insert(R.Linking.begin(), "-Wl,-u,main");
    R.How.Pgo |= Asked.Pgo;
    if (R.How.Passes.empty())
      R.How.Passes = Asked.Passes;
    if (Error E = addOwnSources(R, Asked.Variants))
      return E;
  }
  if (Error E = chooseCompilers(Recipes, S.Asked, *First))
    return E;
  for (Recipe &R : Recipes) {
    for (Source &File : R.Sources)
      if (Error E = R.commonFor(File).moveInto(R.Common.emplace_back()))
        return E;
    if (Error E = checkIR(R))
      return E;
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

Error Recipe::useClang(const Message &Need) {
  Notes.push_back({{msg::UsedClang, Need, std::exchange(How.Compiler, "")}});
  HasProjectCompiler = false;
  for (auto [File, Own] : zip(Sources, Common))
    if (Error E = commonFor(File).moveInto(Own))
      return E;
  return Error::success();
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

} // namespace jitbench
