// The harness repeats a default argument at the end of the file, where its
// names have to mean what they meant when it was written.

#include "Describe.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/Overload.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace jitbench {

namespace {
struct DefaultChecker : DynamicRecursiveASTVisitor {
  DefaultChecker(Sema &Semantics, const FunctionDecl &Owner)
      : Semantics(Semantics), Owner(Owner) {}

  /// A call is visited before the name of its callee.
  bool VisitCallExpr(CallExpr *Call) override {
    LastCall = Call;
    return true;
  }
  bool VisitDeclRefExpr(DeclRefExpr *Use) override;
  const NamedDecl *findPreferred(DeclRefExpr &Use, const UnresolvedSetImpl &Of);

  Sema &Semantics;
  const FunctionDecl &Owner;
  CallExpr *LastCall = nullptr;
};
} // namespace

/// The one of \p Of that the last call would now take over its own callee.
const NamedDecl *DefaultChecker::findPreferred(DeclRefExpr &Use,
                                               const UnresolvedSetImpl &Of) {
  SmallVector<Expr *> Written;
  for (Expr *Argument : LastCall->arguments())
    if (!Argument->isDefaultArgument())
      Written.push_back(Argument->IgnoreUnlessSpelledInSource());
  TemplateArgumentListInfo Given;
  Use.copyTemplateArgumentsInto(Given);
  UnresolvedSet<1> Own;
  Own.addDecl(Use.getFoundDecl());

  OverloadCandidateSet Candidates(Use.getLocation(),
                                  OverloadCandidateSet::CSK_Normal);
  for (const UnresolvedSetImpl *Functions :
       {static_cast<const UnresolvedSetImpl *>(&Own), &Of})
    Semantics.AddFunctionCandidates(*Functions, Written, Candidates,
                                    Use.hasExplicitTemplateArgs() ? &Given
                                                                  : nullptr);
  OverloadCandidateSet::iterator Best = nullptr;
  return Candidates.BestViableFunction(Semantics, Use.getLocation(), Best) ==
                     OR_Success &&
                 !declaresSameEntity(Best->Function, Use.getDecl())
             ? Best->Function
             : nullptr;
}

bool DefaultChecker::VisitDeclRefExpr(DeclRefExpr *Use) {
  DeclContext *Home = Use->getFoundDecl()->getDeclContext()->getRedeclContext();
  if (!Home->isFileContext())
    return true;
  LookupResult Now(Semantics, Use->getNameInfo(), Sema::LookupOrdinaryName);
  Now.suppressDiagnostics();
  for (DeclContext *Scope = Use->hasQualifier() ? Home
                                                : const_cast<DeclContext *>(
                                                      Owner.getDeclContext());
       Scope && Now.empty(); Scope = Scope->getParent())
    Semantics.LookupQualifiedName(Now, Scope->getRedeclContext());

  UnresolvedSet<2> Later;
  for (NamedDecl *Each : Now)
    if ((isa<TemplateDecl>(Each) || !Use->hasExplicitTemplateArgs()) &&
        Semantics.getSourceManager().isBeforeInTranslationUnit(
            Use->getLocation(), Each->getCanonicalDecl()->getLocation()))
      Later.addDecl(Each);
  if (Later.empty())
    return true;

  // A global name stands beside those of a using-directive, and hides none.
  bool IsHidden =
      Later.size() == Now.asUnresolvedSet().size() &&
      !Later.begin()->getDeclContext()->getRedeclContext()->isTranslationUnit();
  bool IsCalled = LastCall && LastCall->getCallee()->IgnoreImpCasts() == Use;
  const NamedDecl *Rival = nullptr;
  if (IsHidden && !(IsCalled && LastCall->usesADL()))
    Rival = *Later.begin();
  else if (IsCalled)
    Rival = findPreferred(*Use, Later);
  if (Rival)
    Semantics.Diag(Rival->getLocation(),
                   Semantics.getDiagnostics().getCustomDiagID(
                       DiagnosticsEngine::Error,
                       "jitbench repeats the default arguments of %0 at the "
                       "end of the file, where this %1 would replace the one "
                       "that they use; rename it"))
        << &Owner << Rival;
  return !Rival;
}

bool repeatsDefault(const FunctionDecl &F, const ParmVarDecl &P) {
  return P.hasDefaultArg() && !isa<CXXMethodDecl>(F) &&
         !F.isTemplateInstantiation();
}

void checkDefaults(Sema &Semantics, const FunctionDecl &F) {
  for (ParmVarDecl *P : F.getMostRecentDecl()->parameters())
    if (repeatsDefault(F, *P))
      DefaultChecker(Semantics, F).TraverseStmt(P->getDefaultArg());
}

} // namespace jitbench
