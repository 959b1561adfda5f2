#include "Describe.h"
#include "Discover/Missing.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/Mangle.h"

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

Variable describe(const VarDecl &V) {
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
  if (F.isVariadic() || isa<CXXMethodDecl>(F))
    return Class->isTriviallyCopyable() && !F.isVariadic() ? Parameter::Local
                                                           : Parameter::Moved;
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
  if (F.param_empty() || F.isMain() || F.isCXXInstanceMember())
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

namespace {
struct Describer {
  void describeCallee();
  void addDefault(const ParmVarDecl &Declared, const std::string &Set);
  void addParameter(const ParmVarDecl &Declared);
  bool addMadeUp(QualType Type, const std::string &Name, const std::string &Set,
                 bool IsUsed = true);
  Signature run();

  const Candidate &C;
  const FunctionDecl &F;
  const TokenLog &Tokens;
  const CompileJob &Job;
  ShapeBuilder &Shapes;
  FoundBenchmark &Found;
  Signature S;
};
} // namespace

static std::string declarationOf(QualType Type, StringRef Name,
                                 const ASTContext &AST) {
  PrintingPolicy Policy = AST.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Type.print(Out, Policy, Name);
  return Text;
}

void Describer::describeCallee() {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  S.OnObject = Method && Method->isImplicitObjectMemberFunction();
  if (F.isTemplateInstantiation() || F.isFunctionTemplateSpecialization()) {
    S.Callee = (S.OnObject ? ".*&" : "") + C.Name;
  } else if (Method) {
    S.Callee = (S.OnObject ? "."
                           : Shapes.spell(F.getASTContext().getCanonicalTagType(
                                 Method->getParent())) +
                                 "::") +
               F.getNameAsString();
  } else {
    S.Enclosing = scopesOf(F);
    S.Callee = nameWithinScopes(F);
  }
  if (const auto *Target = F.getAttr<TargetAttr>();
      Target && !F.isMultiVersion())
    S.Attributes =
        "__attribute__((target(\"" + Target->getFeaturesStr().str() + "\"))) ";
}

/// \p Set stands in for a default that it lacks.
void Describer::addDefault(const ParmVarDecl &Declared,
                           const std::string &Set) {
  QualType Type = Declared.getType(), Value = Type.getNonReferenceType();
  Parameter &P = S.Parameters.emplace_back();
  if (Set.empty()) {
    spell(F, Declared.getFunctionScopeIndex(), Tokens, P);
    P.KeepsDefaultType = defaultIsDerived(Declared);
    P.CopiesDefault = defaultIsMoved(Declared);
  } else {
    P.Declaration = Shapes.spell(Type);
    P.Default = Set;
  }
  P.How = passingOf(Type, F, Job);
  P.MustCopy = mustCopy(Type);
  bool ChainHead = S.Chained && S.Parameters.size() == 1;
  if (ChainHead && P.How != Parameter::Shared)
    P.How = Parameter::Local;
  if (P.How == Parameter::Local || ChainHead)
    P.Registers = registersFor(Value, F, MaxInputRegisters);

  Shape &Own = Found.Parameters.emplace_back(
      Job.Answers ? Shapes.forReading(Value) : Shape());
  Own.Name = Declared.getName();
  P.Name = (F.getDefinition() ? F.getDefinition() : &F)
               ->getParamDecl(Declared.getFunctionScopeIndex())
               ->getName();
  Own.ByValue = P.How == Parameter::InPlace || Type->isRValueReferenceType();
  Own.Form.Writable =
      (Own.ByValue && !Value.isConstQualified()) ||
      (P.How == Parameter::Shared && !Value.isConstQualified()) ||
      Own.any([](const Shape &Part) { return Part.Form.Writable; });
}

/// False if it cannot be made up, or not with the value \p Set.
bool Describer::addMadeUp(QualType Type, const std::string &Name,
                          const std::string &Set, bool IsUsed) {
  ASTContext &AST = F.getASTContext();
  QualType Value = Type.getNonReferenceType();
  bool IsC = !AST.getLangOpts().CPlusPlus;
  std::optional<Shape> Own = Shapes.forMaking(Type);
  if (!Own && !IsUsed && Type->isPointerType())
    Own = Shape{{.What = values::Kind::Address, .Size = sizeof(void *)}};
  Parameter P{.How = Type->isReferenceType() ? Parameter::Referred
                     : IsC                   ? Parameter::Local
                                             : passingOf(Type, F, Job),
              .Declaration =
                  IsC && Type->isPointerType()
                      ? "void *"
                      : Shapes.spell(Type->isReferenceType()
                                         ? Value
                                         : Value.getUnqualifiedType()),
              .MustCopy = mustCopy(Type),
              .Reference = Type->isLValueReferenceType()   ? "&"
                           : Type->isRValueReferenceType() ? "&&"
                                                           : ""};
  if (Own && Type->isBooleanType())
    Own->Fixed = Set.empty();
  if (!Own || P.Declaration.empty() || (!Set.empty() && !fixTo(*Own, Set)))
    return false;

  if (P.How == Parameter::Local) {
    P.How = Parameter::Loaded;
    P.Registers = registersFor(Type, F, MaxInputRegisters);
  }
  S.Chained &= !S.Parameters.empty() || P.How == Parameter::Loaded;
  if (!S.Chained || !S.Parameters.empty())
    Found.InputLoads += P.How == Parameter::Referred ? 1 : P.Registers.size();

  uint64_t Align = Type->isReferenceType()
                       ? sizeof(void *)
                       : AST.getTypeAlignInChars(Type).getQuantity();
  P.Offset = Own->Form.Offset = llvm::alignTo(S.MadeUpSize, Align);
  S.MadeUpSize = *P.Offset + Own->Form.Size;
  S.MadeUpAlign = std::max(S.MadeUpAlign, Align);
  Own->Name = Name;
  Own->Declaration = declarationOf(Type, Name, AST);
  Own->ByValue = P.How == Parameter::InPlace || Type->isRValueReferenceType();
  Own->Form.MadeUp = true;

  Own->Form.Writable =
      P.How == Parameter::InPlace ||
      Own->any([](const Shape &Part) { return Part.Form.Writable; });
  P.Name = IsC ? Own->Declaration : Name;
  S.Parameters.push_back(P);
  Found.Parameters.push_back(*Own);
  return true;
}

/// A default that the harness cannot repeat, since it lies in a class or a
/// template, still counts if it is a number.
static std::string constantDefault(const ParmVarDecl &P) {
  const Expr *Default = P.hasUninstantiatedDefaultArg()
                            ? P.getUninstantiatedDefaultArg()
                        : P.hasDefaultArg() ? P.getDefaultArg()
                                            : nullptr;
  Expr::EvalResult Known;
  if (!Default || Default->isValueDependent() ||
      !Default->EvaluateAsRValue(Known, P.getASTContext()) ||
      !(Known.Val.isInt() || Known.Val.isFloat()))
    return "";
  SmallString<32> Text;
  Known.Val.isInt() ? Known.Val.getInt().toString(Text)
                    : Known.Val.getFloat().toString(Text);
  return Text.str().str();
}

void Describer::addParameter(const ParmVarDecl &Declared) {
  if (repeatsDefault(F, Declared))
    return addDefault(Declared, "");

  const ASTContext &AST = F.getASTContext();
  const ParmVarDecl &Named =
      *(F.getDefinition() ? F.getDefinition() : &F)
           ->getParamDecl(Declared.getFunctionScopeIndex());
  std::string Name = Named.getName().empty()
                         ? "arg" +
                               std::to_string(Named.getFunctionScopeIndex() + 1)
                         : Named.getName().str(),
              Set = constantDefault(Declared);
  for (const Assignment &Given : Job.Point)
    if (Given.Name == Name)
      Set = Given.Value;

  if (addMadeUp(Named.getType(), Name, Set,
                Named.isReferenced() || !F.hasBody())) {
    if (const auto *Array = AST.getAsConstantArrayType(Named.getOriginalType()))
      Found.Parameters.back().Form.Count =
          std::max(Found.Parameters.back().Form.Count, Array->getZExtSize());
  } else if (!Set.empty() && AST.getLangOpts().CPlusPlus) {
    addDefault(Declared, Set);
  } else if (Found.Unsuitable.empty()) {
    Found.LacksInputs = Set.empty();
    Found.Unsuitable = "takes '" + declarationOf(Named.getType(), Name, AST) +
                       "', which cannot be " +
                       (Set.empty() ? "made up" : "set to " + Set);
  }
}

Signature Describer::run() {
  describeCallee();
  S.Chained = Job.Latency && canChain(F);
  QualType Result = F.getReturnType();
  if (Result->isReferenceType()) {
    S.Result = Signature::Reference;
  } else if (!Result->isVoidType()) {
    S.Result = Signature::Value;
    S.ResultRegisters = registersFor(Result, F, MaxResultRegisters);
  }
  if (Job.Answers && !Result->isVoidType() &&
      !Result.getNonReferenceType()->isFunctionType()) {
    Found.Result = Shapes.forReading(Result.getNonReferenceType());
    Found.Result.Form.Writable = true;
  }

  if (S.OnObject) {
    const auto &Method = cast<CXXMethodDecl>(F);
    if (!addMadeUp(Method.getFunctionObjectParameterReferenceType(), "self",
                   "")) {
      Found.LacksInputs = true;
      Found.Unsuitable = "needs an object of '" +
                         benchmarkName(*Method.getParent()) +
                         "', which cannot be made up";
    }
  }
  if (F.isMain()) {
    S.MainArguments = std::min(F.getNumParams(), 3U);
    Found.FailureStatuses = failureStatusesOf(F);
  } else {
    for (const ParmVarDecl *Declared : F.getMostRecentDecl()->parameters())
      addParameter(*Declared);
  }
  Found.ParameterCount = S.Parameters.size();
  Found.HasSharedDefaults = llvm::any_of(S.Parameters, isMadeOnce);
  Found.HasResult = !Result->isVoidType();
  // A long double has padding, and an address differs from call to call.
  if (Result->isArithmeticType() || Result->isEnumeralType())
    Found.ResultBytes = std::min<unsigned>(
        F.getASTContext().getTypeSizeInChars(Result).getQuantity(),
        sizeof(uint64_t));
  S.Reports = Job.Answers || S.MadeUpSize || Found.ResultBytes;
  S.Brief = Job.Brief;

  return S;
}

bool addVariable(const VarDecl &V, const std::string &Locator,
                 ShapeBuilder &Shapes, Signature &S, FoundBenchmark &Found) {
  ASTContext &AST = V.getASTContext();
  QualType Declared = V.getMostRecentDecl()->getType(), Type = Declared;
  if (Type->isIncompleteArrayType())
    Type = AST.getConstantArrayType(AST.getAsArrayType(Type)->getElementType(),
                                    llvm::APInt(64, UnknownBound), nullptr,
                                    ArraySizeModifier::Normal, 0);
  std::optional<Shape> Own = Shapes.forMaking(Type);
  if (!Own)
    return false;
  // Its calls need a slot, in which it only seems to lie.
  S.MadeUpSize = std::max<uint64_t>(S.MadeUpSize, 1);
  S.Reports = true;
  uint64_t End = S.MadeUpSize;
  for (const Shape &Earlier : Found.Parameters)
    End = std::max(End, Earlier.Form.Offset + Earlier.Form.Size);
  Own->Form.Offset =
      llvm::alignTo(End, AST.getTypeAlignInChars(Type).getQuantity());
  Own->Form.MadeUp = true;
  Own->Form.Writable = !V.hasDefinition() || Own->any([](const Shape &Part) {
    return Part.Form.Writable;
  });
  Own->Name = benchmarkName(V);
  Own->Declaration = declarationOf(Declared, Own->Name, AST);
  Own->Locator = Locator;
  Own->Symbol = ASTNameGenerator(AST).getName(&V);
  Found.Parameters.push_back(*Own);
  return true;
}

Signature describe(const Candidate &C, const TokenLog &Tokens,
                   const CompileJob &Job, ShapeBuilder &Shapes,
                   FoundBenchmark &Found) {
  return Describer{C, *C.Function, Tokens, Job, Shapes, Found}.run();
}

} // namespace jitbench
