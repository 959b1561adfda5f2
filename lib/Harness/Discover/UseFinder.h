// Finds what the declarations of a file use.

#ifndef JITBENCH_LIB_HARNESS_DISCOVER_USEFINDER_H
#define JITBENCH_LIB_HARNESS_DISCOVER_USEFINDER_H

#include "Discover.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace jitbench {

/// Sema's own "referenced" bit will not do: it counts recursion, and misses
/// calls in templates that have yet to be instantiated.
class UseFinder : public clang::DynamicRecursiveASTVisitor {
public:
  void search(clang::Decl *D) {
    Current = D;
    if (const auto *Variable = llvm::dyn_cast<clang::VarDecl>(D))
      noteVariable(*Variable);
    TraverseDecl(D);
  }

  bool VisitDeclRefExpr(clang::DeclRefExpr *E) override {
    note(E->getDecl());
    return true;
  }
  bool VisitMemberExpr(clang::MemberExpr *E) override {
    if (llvm::isa<clang::CXXMethodDecl>(E->getMemberDecl()))
      note(E->getMemberDecl());
    return true;
  }

  bool VisitOverloadExpr(clang::OverloadExpr *E) override {
    for (const clang::NamedDecl *Candidate : E->decls())
      note(Candidate->getUnderlyingDecl());
    return true;
  }
  bool VisitDecl(clang::Decl *D) override {
    if (const auto *Indirect = D->getAttr<clang::IFuncAttr>())
      Resolvers.insert(Indirect->getResolver());
    if (const auto *Alias = D->getAttr<clang::AliasAttr>())
      noteSymbols(Alias->getAliasee());
    if (const auto *Assembly = llvm::dyn_cast<clang::FileScopeAsmDecl>(D))
      noteSymbols(Assembly->getAsmString());
    return true;
  }
  bool VisitVarDecl(clang::VarDecl *V) override {
    if (V->isStaticLocal() && V->getIdentifier() && !V->isTemplated() &&
        !V->getType().isConstant(V->getASTContext()) &&
        !V->getType()->isReferenceType() &&
        llvm::isa<clang::FunctionDecl>(V->getDeclContext()))
      Variables.insert(V);
    return true;
  }
  bool VisitGCCAsmStmt(clang::GCCAsmStmt *Assembly) override {
    noteSymbols(Assembly->getAsmString());
    return true;
  }

  /// The first declaration that uses each function.
  llvm::DenseMap<const clang::Decl *, const clang::Decl *> Users;
  /// The same for uses that give only a name: aliases, assembly, and calls of a
  /// function with several versions.
  llvm::StringMap<const clang::Decl *> UsersByName;
  /// The declarations through which functions call themselves.
  llvm::DenseSet<const clang::Decl *> SelfUsed;
  llvm::DenseSet<llvm::StringRef> Resolvers;
  llvm::SetVector<const clang::VarDecl *> Variables;

private:
  void noteSymbols(llvm::StringRef Text) {
    llvm::SmallVector<llvm::StringRef> Words;
    llvm::SplitString(Text, Words, " \t\n,;:()@$*+-");
    for (llvm::StringRef Word : Words)
      UsersByName.try_emplace(Word, Current);
  }
  void note(const clang::NamedDecl *Used) {
    if (const auto *F = llvm::dyn_cast<clang::FunctionDecl>(Used);
        F && F->isMultiVersion())
      UsersByName.try_emplace(benchmarkName(*F), Current);
    if (const auto *Variable = llvm::dyn_cast<clang::VarDecl>(Used))
      noteVariable(*Variable);
    else if (Used->getCanonicalDecl() != Current->getCanonicalDecl())
      Users.try_emplace(Used->getCanonicalDecl(), Current);
    else
      SelfUsed.insert(Used);
  }
  void noteVariable(const clang::VarDecl &V) {
    if (V.getKind() == clang::Decl::Var && V.getIdentifier() &&
        !V.isTemplated() &&
        V.getDeclContext()->getRedeclContext()->isFileContext() &&
        V.getStorageClass() != clang::SC_Register && V.hasDefinition() &&
        !V.getType().isConstant(V.getASTContext()) &&
        !V.getType()->isReferenceType())
      Variables.insert(V.getCanonicalDecl());
  }

  const clang::Decl *Current = nullptr;
};

} // namespace jitbench

#endif
