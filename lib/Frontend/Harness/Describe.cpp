#include "Describe.h"
#include "Registers.h"
#include "TokenLog.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace jitbench {

/// A larger value costs too much to copy within the timed loop.
constexpr int64_t MaxLocalBytes = 64;
constexpr unsigned MaxInputRegisters = 4;
/// More members are likely to be in one vector, which one store keeps alive.
constexpr unsigned MaxResultRegisters = 2;

static Scopes scopesOf(const Decl &D) {
  Scopes Openings;
  for (const DeclContext *C = D.getDeclContext(); C; C = C->getParent())
    if (const auto *N = dyn_cast<NamespaceDecl>(C))
      Openings.insert(Openings.begin(),
                      (N->isInline() ? "inline namespace " : "namespace ") +
                          N->getNameAsString() + " {");
  return Openings;
}

/// At global scope, "using namespace std" makes a plain name ambiguous.
static std::string nameWithinScopes(const NamedDecl &D) {
  bool Global = D.getDeclContext()->getRedeclContext()->isTranslationUnit();
  return (Global && D.getLangOpts().CPlusPlus ? "::" : "") +
         D.getNameAsString();
}

InternalVariable describe(const VarDecl &V) {
  return {scopesOf(V), nameWithinScopes(V)};
}

static void spell(const FunctionDecl &F, unsigned Index, const TokenLog &Tokens,
                  Parameter &P) {
  // The default is written on just one of the function's declarations.
  for (const FunctionDecl *Declaration : F.redecls()) {
    const ParmVarDecl &Written = *Declaration->getParamDecl(Index);
    if (!Written.hasDefaultArg() || Written.hasInheritedDefaultArg())
      continue;
    if (auto Sides = Tokens.splitParameter(Written.getSourceRange())) {
      std::tie(P.Declaration, P.Default) = *Sides;
      return;
    }
    PrintingPolicy Policy = F.getASTContext().getPrintingPolicy();
    Policy.SuppressUnwrittenScope = true;
    P.Declaration = Written.getType().getAsString(Policy);
    llvm::raw_string_ostream Out(P.Default);
    Written.getDefaultArg()->printPretty(Out, nullptr, Policy);
  }
}

static bool isCopyable(const CXXRecordDecl &Class) {
  return Class.hasSimpleCopyConstructor() ||
         llvm::any_of(Class.ctors(), [](const CXXConstructorDecl *C) {
           return C->isCopyConstructor() && !C->isDeleted() &&
                  C->getAccess() == AS_public;
         });
}

static bool mustCopy(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && isCopyable(*Class) &&
         llvm::any_of(Class->ctors(), [](const CXXConstructorDecl *C) {
           return C->isMoveConstructor() && !C->isDefaulted() &&
                  (C->isDeleted() || C->getAccess() != AS_public);
         });
}

static Parameter::Passing passingOf(QualType Type, const FunctionDecl &F,
                                    const CompileJob &Job) {
  if (Type->isLValueReferenceType())
    return Parameter::Shared;
  if (Type->isRValueReferenceType())
    return Parameter::Moved;
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class)
    return Parameter::Local;
  if (F.isVariadic())
    return Parameter::Moved;
  if (!Class->canPassInRegisters())
    return Parameter::InPlace;
  if (Class->hasAttr<TrivialABIAttr>() || !Class->hasTrivialCopyConstructor() ||
      !isCopyable(*Class))
    return Parameter::Moved;
  if (F.getASTContext().getTypeSizeInChars(Type).getQuantity() <= MaxLocalBytes)
    return Parameter::Local;
  // Only the built-in compiler can spare the ABI's copy; see PassByAddress.h.
  return Job.Compiler.empty() && !F.isMultiVersion() ? Parameter::InPlace
                                                     : Parameter::Moved;
}

static bool defaultIsDerived(const ParmVarDecl &P) {
  const CXXRecordDecl *Declared =
      P.getType().getNonReferenceType()->getAsCXXRecordDecl();
  const CXXRecordDecl *Given =
      P.getDefaultArg()->IgnoreImplicit()->getType()->getAsCXXRecordDecl();
  return P.getType()->isRValueReferenceType() && Declared && Given &&
         Given->isDerivedFrom(Declared);
}

static bool defaultIsMoved(const ParmVarDecl &P) {
  const auto *Call = dyn_cast<CallExpr>(P.getDefaultArg()->IgnoreImplicit());
  const CXXRecordDecl *Class =
      P.getType().getNonReferenceType()->getAsCXXRecordDecl();
  return P.getType()->isRValueReferenceType() && Call &&
         Call->isCallToStdMove() && Class && isCopyable(*Class);
}

static bool isAssignable(const CXXRecordDecl &Class) {
  return Class.hasSimpleCopyAssignment() || Class.hasSimpleMoveAssignment() ||
         llvm::any_of(Class.methods(), [](const CXXMethodDecl *M) {
           return (M->isCopyAssignmentOperator() ||
                   M->isMoveAssignmentOperator()) &&
                  !M->isDeleted();
         });
}

static bool canChain(const FunctionDecl &F) {
  if (F.param_empty() || F.isMain())
    return false;
  QualType Input = F.getParamDecl(0)->getType().getNonReferenceType();
  QualType Output = F.getReturnType().getNonReferenceType();
  if (Input->isArithmeticType() && Output->isArithmeticType())
    return true;
  if (Input->isPointerType() && Output->isPointerType())
    return F.getASTContext().hasSameUnqualifiedType(Input->getPointeeType(),
                                                    Output->getPointeeType()) &&
           Input->getPointeeType().isAtLeastAsQualifiedAs(
               Output->getPointeeType(), F.getASTContext());
  const CXXRecordDecl *Class = Input->getAsCXXRecordDecl();
  return F.getASTContext().hasSameUnqualifiedType(Input, Output) &&
         (!Class || (isCopyable(*Class) && isAssignable(*Class)));
}

Signature describe(const FunctionDecl &F, const TokenLog &Tokens,
                   const CompileJob &Job) {
  Signature S;
  S.Enclosing = scopesOf(F);
  S.Callee = nameWithinScopes(F);
  if (const auto *Target = F.getAttr<TargetAttr>();
      Target && !F.isMultiVersion())
    S.Attributes =
        "__attribute__((target(\"" + Target->getFeaturesStr().str() + "\"))) ";
  S.Chained = Job.Latency && canChain(F);

  QualType Result = F.getReturnType();
  if (Result->isReferenceType()) {
    S.Result = Signature::Reference;
  } else if (!Result->isVoidType()) {
    S.Result = Signature::Value;
    S.ResultRegisters = registersFor(Result, F, MaxResultRegisters);
  }

  if (F.isMain()) {
    S.MainArguments = std::min(F.getNumParams(), 3U);
    return S;
  }
  for (const ParmVarDecl *Declared : F.getMostRecentDecl()->parameters()) {
    Parameter &P = S.Parameters.emplace_back();
    spell(F, S.Parameters.size() - 1, Tokens, P);
    P.How = passingOf(Declared->getType(), F, Job);
    P.KeepsDefaultType = defaultIsDerived(*Declared);
    P.CopiesDefault = defaultIsMoved(*Declared);
    P.MustCopy = mustCopy(Declared->getType());
    bool ChainHead = S.Chained && S.Parameters.size() == 1;
    if (ChainHead && P.How != Parameter::Shared)
      P.How = Parameter::Local;
    if (P.How == Parameter::Local || ChainHead)
      P.Registers = registersFor(Declared->getType().getNonReferenceType(), F,
                                 MaxInputRegisters);
  }
  return S;
}

} // namespace jitbench
