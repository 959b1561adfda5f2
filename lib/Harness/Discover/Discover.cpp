#include "Discover.h"
#include "UseFinder.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/Mangle.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace jitbench {

std::string benchmarkName(const NamedDecl &D) {
  PrintingPolicy Policy = D.getASTContext().getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  D.printQualifiedName(Out, Policy);
  return Name;
}

Location locationOf(const Decl &D) {
  PresumedLoc Where =
      D.getASTContext().getSourceManager().getPresumedLoc(D.getLocation());
  if (Where.isInvalid())
    return {};
  return {Where.getFilename(), Where.getLine(), Where.getColumn()};
}

static void collect(const DeclContext &Scope, const SourceManager &Sources,
                    std::vector<Decl *> &Found) {
  // What a precompiled header holds is never the main file's.
  for (Decl *D : Scope.noload_decls()) {
    if (D->isImplicit() ||
        !Sources.isWrittenInMainFile(Sources.getExpansionLoc(D->getLocation())))
      continue;
    if (isa<NamespaceDecl, LinkageSpecDecl>(D))
      collect(*cast<DeclContext>(D), Sources, Found);
    else
      Found.push_back(D);
  }
}

std::vector<Decl *> mainFileDeclarations(ASTContext &AST) {
  std::vector<Decl *> Found;
  collect(*AST.getTranslationUnitDecl(), AST.getSourceManager(), Found);
  return Found;
}

/// Not even with made-up inputs.
static std::string whyNotCallable(const FunctionDecl &F) {
  if (F.getDeclContext()->isDependentContext())
    return "is a member of a template; call it on an instance from an ordinary "
           "function";
  if (F.isTemplated() || F.getTemplatedKind() != FunctionDecl::TK_NonTemplate)
    return "is a template; name an instance, as in --function='" +
           benchmarkName(F) + "<int>'";
  if (!F.getIdentifier())
    return isa<CXXConstructorDecl, CXXDestructorDecl>(F)
               ? "has no name to call; use its class in an ordinary function"
               : "is an operator; call it from an ordinary function";
  if (F.getAccess() == AS_private || F.getAccess() == AS_protected)
    return "is not public; call it through a member that is";
  if (F.isDeleted() || F.isConsteval())
    return "cannot be called at run time";
  return "";
}

static std::string whyPosted(const FunctionDecl &F) {
  std::string Option = "--function=" + benchmarkName(F);
  if (isa<CXXMethodDecl>(F))
    return "is a member function; call it from an ordinary function, or make "
           "its object up with " +
           Option;
  if (F.isMain())
    return "";
  for (const ParmVarDecl *P : F.getMostRecentDecl()->parameters()) {
    if (P->hasDefaultArg())
      continue;
    std::string Declared;
    llvm::raw_string_ostream Out(Declared);
    P->getType().print(Out, F.getASTContext().getPrintingPolicy(),
                       P->getName());
    if (!F.getASTContext().getLangOpts().CPlusPlus)
      return "takes '" + Declared +
             "'; call it from a function with no parameters, or make its "
             "inputs up with " +
             Option;
    return "has no default argument for '" + Declared + "'; write '" +
           Declared +
           (P->getType()->isArithmeticType() ? " = 42'" : " = ...'") +
           " to give it an input, or make one up with " + Option;
  }
  return "";
}

/// Headers are too large to search, but what one declares and something refers
/// to, other than the main file, is used there.
static bool isUsedInHeader(const FunctionDecl &F, const UseFinder &Uses) {
  const SourceManager &Sources = F.getASTContext().getSourceManager();
  return llvm::any_of(F.redecls(), [&](const FunctionDecl *D) {
    return !Sources.isWrittenInMainFile(
               Sources.getExpansionLoc(D->getLocation())) &&
           D->isThisDeclarationReferenced() && !Uses.SelfUsed.contains(D);
  });
}

static bool runsByItself(const FunctionDecl &F, const UseFinder &Uses) {
  return F.hasAttr<ConstructorAttr>() || F.hasAttr<DestructorAttr>() ||
         Uses.Resolvers.contains(F.getName());
}

static std::string whyUsed(const FunctionDecl &F, const UseFinder &Uses) {

  if (runsByItself(F, Uses))
    return "runs when the program starts or ends";
  const Decl *User = Uses.Users.lookup(F.getCanonicalDecl());
  if (!User && (F.isMultiVersion() || F.isExternC()))
    User = Uses.UsersByName.lookup(benchmarkName(F));
  if (!User && !Uses.UsersByName.empty() && !F.isExternC() &&
      F.getASTContext().getLangOpts().CPlusPlus)
    User = Uses.UsersByName.lookup(
        ASTNameGenerator(F.getASTContext()).getName(&F));
  if (!User && !F.isMain() && isUsedInHeader(F, Uses))
    return "is used in a header; time it all the same with --function=" +
           benchmarkName(F);
  if (!User || User->getCanonicalDecl() == F.getCanonicalDecl() || F.isMain())
    return "";
  const auto *Named = dyn_cast<NamedDecl>(User);
  return "is used " +
         (Named
              ? "by '" + benchmarkName(*Named) + "'"
              : std::string(isa<StaticAssertDecl>(User) ? "by a static_assert "
                                                        : "") +
                    "on line " + std::to_string(locationOf(*User).Line)) +
         "; time it all the same with --function=" + benchmarkName(F);
}

/// What a qualified name stands for, in the file or in a header.
static DeclContext::lookup_result lookUp(ASTContext &AST, StringRef Name) {
  DeclContext *Scope = AST.getTranslationUnitDecl();
  for (;;) {
    auto [First, Rest] = Name.split("::");
    DeclContext::lookup_result Found =
        Scope->lookup(&AST.Idents.get(First.trim()));
    if (Rest.empty())
      return Found;
    Scope = Found.find_first<NamespaceDecl>();
    if (auto *Class = Found.find_first<CXXRecordDecl>())
      Scope = Class->getDefinition();
    if (!Scope)
      return {};
    Name = Rest;
  }
}

static std::string instanceVariable(size_t Index) {
  return harness::Prefix + ("instance" + std::to_string(Index));
}

std::string instantiateRequested(ASTContext &AST,
                                 const std::vector<std::string> &Requested) {
  std::string Text;
  for (auto [Index, Name] : llvm::enumerate(Requested))
    if (StringRef Template = StringRef(Name).split('<').first;
        Template != Name && lookUp(AST, Template).find_first<TemplateDecl>())
      Text +=
          "typedef decltype(&" + Name + ") " + instanceVariable(Index) + ";\n";
  return Text;
}

static FunctionDecl *findInstance(ASTContext &AST, size_t Index) {
  auto *Alias = lookUp(AST, instanceVariable(Index)).find_first<TypedefDecl>();
  const auto *Type =
      Alias ? Alias->getUnderlyingType()->getAs<DecltypeType>() : nullptr;
  auto *Address =
      Type ? dyn_cast<UnaryOperator>(Type->getUnderlyingExpr()) : nullptr;
  auto *Named =
      Address ? dyn_cast<DeclRefExpr>(Address->getSubExpr()) : nullptr;
  return Named ? dyn_cast<FunctionDecl>(Named->getDecl()) : nullptr;
}

static std::vector<FunctionDecl *>
definedFunctions(ArrayRef<Decl *> Declarations) {
  std::vector<FunctionDecl *> Functions;
  llvm::StringSet<> Multiversioned;
  for (Decl *D : Declarations) {
    FunctionDecl *F = D->getAsFunction();
    if (F && F->doesThisDeclarationHaveABody() &&
        (!F->isMultiVersion() ||
         Multiversioned.insert(benchmarkName(*F)).second))
      Functions.push_back(F);
    if (const auto *Template = dyn_cast<ClassTemplateDecl>(D))
      D = Template->getTemplatedDecl();
    if (const auto *Class = dyn_cast<CXXRecordDecl>(D))
      for (CXXMethodDecl *Method : Class->methods())
        if (Method->getIdentifier() && Method->doesThisDeclarationHaveABody())
          Functions.push_back(Method);
  }
  return Functions;
}

/// Overloads that need no made-up input come before those that do.
static void addRequested(ArrayRef<FunctionDecl *> Overloads,
                         const std::string &Name, Discovery &Found) {
  bool Posted = llvm::none_of(Overloads, [](const FunctionDecl *F) {
    return whyNotCallable(*F).empty() && whyPosted(*F).empty();
  });
  for (FunctionDecl *F : Overloads)
    if (std::string Reason = whyNotCallable(*F); !Reason.empty())
      Found.Others.push_back({Name, locationOf(*F), Reason});
    else if (Posted || whyPosted(*F).empty())
      Found.Benchmarks.push_back({F, Name, Posted});
}

static void findRequested(ASTContext &AST, ArrayRef<FunctionDecl *> Defined,
                          const std::vector<std::string> &Requested,
                          Discovery &Found) {
  llvm::StringSet<> Missing(llvm::from_range, Requested);
  llvm::MapVector<std::string, std::vector<FunctionDecl *>,
                  llvm::StringMap<unsigned>>
      Named;
  for (FunctionDecl *F : Defined)
    if (std::string Name = benchmarkName(*F); Missing.contains(Name))
      Named[Name].push_back(F);
  for (const auto &[Name, Overloads] : Named) {
    Missing.erase(Name);
    addRequested(Overloads, Name, Found);
  }
  for (auto [Index, Name] : llvm::enumerate(Requested)) {
    if (!Missing.erase(Name))
      continue;
    std::vector<FunctionDecl *> InHeaders;
    for (NamedDecl *D : lookUp(AST, Name))
      if (FunctionDecl *F = D->getAsFunction(); F && F->hasBody())
        InHeaders.push_back(F->getDefinition());
    addRequested(InHeaders, Name, Found);
    if (FunctionDecl *Instance = findInstance(AST, Index))
      Found.Benchmarks.push_back({Instance, Name, true});
  }
}

static bool doesNothing(const FunctionDecl &Main) {
  const auto *Body = dyn_cast<CompoundStmt>(Main.getBody());
  return Body && llvm::all_of(Body->body(), [](const Stmt *Each) {
           const auto *Return = dyn_cast<ReturnStmt>(Each);
           return isa<NullStmt>(Each) ||
                  (Return &&
                   (!Return->getRetValue() ||
                    isa<IntegerLiteral>(
                        Return->getRetValue()->IgnoreParenImpCasts())));
         });
}

Discovery discover(ASTContext &AST, const std::vector<std::string> &Requested,
                   bool MayMakeUp) {
  std::vector<Decl *> Declarations = mainFileDeclarations(AST);
  UseFinder Uses;
  for (Decl *D : Declarations)
    Uses.search(D);

  Discovery Found;
  Found.Variables.assign(Uses.Variables.begin(), Uses.Variables.end());
  if (!Requested.empty()) {
    findRequested(AST, definedFunctions(Declarations), Requested, Found);
    return Found;
  }

  std::vector<Candidate> Main, Posted;
  for (FunctionDecl *F : definedFunctions(Declarations)) {
    std::string Name = benchmarkName(*F), Reason = whyNotCallable(*F);
    if (Reason.empty())
      Reason = whyUsed(*F, Uses);
    if (Reason.empty() && !(Reason = whyPosted(*F)).empty())
      Posted.push_back({F, Name, true});
    const auto *User = dyn_cast_if_present<FunctionDecl>(
        Uses.Users.lookup(F->getCanonicalDecl()));
    if (!Reason.empty())
      Found.Others.push_back(
          {Name, locationOf(*F), Reason,
           whyNotCallable(*F).empty() && !runsByItself(*F, Uses),
           User && User->isMain()});
    else
      (F->isMain() ? Main : Found.Benchmarks).push_back({F, Name});
  }
  // A report's main is often there only so that the file links.
  if (Found.Benchmarks.empty() && !Posted.empty() && MayMakeUp &&
      Main.size() == 1 && doesNothing(*Main.front().Function))
    Main.clear();
  Found.DisplacesMain = !Main.empty() && !Found.Benchmarks.empty();
  if (Found.Benchmarks.empty())
    Found.Benchmarks = Main.empty() && MayMakeUp ? Posted : Main;
  // Another source may turn out to use all the others.
  else if (!MayMakeUp)
    llvm::append_range(Found.Benchmarks, Main);
  return Found;
}

} // namespace jitbench
