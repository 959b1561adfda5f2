#include "Discover.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/Mangle.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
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

namespace {
/// Sema's own "referenced" bit will not do: it counts recursion, and misses
/// calls in templates that have yet to be instantiated.
class UseFinder : public DynamicRecursiveASTVisitor {
public:
  void search(Decl *D) {
    Current = D;
    if (const auto *Variable = dyn_cast<VarDecl>(D))
      noteVariable(*Variable);
    TraverseDecl(D);
  }

  bool VisitDeclRefExpr(DeclRefExpr *E) override {
    note(E->getDecl());
    return true;
  }
  bool VisitOverloadExpr(OverloadExpr *E) override {
    for (const NamedDecl *Candidate : E->decls())
      note(Candidate->getUnderlyingDecl());
    return true;
  }
  bool VisitDecl(Decl *D) override {
    if (const auto *Indirect = D->getAttr<IFuncAttr>())
      Resolvers.insert(Indirect->getResolver());
    if (const auto *Alias = D->getAttr<AliasAttr>())
      noteSymbols(Alias->getAliasee());
    if (const auto *Assembly = dyn_cast<FileScopeAsmDecl>(D))
      noteSymbols(Assembly->getAsmString());
    return true;
  }
  bool VisitGCCAsmStmt(GCCAsmStmt *Assembly) override {
    noteSymbols(Assembly->getAsmString());
    return true;
  }

  /// The first declaration that uses each function.
  llvm::DenseMap<const Decl *, const Decl *> Users;
  /// The same for uses that give only a name: aliases, assembly, and calls of a
  /// function with several versions.
  llvm::StringMap<const Decl *> UsersByName;
  /// The declarations through which functions call themselves.
  llvm::DenseSet<const Decl *> SelfUsed;
  llvm::DenseSet<StringRef> Resolvers;
  llvm::SetVector<const VarDecl *> InternalVariables;

private:
  void noteSymbols(StringRef Text) {
    SmallVector<StringRef> Words;
    llvm::SplitString(Text, Words, " \t\n,;:()@$*+-");
    for (StringRef Word : Words)
      UsersByName.try_emplace(Word, Current);
  }
  void note(const NamedDecl *Used) {
    if (const auto *F = dyn_cast<FunctionDecl>(Used); F && F->isMultiVersion())
      UsersByName.try_emplace(benchmarkName(*F), Current);
    if (const auto *Variable = dyn_cast<VarDecl>(Used))
      noteVariable(*Variable);
    else if (Used->getCanonicalDecl() != Current->getCanonicalDecl())
      Users.try_emplace(Used->getCanonicalDecl(), Current);
    else
      SelfUsed.insert(Used);
  }
  void noteVariable(const VarDecl &V) {
    if (V.getKind() == Decl::Var && V.getIdentifier() && !V.isTemplated() &&
        V.getDeclContext()->getRedeclContext()->isFileContext() &&
        !V.isExternallyVisible() && V.hasDefinition() &&
        !V.getType().isConstant(V.getASTContext()) &&
        !V.getType()->isReferenceType())
      InternalVariables.insert(V.getCanonicalDecl());
  }

  const Decl *Current = nullptr;
};
} // namespace

static std::string whyNotCallable(const FunctionDecl &F) {
  if (isa<CXXMethodDecl>(F))
    return "is a member function; call it from an ordinary function";
  if (F.getTemplatedKind() != FunctionDecl::TK_NonTemplate)
    return "is a template; call it from an ordinary function";
  if (!F.getIdentifier())
    return "is an operator; call it from an ordinary function";
  if (F.isDeleted() || F.isConsteval())
    return "cannot be called at run time";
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
             "'; call it from a function with no parameters";
    return "has no default argument for '" + Declared + "'; write '" +
           Declared +
           (P->getType()->isArithmeticType() ? " = 42'" : " = ...'") +
           " to give it an input";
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

static std::string whyNotBenchmark(const FunctionDecl &F,
                                   const UseFinder &Uses) {
  if (std::string Reason = whyNotCallable(F); !Reason.empty())
    return Reason;
  if (F.hasAttr<ConstructorAttr>() || F.hasAttr<DestructorAttr>() ||
      Uses.Resolvers.contains(F.getName()))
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
         (Named ? "by '" + benchmarkName(*Named) + "'"
                : "on line " + std::to_string(locationOf(*User).Line)) +
         "; time it all the same with --function=" + benchmarkName(F);
}

/// Finds a function that a header declares.
static FunctionDecl *lookUp(ASTContext &AST, StringRef Name) {
  DeclContext *Scope = AST.getTranslationUnitDecl();
  for (StringRef Rest = Name; Scope && !Rest.empty();) {
    std::tie(Name, Rest) = Rest.split("::");
    DeclContext *Inner = nullptr;
    for (NamedDecl *D : Scope->lookup(&AST.Idents.get(Name))) {
      auto *F = dyn_cast<FunctionDecl>(D);
      if (F && Rest.empty() && F->hasBody() && whyNotCallable(*F).empty())
        return F->getDefinition();
      if (auto *Namespace = dyn_cast<NamespaceDecl>(D))
        Inner = Namespace;
    }
    Scope = Inner;
  }
  return nullptr;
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
    if (const auto *Class = dyn_cast<CXXRecordDecl>(D))
      for (CXXMethodDecl *Method : Class->methods())
        if (Method->getIdentifier() && Method->doesThisDeclarationHaveABody())
          Functions.push_back(Method);
  }
  return Functions;
}

Discovery discover(ASTContext &AST, const std::vector<std::string> &Requested) {
  std::vector<Decl *> Declarations = mainFileDeclarations(AST);
  UseFinder Uses;
  for (Decl *D : Declarations)
    Uses.search(D);

  Discovery Found;
  Found.InternalVariables.assign(Uses.InternalVariables.begin(),
                                 Uses.InternalVariables.end());
  FunctionDecl *Main = nullptr;
  llvm::StringSet<> Missing(llvm::from_range, Requested);
  const llvm::StringSet<> Wanted = Missing;
  for (FunctionDecl *F : definedFunctions(Declarations)) {
    std::string Name = benchmarkName(*F);
    if (!Wanted.empty() && !Wanted.contains(Name))
      continue;
    Missing.erase(Name);
    std::string Reason =
        Wanted.empty() ? whyNotBenchmark(*F, Uses) : whyNotCallable(*F);
    if (!Reason.empty())
      Found.Others.push_back({Name, locationOf(*F), Reason});
    else if (F->isMain() && Wanted.empty())
      Main = F;
    else
      Found.Benchmarks.push_back(F);
  }
  for (const std::string &Name : Requested)
    if (FunctionDecl *F = Missing.erase(Name) ? lookUp(AST, Name) : nullptr)
      Found.Benchmarks.push_back(F);
  if (Main && Found.Benchmarks.empty())
    Found.Benchmarks.push_back(Main);
  return Found;
}

} // namespace jitbench
