// Finds the text that --set replaces.

#include "Discover.h"
#include "jitbench/Support/Files.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace clang;

namespace jitbench {

namespace {
class Finder {
public:
  Finder(ASTContext &AST, const std::string &Name,
         std::vector<std::string> Words, std::vector<Settable> &Found)
      : AST(AST), Sources(AST.getSourceManager()), Name(Name),
        Words(std::move(Words)), Found(Found) {}
  void visit(const Decl &D);
  void visitMacro(const MacroInfo &Macro);
  void visitHeaders(const DeclContext &Scope);

private:
  bool matches(const NamedDecl &D) const {
    return D.getIdentifier() &&
           (D.getName() == Name || benchmarkName(D) == Name);
  }
  unsigned offsetAfter(SourceLocation Token) const;
  void add(unsigned Begin, SourceLocation Last, std::string Before,
           std::string After = "", std::string Owner = "");
  void addInitializer(const VarDecl &V, std::string Owner = "");

  ASTContext &AST;
  SourceManager &Sources;
  const std::string &Name;
  std::vector<std::string> Words;
  std::vector<Settable> &Found;
};
} // namespace

unsigned Finder::offsetAfter(SourceLocation Token) const {
  Token = Sources.getExpansionRange(Token).getEnd();
  return Sources.getFileOffset(Token) +
         Lexer::MeasureTokenLength(Token, Sources, AST.getLangOpts());
}

void Finder::add(unsigned Begin, SourceLocation Last, std::string Before,
                 std::string After, std::string Owner) {
  Found.push_back({Name, std::move(Owner), Begin, offsetAfter(Last) - Begin,
                   std::move(Before), std::move(After)});
  if (Last = Sources.getExpansionLoc(Last); !Sources.isWrittenInMainFile(Last))
    Found.back().File = realPath(Sources.getFilename(Last));
}

/// Replaces all after the declarator, be it "= 1", "{1}" or "(1)".
void Finder::addInitializer(const VarDecl &V, std::string Owner) {
  if (!matches(V) || V.getLocation().isMacroID())
    return;
  unsigned Begin =
      std::max(offsetAfter(V.getLocation()),
               offsetAfter(V.getTypeSourceInfo()->getTypeLoc().getEndLoc()));
  bool Direct =
      V.getInitStyle() != VarDecl::CInit && V.getType()->isRecordType();
  bool Braced = V.getInitStyle() == VarDecl::ListInit;
  add(Begin, V.getEndLoc(),
      !Direct  ? " = "
      : Braced ? "{"
               : "(",
      !Direct  ? ""
      : Braced ? "}"
               : ")",
      std::move(Owner));
  QualType Type = V.getType().getNonReferenceType().getUnqualifiedType();
  if (isString(Type))
    Found.back().BareWords = Words;
  if (Type->isIntegerType())
    Found.back().Bits = AST.getIntWidth(Type) - Type->isSignedIntegerType();
  // "auto" would otherwise follow the new value's type.
  if (V.getType()->getContainedAutoType() && Type->isBuiltinType()) {
    Found.back().Before +=
        "(" + Type.getCanonicalType().getAsString(AST.getPrintingPolicy()) +
        ")(";
    Found.back().After = ")";
  }
}

void Finder::visit(const Decl &D) {
  if (const FunctionDecl *F = D.getAsFunction()) {
    for (const ParmVarDecl *P : F->parameters())
      if (P->hasDefaultArg() && !P->hasInheritedDefaultArg())
        addInitializer(*P, benchmarkName(*F));
  } else if (const auto *V = dyn_cast<VarDecl>(&D);
             V && V->isThisDeclarationADefinition()) {
    addInitializer(*V);
  } else if (const auto *Enum = dyn_cast<EnumDecl>(&D)) {
    for (const EnumConstantDecl *C : Enum->enumerators())
      if (matches(*C) && C->getLocation().isFileID())
        add(offsetAfter(C->getLocation()), C->getEndLoc(), " = ");
  } else if (const auto *Alias = dyn_cast<TypedefNameDecl>(&D);
             Alias && matches(*Alias) && Alias->getLocation().isFileID()) {
    unsigned Begin =
        Sources.getFileOffset(Sources.getExpansionLoc(D.getBeginLoc()));
    std::string Plain = Alias->getNameAsString();
    if (AST.getLangOpts().CPlusPlus)
      add(Begin, D.getEndLoc(), "using " + Plain + " = ");
    else
      add(Begin, D.getEndLoc(), "typedef __typeof__(", ") " + Plain);
  }
}

static bool isUsers(SourceLocation Where, const SourceManager &Sources) {
  Where = Sources.getExpansionLoc(Where);
  return Sources.isWrittenInMainFile(Where) ||
         (Where.isValid() && !Sources.isInSystemHeader(Where) &&
          llvm::sys::fs::is_regular_file(Sources.getFilename(Where)));
}

void Finder::visitMacro(const MacroInfo &Macro) {
  if (!Macro.isObjectLike() || !isUsers(Macro.getDefinitionLoc(), Sources))
    return;
  add(offsetAfter(Macro.getDefinitionLoc()), Macro.getDefinitionEndLoc(), " ");
  if (Macro.getNumTokens() == 1 &&
      Macro.getReplacementToken(0).is(tok::string_literal))
    Found.back().BareWords = Words;
}

void Finder::visitHeaders(const DeclContext &Scope) {
  for (const Decl *D : Scope.decls()) {
    if (D->isImplicit() || D->getAsFunction() ||
        !isUsers(D->getLocation(), Sources))
      continue;
    if (isa<NamespaceDecl, LinkageSpecDecl>(D))
      visitHeaders(*cast<DeclContext>(D));
    else
      visit(*D);
  }
}

bool isString(QualType Type) {
  Type = Type.getNonReferenceType();
  if (Type->isPointerType() || Type->isArrayType())
    return Type->getPointeeOrArrayElementType()->isCharType();
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Class->isInStdNamespace() && Class->getIdentifier() &&
         Class->getName().starts_with("basic_string");
}

/// Whether it is a variable or a macro, or goes on from one as "names[0]" does.
static bool startsWithName(StringRef Value, ASTContext &AST, Preprocessor &PP) {
  Value = Value.ltrim("&*");
  StringRef Head = Value.take_while(
                [](char C) { return llvm::isAlnum(C) || C == '_'; }),
            Rest = Value.drop_front(Head.size()).ltrim();
  if (Head.empty() || (!Rest.empty() && !StringRef("[.+-?").contains(Rest[0])))
    return false;
  return PP.isMacroDefined(Head) ||
         AST.getTranslationUnitDecl()
             ->lookup(&AST.Idents.get(Head))
             .find_first<VarDecl>() ||
         llvm::any_of(mainFileDeclarations(AST), [&](const Decl *D) {
           const auto *V = dyn_cast<VarDecl>(D);
           return V && V->getIdentifier() && V->getName() == Head;
         });
}

std::vector<std::string> bareWords(ASTContext &AST, Preprocessor &PP,
                                   const CompileJob &Job) {
  std::vector<std::string> Words;
  for (const std::string &Value : Job.SetValues)
    if (Value.find_first_of("\"({") == std::string::npos &&
        !StringRef(Value).contains("::") && Value != "nullptr" &&
        !startsWithName(Value, AST, PP))
      Words.push_back(Value);
  return Words;
}

std::vector<Settable> findSettables(ASTContext &AST, Preprocessor &PP,
                                    const CompileJob &Job) {
  std::vector<Settable> Found;
  for (const std::string &Name : Job.SetNames) {
    size_t Before = Found.size();
    Finder F(AST, Name, bareWords(AST, PP, Job), Found);
    for (const Decl *D : mainFileDeclarations(AST))
      F.visit(*D);
    const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Name));
    if (Macro &&
        (Found.size() == Before ||
         AST.getSourceManager().isWrittenInMainFile(Macro->getDefinitionLoc())))
      F.visitMacro(*Macro);
    if (Found.size() == Before)
      F.visitHeaders(*AST.getTranslationUnitDecl());
  }
  return Found;
}

} // namespace jitbench
