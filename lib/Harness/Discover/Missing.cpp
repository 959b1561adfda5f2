#include "Missing.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/Mangle.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace jitbench {

static bool isOnlyInMainFile(const Decl &D) {
  const SourceManager &Sources = D.getASTContext().getSourceManager();
  return llvm::all_of(D.redecls(), [&](const Decl *Each) {
    return !Each->isImplicit() &&
           Sources.isWrittenInMainFile(
               Sources.getExpansionLoc(Each->getLocation()));
  });
}

namespace {
/// Lists what some code names.
struct NameCollector : DynamicRecursiveASTVisitor {
  bool VisitDeclRefExpr(DeclRefExpr *E) override { return add(E->getDecl()); }
  bool VisitMemberExpr(MemberExpr *E) override {
    return add(E->getMemberDecl());
  }
  bool VisitCXXConstructExpr(CXXConstructExpr *E) override {
    return add(E->getConstructor());
  }
  bool add(const NamedDecl *D) {
    if (isa<FunctionDecl, VarDecl>(D) && isOnlyInMainFile(*D))
      Named.insert(cast<NamedDecl>(D->getCanonicalDecl()));
    return true;
  }

  llvm::SetVector<const NamedDecl *> Named;
};

/// Whatever is not known to be a read may be a write.
struct ReadCounter : DynamicRecursiveASTVisitor {
  struct Uses {
    unsigned All = 0, Reads = 0;
    bool IsTested = false, EndsLoop = false;
  };

  bool VisitDeclRefExpr(DeclRefExpr *E) override {
    if (Uses *Own = usesOf(E->getDecl()))
      ++Own->All;
    return true;
  }
  bool VisitImplicitCastExpr(ImplicitCastExpr *E) override;
  bool VisitUnaryExprOrTypeTraitExpr(UnaryExprOrTypeTraitExpr *E) override {
    if (!E->isArgumentType())
      noteRead(E->getArgumentExpr());
    return true;
  }
  bool VisitIfStmt(IfStmt *S) override {
    return mark(S->getCond(), &Uses::IsTested);
  }
  bool VisitConditionalOperator(ConditionalOperator *E) override {
    return mark(E->getCond(), &Uses::IsTested);
  }
  bool VisitForStmt(ForStmt *S) override {
    return mark(S->getInit(), &Uses::EndsLoop) &&
           mark(S->getCond(), &Uses::EndsLoop);
  }
  bool VisitWhileStmt(WhileStmt *S) override {
    return mark(S->getCond(), &Uses::EndsLoop);
  }
  bool VisitDoStmt(DoStmt *S) override {
    return mark(S->getCond(), &Uses::EndsLoop);
  }

  Uses *usesOf(const Decl *D) {
    auto *Found = Variables.find(D->getCanonicalDecl());
    return Found == Variables.end() ? nullptr : &Found->second;
  }
  bool mark(Stmt *Condition, bool Uses::*What) {
    NameCollector Within;
    Within.TraverseStmt(Condition);
    for (const NamedDecl *D : Within.Named)
      if (Uses *Own = usesOf(D))
        Own->*What = true;
    return true;
  }
  void noteRead(const Expr *E);

  llvm::MapVector<const Decl *, Uses> Variables;
};
} // namespace

void ReadCounter::noteRead(const Expr *E) {
  E = E->IgnoreParens();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return noteRead(Element->getBase());
  if (const auto *Member = dyn_cast<MemberExpr>(E);
      Member && !Member->isArrow())
    return noteRead(Member->getBase());
  if (const auto *Decay = dyn_cast<ImplicitCastExpr>(E);
      Decay && Decay->getCastKind() == CK_ArrayToPointerDecay)
    return noteRead(Decay->getSubExpr());
  if (Uses *Own = isa<DeclRefExpr>(E) ? usesOf(cast<DeclRefExpr>(E)->getDecl())
                                      : nullptr)
    ++Own->Reads;
}

bool ReadCounter::VisitImplicitCastExpr(ImplicitCastExpr *E) {
  QualType Seen =
      E->isGLValue() ? E->getType() : E->getType()->getPointeeType();
  if (E->getCastKind() == CK_LValueToRValue ||
      (llvm::is_contained({CK_NoOp, CK_BitCast}, E->getCastKind()) &&
       !Seen.isNull() && Seen.isConstQualified()))
    noteRead(E->getSubExpr());
  return true;
}

static bool couldBeUnset(const VarDecl &V, bool IsAlone) {
  constexpr int64_t MaxBytes = 16 << 20;
  ASTContext &AST = V.getASTContext();
  QualType Type = V.getMostRecentDecl()->getType(),
           Element = AST.getBaseElementType(Type);
  const Expr *Init = V.getAnyInitializer();
  const auto *Made = dyn_cast_or_null<CXXConstructExpr>(Init);
  return V.getKind() == Decl::Var && V.getIdentifier() && isOnlyInMainFile(V) &&
         !StringRef(locationOf(V).File).starts_with("<setup") &&
         (IsAlone || !V.isExternallyVisible()) && !V.getTLSKind() &&
         !V.hasAttrs() == !V.hasAttr<AlignedAttr>() &&
         V.getStorageClass() != SC_Register &&
         (!Init || (Made && Made->getParenOrBraceRange().isInvalid())) &&
         !Element->isIncompleteType() && !Element->isReferenceType() &&
         Element.isTrivialType(AST) && !Element.isVolatileQualified() &&
         (!Element.isConstQualified() || !V.hasDefinition()) &&
         (Type->isIncompleteType()
              ? !V.hasDefinition()
              : AST.getTypeSizeInChars(Type).getQuantity() <= MaxBytes);
}

std::vector<const VarDecl *> findUnsetVariables(ASTContext &AST, bool IsAlone) {
  ReadCounter Counter;
  for (const Decl *D : mainFileDeclarations(AST))
    if (const auto *V = dyn_cast<VarDecl>(D); V && couldBeUnset(*V, IsAlone))
      Counter.Variables[V->getCanonicalDecl()];
  for (Decl *D : AST.getTranslationUnitDecl()->noload_decls())
    if (!Counter.Variables.empty() &&
        !AST.getSourceManager().isInSystemHeader(D->getLocation()))
      Counter.TraverseDecl(D);

  std::vector<const VarDecl *> Found;
  for (auto [D, Uses] : Counter.Variables) {
    const auto *V = cast<VarDecl>(D);
    // One that is only ever tested is a switch, and its author has left it off.
    bool IsSwitch =
        !V->getType()->isArrayType() && Uses.IsTested && !Uses.EndsLoop;
    if (Uses.All &&
        (V->hasDefinition() ? Uses.Reads >= Uses.All && !IsSwitch : true))
      Found.push_back(V);
  }
  return Found;
}

std::vector<const NamedDecl *> findUsedBy(const FunctionDecl &Root) {
  NameCollector All;
  All.Named.insert(&Root);
  for (size_t I = 0; I < All.Named.size(); ++I)
    if (const auto *F = dyn_cast<FunctionDecl>(All.Named[I])) {
      const FunctionDecl *Pattern = F->getTemplateInstantiationPattern();
      All.TraverseStmt((Pattern && !F->hasBody() ? Pattern : F)->getBody());
    }
  return {All.Named.begin(), All.Named.end()};
}

std::optional<StandIn> standInFor(const NamedDecl &D) {
  ASTContext &AST = D.getASTContext();
  StandIn Own{.Name = benchmarkName(D)};
  if (const auto *V = dyn_cast<VarDecl>(&D)) {
    QualType Type = V->getMostRecentDecl()->getType();
    if (!V->isFileVarDecl() || V->hasDefinition())
      return std::nullopt;
    Own.Bytes =
        Type->isIncompleteArrayType()
            ? UnknownBound * AST.getTypeSizeInChars(
                                    AST.getAsArrayType(Type)->getElementType())
                                 .getQuantity()
            : AST.getTypeSizeInChars(Type).getQuantity();
  } else {
    const auto &F = cast<FunctionDecl>(D);
    QualType Result = F.getReturnType().getCanonicalType();
    if (F.isDefined() || F.isTemplateInstantiation() || !F.getIdentifier() ||
        F.isPureVirtual())
      return std::nullopt;
    if (F.getMostRecentDecl()->isNoReturn())
      Own.Does = StandIn::Ends;
    else if (Result->isVoidType())
      Own.Does = StandIn::Nothing;
    else if (Result->isIntegralOrEnumerationType() &&
             AST.getTypeSize(Result) <= 64)
      Own.Does = StandIn::ReturnsZero;
    else if (Result == AST.FloatTy || Result == AST.DoubleTy)
      Own.Does = Result == AST.FloatTy ? StandIn::ReturnsFloat
                                       : StandIn::ReturnsDouble;
    else
      return std::nullopt;
  }
  Own.Symbol = ASTNameGenerator(AST).getName(&D);
  return Own;
}

} // namespace jitbench
