// Results that put their work off until something uses them.

#include "Discover.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace jitbench {

static StringRef identifierOf(const NamedDecl &D) {
  return D.getIdentifier() ? D.getName() : "";
}

static bool isWithin(const Decl &D, StringRef Namespace) {
  for (const DeclContext *C = D.getDeclContext(); C; C = C->getParent())
    if (const auto *N = dyn_cast<NamespaceDecl>(C);
        N && identifierOf(*N) == Namespace)
      return true;
  return false;
}

/// Of the standard library or range-v3. Some views only refer to elements that
/// exist, as a span does.
static bool isLazyView(const CXXRecordDecl &Class) {
  return isWithin(Class, "ranges") && identifierOf(Class).ends_with("_view") &&
         !llvm::is_contained(
             {"ref_view", "owning_view", "single_view", "empty_view"},
             identifierOf(Class));
}

/// Or of std::valarray. A block or a map is one only if what it wraps is.
static bool isExpressionTemplate(const CXXRecordDecl &Class) {
  StringRef Name = identifierOf(Class);
  if (Class.isInStdNamespace())
    return Name == "_Expr" || Name == "__val_expr";
  if (!isWithin(Class, "Eigen"))
    return false;
  if (Name.ends_with("Op") || Name.ends_with("Expr") ||
      llvm::is_contained({"Product", "Transpose", "Inverse", "Solve", "Select",
                          "Replicate", "Reverse", "KroneckerProduct"},
                         Name))
    return true;
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Class);
  // A decomposition has done its work, whatever it was made from.
  if (!Instance || !llvm::is_contained({"Block", "VectorBlock", "ArrayWrapper",
                                        "MatrixWrapper", "Diagonal", "Reshaped",
                                        "TriangularView", "SelfAdjointView"},
                                       Name))
    return false;
  const TemplateArgument &First = Instance->getTemplateArgs()[0];
  const CXXRecordDecl *Wrapped = First.getKind() == TemplateArgument::Type
                                     ? First.getAsType()->getAsCXXRecordDecl()
                                     : nullptr;
  return Wrapped && isExpressionTemplate(*Wrapped);
}

template <typename Node> static const Node *findFirst(const Stmt *Within) {
  if (!Within || isa<Node>(Within))
    return cast_or_null<Node>(Within);
  for (const Stmt *Child : Within->children())
    if (const Node *Found = findFirst<Node>(Child))
      return Found;
  return nullptr;
}

/// Whether \p F is a coroutine that suspends before its first statement, or
/// ends by returning what a call of one gives.
static bool returnsUnstartedCoroutine(const FunctionDecl &F, unsigned Depth) {
  if (const auto *Body = dyn_cast_or_null<CoroutineBodyStmt>(F.getBody())) {
    const auto *Await = findFirst<CoawaitExpr>(Body->getInitSuspendStmt());
    const auto *Ready =
        Await ? findFirst<CXXMemberCallExpr>(Await->getReadyExpr()) : nullptr;
    const auto *Answer =
        Ready ? findFirst<ReturnStmt>(Ready->getMethodDecl()->getBody())
              : nullptr;
    bool GoesOn = true;
    return Answer &&
           Answer->getRetValue()->EvaluateAsBooleanCondition(
               GoesOn, F.getASTContext()) &&
           !GoesOn;
  }
  const auto *Body = dyn_cast_or_null<CompoundStmt>(F.getBody());
  const auto *Last = Body && !Body->body_empty()
                         ? dyn_cast<ReturnStmt>(Body->body_back())
                         : nullptr;
  const auto *Call =
      Last && Last->getRetValue()
          ? dyn_cast<CallExpr>(
                Last->getRetValue()->IgnoreUnlessSpelledInSource())
          : nullptr;
  return Depth && Call && Call->getDirectCallee() &&
         returnsUnstartedCoroutine(*Call->getDirectCallee(), Depth - 1);
}

std::string describeLazyResult(const FunctionDecl &F) {
  constexpr unsigned MaxCallDepth = 8;
  const CXXRecordDecl *Class = F.getReturnType()->getAsCXXRecordDecl();
  if (!Class)
    return "";
  return isLazyView(*Class)             ? "a lazy view"
         : isExpressionTemplate(*Class) ? "an expression template"
         : returnsUnstartedCoroutine(F, MaxCallDepth)
             ? "a coroutine that has not started"
             : "";
}

} // namespace jitbench
