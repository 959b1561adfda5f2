// Finds and compiles the project's sources that a program needs, and no more.

#include "Steps.h"
#include "jitbench/Frontend/Compile.h"
#include "jitbench/Link/Symbols.h"
#include "jitbench/Report/Wording/Messages.h"
#include "jitbench/Support/Errors.h"
#include "jitbench/Support/Files.h"
#include "jitbench/Support/Limits.h"
#include "jitbench/Support/SortBy.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace jitbench {

namespace {
/// A symbol, as its source would spell it.
struct Wanted {
  std::string Symbol, Name, Scope;
  /// A system library has it, so only a plain definition is looked for.
  bool HasFallback = false;
};

struct Candidate {
  const ProjectSource *Source;
  ProjectSource::Use Rank;
  CompileJob Job;
  std::optional<Unit> Compiled;
  /// What it defines, and whether strongly.
  StringMap<bool> Defines;
  bool Taken = false;
};

using Candidates = std::vector<Candidate *>;

struct Search {
  void listCandidates();
  Error findTarget();
  Error takeTarget();
  void add(Candidate &C);
  Candidates likelyFor(const Wanted &W);
  Error compile(Candidates Some);
  Error take(const Wanted &W);
  Candidates nextGuesses(ArrayRef<Wanted> Missing);
  Flags findLibraries(const Program &Now, ArrayRef<LinkStep> Steps);
  Expected<std::string> explain(const Wanted &W);
  Expected<std::string> run();

  BuiltProgram &B;
  Linker &Link;
  const Builder &Tools;
  BuildLog &Log;
  std::vector<Candidate> All;
  /// Those that the program has sources of.
  StringSet<> Targets;
  /// How the build links the target that the snippet is in, if it is in one.
  std::vector<LinkStep> OwnSteps;
};
} // namespace

/// The last name before any template arguments.
static std::string lastName(StringRef Text) {
  static const Regex Last("([A-Za-z_][A-Za-z0-9_]*)[^A-Za-z_]*$");
  SmallVector<StringRef> Parts;
  return Last.match(
             Text.take_until([](char C) { return C == '<' || C == '['; }),
             &Parts)
             ? Parts[1].str()
             : "";
}

static Wanted spell(const std::string &Symbol, bool HasFallback) {
  ItaniumPartialDemangler Parts;
  if (Parts.partialDemangle(Symbol.c_str()) || !Parts.isFunction())
    return {Symbol, lastName(demangle(Symbol)), "", HasFallback};
  auto Take = [](char *Text) {
    return std::string(
        std::unique_ptr<char, decltype(&std::free)>(Text, std::free).get());
  };
  std::string Name = Take(Parts.getFunctionBaseName(nullptr, nullptr));
  return {Symbol,
          Name.starts_with("operator") && !isAlnum(Name[8]) ? "operator"
                                                            : lastName(Name),
          lastName(Take(Parts.getFunctionDeclContextName(nullptr, nullptr))),
          HasFallback};
}

static std::string shown(const Recipe &R, StringRef Path) {
  std::string Name = R.Tree && isWithin(Path, R.Tree->folder())
                         ? R.Tree->describe(Path)
                         : R.Within->asToday(Path);
  StringRef Short = Name;
  Short.consume_front(realPath(".") + "/");
  return Short.str();
}

void Search::listCandidates() {
  StringSet<> Given;
  for (const Source &File : B.From->Sources)
    Given.insert(realPath(File.Path));
  std::vector<const ProjectSource *> Others;
  for (const ProjectSource &Each : B.From->Within->sources())
    if (!Given.contains(realPath(Each.Path)))
      Others.push_back(&Each);
    else if (!Each.Target.empty())
      Targets.insert(Each.Target);
  // Neither the snippet's own target nor what that links is an unrelated one.
  const std::vector<LinkStep> &Steps = B.From->Within->linkSteps();
  copy_if(Steps, std::back_inserter(OwnSteps),
          [&](const LinkStep &Step) { return Targets.contains(Step.Target); });
  for (const LinkStep &Own : OwnSteps)
    for (StringRef Word : Own.Words) {
      for (const LinkStep &Other : Steps)
        if (sys::path::filename(Word) == Other.Output && !Other.Target.empty())
          Targets.insert(Other.Target);
      // Objects are named from the top of the build folder, or from their own.
      if (std::string Target = Word.ends_with(".o") ? targetOf(Word) : "";
          !Target.empty())
        for (const ProjectSource *Each : Others)
          if (Each->Target.ends_with(StringRef(Target).ltrim("./")))
            Targets.insert(Each->Target);
    }
  for (const ProjectSource *Each : Others)
    All.push_back({Each, Targets.contains(Each->Target) && !Each->Seems.HasMain
                             ? ProjectSource::InLibrary
                             : Each->Rank});
}

Candidates Search::likelyFor(const Wanted &W) {
  Candidates Found;
  for (Candidate &C : All)
    if (!C.Taken &&
        (W.HasFallback ? C.Rank == ProjectSource::InLibrary &&
                             C.Source->Seems.Functions.contains(W.Symbol)
                       : C.Source->Seems.All.contains(W.Name)))
      Found.push_back(&C);
  for (auto Test : {+[](const Candidate *C, const Wanted &Own) {
                      return StringRef(C->Source->Text).contains(Own.Scope);
                    },
                    +[](const Candidate *C, const Wanted &Own) {
                      return C->Source->Seems.All.contains(Own.Scope);
                    }})
    if (any_of(Found, [&](const Candidate *C) {
          return C->Rank != ProjectSource::Never && Test(C, W);
        }))
      erase_if(Found, [&](const Candidate *C) { return !Test(C, W); });
  return Found;
}

Error Search::compile(Candidates Some) {
  const Recipe &R = *B.From;
  const std::string &Variant = R.variant();
  sort(Some);
  Some.erase(unique(Some), Some.end());
  // The longest should not be the last to start.
  sortBy(Some,
         [](const Candidate *C) { return SIZE_MAX - C->Source->Text.size(); });
  std::vector<CompileJob> Jobs;
  for (Candidate *C : Some) {
    const ProjectSource &Own = *C->Source;
    Source File{Own.Path, Own.Text,
                languageOf(Own.Path).value_or(Language::Cxx), Own.Path};
    Expected<Flags> Common = R.commonFor(File);
    if (Error E = Common ? jobFor(R, File, *Common, Tools).moveInto(C->Job)
                         : Common.takeError())
      return E;
    C->Job.IsLibrary = true;
    C->Job.Sampled = B.Jobs.front().Sampled;
    if (C->Job.Kind <= Language::C)
      C->Job.Rewritten = B.Jobs.front().Rewritten;
    C->Compiled = R.Within->findCompiled(C->Job, Variant);
    if (!C->Compiled)
      Jobs.push_back(C->Job);
  }

  std::vector<Unit> Units = compileAll(Jobs, Tools.Store, Tools.Interrupted);
  if (Tools.Interrupted())
    return createStringError("");
  for (auto Next = Units.begin(); Candidate *C : Some) {
    if (!C->Compiled)
      R.Within->keepCompiled(C->Job, Variant,
                             C->Compiled.emplace(std::move(*Next++)));
    Log.FilesRead.push_back(C->Job.Path);
    append_range(Log.FilesRead, C->Compiled->Headers);
    if (!C->Compiled->Failed)
      for (const GlobalSymbol &S :
           expectedToOptional(symbolsOf({C->Compiled->Object, C->Job.Path}))
               .value_or(std::vector<GlobalSymbol>()))
        if (S.IsDefined)
          C->Defines[S.Name] = S.IsStrong;
    if (C->Defines.contains("main"))
      C->Rank = ProjectSource::Never;
  }
  return Error::success();
}

/// From the sources that have been compiled, if any defines it.
Error Search::take(const Wanted &W) {
  Candidates Definers;
  for (Candidate &C : All)
    if (C.Taken && C.Defines.contains(W.Symbol))
      return Error::success();
    else if (C.Rank != ProjectSource::Never && C.Defines.contains(W.Symbol))
      Definers.push_back(&C);
  auto Order = [&](const Candidate *C) {
    return std::tuple(C->Rank, !C->Defines.lookup(W.Symbol),
                      !Targets.contains(C->Source->Target));
  };
  sortBy(Definers, Order);
  if (Definers.empty())
    return Error::success();
  Candidate &Best = *Definers.front();
  if (Definers.size() > 1 && Order(Definers[1]) == Order(&Best) &&
      Best.Defines.lookup(W.Symbol))
    return createStringError(
        "both " + shown(*B.From, Best.Job.Path) + " and " +
        shown(*B.From, Definers[1]->Job.Path) + " define '" +
        demangle(W.Symbol) +
        "'; add the one to use as an input, after the snippet");
  add(Best);
  return Error::success();
}

void Search::add(Candidate &C) {
  C.Taken = true;
  if (!C.Source->Target.empty())
    Targets.insert(C.Source->Target);
  B.Jobs.push_back(C.Job);
  B.Units.push_back(*C.Compiled);
}

Error Search::findTarget() {
  const std::string &Name = B.From->Target;
  std::vector<std::string> Executables;
  for (const LinkStep &Step : B.From->Within->linkSteps()) {
    if (isBinary(Step.Output) || Step.Target.empty())
      continue;
    if (Executables.emplace_back(
            sys::path::stem(StringRef(Step.Target).rtrim('/'))) == Name ||
        Step.Output == Name) {
      Targets.insert(Step.Target);
      return Error::success();
    }
  }
  return createStringError(
      "--cmake-target: the project has no executable '" + Name + "'" +
      (Executables.empty() ? "" : "; it has " + listNames(Executables)));
}

/// Objects are linked whole, and so are shared libraries, whose constructors
/// may register tests. An archive gives only what is asked of it, such as a
/// main.
Error Search::takeTarget() {
  const LinkStep &Own = OwnSteps.front();
  auto IsWhole = [&](const std::string &Target) {
    bool WholeArchives = false;
    return Target == Own.Target || any_of(Own.Words, [&](StringRef Word) {
             if (Word.contains("whole-archive") || Word.contains("pop-state"))
               WholeArchives = Word.contains("--whole-archive");
             if (std::string Folder =
                     Word.ends_with(".o") ? targetOf(Word) : "";
                 !Folder.empty())
               return StringRef(Target).ends_with(
                   StringRef(Folder).ltrim("./"));
             return (WholeArchives || !Word.ends_with(".a")) &&
                    any_of(B.From->Within->linkSteps(),
                           [&](const LinkStep &Step) {
                             return Step.Target == Target &&
                                    Step.Output == sys::path::filename(Word);
                           });
           });
  };
  Candidates Whole, Mains;
  for (Candidate &C : All)
    if (Targets.contains(C.Source->Target) && IsWhole(C.Source->Target))
      Whole.push_back(&C);
    else if (Targets.contains(C.Source->Target) && C.Source->Seems.HasMain)
      Mains.push_back(&C);
  for (const Candidates &Some : {Whole, Mains}) {
    if (any_of(All, [](const Candidate &C) {
          return C.Taken && C.Defines.contains("main");
        }))
      break;
    if (Error E = compile(Some))
      return E;
    for (Candidate *C : Some) {
      if (C->Compiled->Failed) {
        Log.Diagnostics +=
            C->Compiled->Diagnostics + B.From->Within->Ungenerated;
        return failAs<NotBuilt>("cannot compile " +
                                shown(*B.From, C->Job.Path));
      }
      add(*C);
    }
  }
  return Error::success();
}

/// For what a macro or an included file defines: a few more, the likeliest
/// first.
Candidates Search::nextGuesses(ArrayRef<Wanted> Missing) {
  std::vector<
      std::pair<std::tuple<bool, ProjectSource::Use, bool>, Candidate *>>
      Left;
  for (Candidate &C : All)
    if (!C.Compiled && C.Rank < ProjectSource::Unlisted)
      Left.push_back(
          {{none_of(Missing,
                    [&](const Wanted &W) {
                      return StringRef(C.Source->Text).contains(W.Name);
                    }),
            C.Rank, !Targets.contains(C.Source->Target)},
           &C});
  sort(Left);
  Left.resize(std::min<size_t>(Left.size(), usableProcessors()));
  Candidates Guesses;
  append_range(Guesses, make_second_range(Left));
  return Guesses;
}

Flags Search::findLibraries(const Program &Now, ArrayRef<LinkStep> Steps) {
  Flags Helpful;
  for (const Flags &Library : B.From->Within->outsideLibraries(Steps))
    if (std::optional<Program> With =
            expectedToOptional(Link.resolve(B, Library));
        With && any_of(Now.Unresolved, [&](const std::string &Name) {
          return !is_contained(With->Unresolved, Name);
        }))
      append_range(Helpful, Library);
  return Helpful;
}

Expected<std::string> Search::explain(const Wanted &W) {
  std::string Name = "'" + demangle(W.Symbol) + "'";
  for (const Candidate *C : likelyFor(W))
    if (C->Compiled && C->Compiled->Failed) {
      Log.Diagnostics += C->Compiled->Diagnostics + B.From->Within->Ungenerated;
      Log.Failed = B.From->variant();
      return failAs<NotBuilt>("cannot compile " + shown(*B.From, C->Job.Path) +
                              ", which seems to define " + Name);
    }
  for (const Candidate *C : likelyFor(W))
    if (C->Rank == ProjectSource::Never)
      return shown(*B.From, C->Source->Path) + " seems to define " + Name +
             ", but " +
             (C->Source->Seems.HasMain || C->Defines.contains("main")
                  ? "has a main"
                  : "is a test or an example") +
             "; to use it, add it as an input after the snippet";
  for (const Candidate &C : All)
    if (C.Compiled && C.Compiled->Failed) {
      Log.Diagnostics += C.Compiled->Diagnostics;
      return shown(*B.From, C.Job.Path) + " does not compile, and no other "
                                          "source of the project defines that";
    }
  return "no source of the project" +
         (B.From->Tree ? " at " + B.From->Tree->name() : "") +
         " defines that; if a library does, add it with -l or by its path";
}

Expected<std::string> Search::run() {
  static const Regex OfLinker(
      "^(_GLOBAL_OFFSET_TABLE_|_TLS_MODULE_BASE_|__dso_handle|__tls_get_addr|"
      "jitbench(Host|Order)|"
      "__(start|stop)_.*|__(init|fini)_array_.*|__executable_start|__bss_start|"
      "_?(etext|edata|end))$");
  bool HasTarget = !B.From->Target.empty();
  if (Error E = HasTarget ? findTarget() : Error::success())
    return E;
  listCandidates();
  if (Error E = HasTarget ? takeTarget() : Error::success())
    return E;
  for (bool AskedLibraries = false;;) {
    Expected<Program> Now = Link.resolve(B);
    if (!Now)
      return Now.takeError();
    erase_if(Now->Unresolved,
             [](const std::string &Name) { return OfLinker.match(Name); });
    std::vector<Wanted> Missing, Sought;
    for (const std::string &Name : Now->Unresolved)
      Sought.push_back(Missing.emplace_back(spell(Name, false)));
    for (const std::string &Name : Now->FromSystem)
      if (!Name.starts_with("_"))
        Sought.push_back(spell(Name, true));

    // All likely sources of one rank are compiled, so that a rival shows.
    size_t Before = B.Jobs.size();
    Candidates Next;
    for (const Wanted &W : Sought) {
      ProjectSource::Use Best = ProjectSource::Unlisted;
      Candidates Likely = likelyFor(W);
      erase_if(Likely,
               [](const Candidate *C) { return C->Compiled.has_value(); });
      for (const Candidate &C : All)
        if (C.Defines.contains(W.Symbol) || is_contained(Likely, &C))
          Best = std::min(Best, C.Rank);
      erase_if(Likely, [&](const Candidate *C) { return C->Rank != Best; });
      append_range(Next, Likely);
      if (Error E = Likely.empty() ? take(W) : Error::success())
        return E;
    }
    if (B.Jobs.size() > Before)
      continue;
    if (Next.empty() && Missing.empty())
      return "";
    if (Next.empty() && !AskedLibraries) {
      if (Flags Own = findLibraries(*Now, std::exchange(OwnSteps, {}));
          !Own.empty()) {
        auto Whole = std::make_shared<Recipe>(*B.From);
        append_range(Whole->Linking, Own);
        B.From = Whole;
        continue;
      }
      AskedLibraries = true;
      if (Flags Some = findLibraries(*Now, B.From->Within->linkSteps());
          !Some.empty())
        return "the project takes that from a library of others'; add " +
               join(Some, " ");
    }
    if (Next.empty() && (Next = nextGuesses(Missing)).empty())
      return explain(Missing.front());
    if (Error E = compile(Next))
      return E;
  }
}

Expected<std::string> addProjectSources(BuiltProgram &B, Linker &Link,
                                        const Builder &Tools, BuildLog &Log) {
  return Search{B, Link, Tools, Log}.run();
}

} // namespace jitbench
