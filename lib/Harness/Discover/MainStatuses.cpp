// The statuses by which a main says that it has failed.

#include "Discover.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace jitbench {

namespace {
/// Follows a returned value through choices, local variables and calls.
struct ConstantFinder {
  void addValuesOf(const Expr &Value, const FunctionDecl &In);
  /// What \p Part stores in \p Variable or, without one, returns.
  void addFrom(const Stmt *Part, const VarDecl *Variable,
               const FunctionDecl &In);

  std::vector<int> Found;
  llvm::SmallPtrSet<const Decl *, 8> Visited;
};
} // namespace

static const VarDecl *localVariableOf(const Expr &E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E.IgnoreParenImpCasts());
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable && Variable->isLocalVarDecl() ? Variable : nullptr;
}

void ConstantFinder::addValuesOf(const Expr &Value, const FunctionDecl &In) {
  const Expr &Bare = *Value.IgnoreUnlessSpelledInSource();
  if (Bare.isValueDependent())
    return;
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&Bare)) {
    addValuesOf(*Choice->getTrueExpr(), In);
    addValuesOf(*Choice->getFalseExpr(), In);
  } else if (auto Constant = Bare.getIntegerConstantExpr(In.getASTContext())) {
    if (auto Status =
            static_cast<uint8_t>(Constant->extOrTrunc(8).getExtValue()))
      Found.push_back(Status);
  } else if (const VarDecl *Variable = localVariableOf(Bare)) {
    if (!Visited.insert(Variable).second)
      return;
    if (Variable->hasInit())
      addValuesOf(*Variable->getInit(), In);
    addFrom(In.getBody(), Variable, In);
  } else if (const auto *Call = dyn_cast<CallExpr>(&Bare)) {
    if (const FunctionDecl *Callee = Call->getDirectCallee();
        Callee && Visited.insert(Callee).second)
      addFrom(Callee->getBody(), nullptr, *Callee);
  }
}

void ConstantFinder::addFrom(const Stmt *Part, const VarDecl *Variable,
                             const FunctionDecl &In) {
  if (!Part || isa<LambdaExpr>(Part))
    return;
  if (const auto *Return = dyn_cast<ReturnStmt>(Part);
      Return && Return->getRetValue() && !Variable)
    addValuesOf(*Return->getRetValue(), In);
  if (const auto *Store = dyn_cast<BinaryOperator>(Part);
      Store && Store->getOpcode() == BO_Assign && Variable &&
      localVariableOf(*Store->getLHS()) == Variable)
    addValuesOf(*Store->getRHS(), In);
  for (const Stmt *Child : Part->children())
    addFrom(Child, Variable, In);
}

std::vector<int> failureStatusesOf(const FunctionDecl &Main) {
  ConstantFinder Finder;
  Finder.addFrom(Main.getBody(), nullptr, Main);
  return Finder.Found;
}

} // namespace jitbench
