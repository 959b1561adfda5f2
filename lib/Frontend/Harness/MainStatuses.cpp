#include "MainStatuses.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace jitbench {

static void addConstants(const Expr &Returned, const ASTContext &AST,
                         std::vector<int> &Found) {
  const Expr &Bare = *Returned.IgnoreParenImpCasts();
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&Bare)) {
    addConstants(*Choice->getTrueExpr(), AST, Found);
    addConstants(*Choice->getFalseExpr(), AST, Found);
  } else if (auto Value = Bare.getIntegerConstantExpr(AST)) {
    if (auto Status = static_cast<uint8_t>(Value->getExtValue()))
      Found.push_back(Status);
  }
}

static void addReturned(const Stmt *S, const ASTContext &AST,
                        std::vector<int> &Found) {
  if (!S || isa<LambdaExpr>(S))
    return;
  if (const auto *Return = dyn_cast<ReturnStmt>(S);
      Return && Return->getRetValue())
    addConstants(*Return->getRetValue(), AST, Found);
  for (const Stmt *Child : S->children())
    addReturned(Child, AST, Found);
}

std::vector<int> failureStatusesOf(const FunctionDecl &Main) {
  std::vector<int> Found;
  addReturned(Main.getBody(), Main.getASTContext(), Found);
  return Found;
}

} // namespace jitbench
