// Stand-ins for the functions that a benchmark is to be given.

#include "Describe.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace jitbench {

namespace {
struct Behaviour {
  std::string Result, Description;
};
} // namespace

/// What to compare of the parameter \p Name, if anything.
static std::string keyOf(QualType Type, const std::string &Name) {
  Type = Type.getNonReferenceType();
  if (Type->isVoidPointerType())
    return "*(const unsigned char *)" + Name;
  if (Type->isPointerType())
    return Type->getPointeeType()->isRealType() ? "*" + Name : "";
  if (Type->isRealType() || isString(Type))
    return Name;
  if (const RecordDecl *Record = Type->getAsRecordDecl();
      Record && Record->getDefinition())
    for (const FieldDecl *Field : Record->getDefinition()->fields())
      if (Field->getType()->isRealType() && Field->getIdentifier() &&
          !llvm::is_contained({AS_private, AS_protected}, Field->getAccess()))
        return Name + "." + Field->getNameAsString();
  return "";
}

static std::optional<Behaviour> behaviourFor(const FunctionProtoType &Type,
                                             ASTContext &AST) {
  QualType Result = Type.getReturnType();
  ArrayRef<QualType> Taken = Type.getParamTypes();
  if (Result->isVoidType())
    return Behaviour{"", "does nothing"};
  if (!Result->isRealType() || Result->isEnumeralType())
    return std::nullopt;
  std::string First = Taken.empty() ? "" : keyOf(Taken[0], "__p0");
  if (Taken.size() > 1 && !First.empty() &&
      AST.hasSameType(Taken[0], Taken[1]) && Result->isIntegerType()) {
    std::string Second = keyOf(Taken[1], "__p1"),
                Less = "(" + First + " < " + Second + ")";
    return Behaviour{Result->isBooleanType()
                         ? Less
                         : "(" + Second + " < " + First + ") - " + Less,
                     "compares with <"};
  }
  if (First.empty() || Taken[0]->isVoidPointerType() ||
      isString(Taken[0].getNonReferenceType()))
    return Behaviour{"1", "returns 1"};
  return Result->isBooleanType()
             ? Behaviour{"(long)" + First + " & 1", "is true for odd numbers"}
             : Behaviour{First, "returns its first argument"};
}

ShapeBuilder::Built ShapeBuilder::buildCallback(QualType Holder,
                                                QualType Function) {
  const auto *Type = Function->getAs<FunctionProtoType>();
  std::optional<Behaviour> Does =
      Type && !Type->isVariadic() ? behaviourFor(*Type, AST) : std::nullopt;
  ClassFunctions Wanted{
      .Type = spell(Holder), .How = ClassFunctions::Callback, .Made = true};
  if (!Does || Wanted.Type.empty())
    return std::nullopt;
  std::vector<std::string> Parameters;
  for (QualType Each : Type->getParamTypes()) {
    std::string Value = spell(Each.getNonReferenceType());
    if (Value.empty())
      return std::nullopt;
    Parameters.push_back("__typeof__(" + Value + ") " +
                         (Each->isLValueReferenceType()   ? "&"
                          : Each->isRValueReferenceType() ? "&&"
                                                          : "") +
                         "__p" + std::to_string(Parameters.size()));
  }
  Wanted.Result = spell(Type->getReturnType());
  Wanted.Definition =
      "(" + (Parameters.empty() ? "void" : llvm::join(Parameters, ", ")) +
      ") " + (Type->isNothrow() ? "noexcept " : "") + "{ return " +
      Does->Result + "; }";
  Shape Own = pointerShape(
      {.Form = {.What = values::Kind::Record}, .Type = Does->Description});
  Own.Form.What = values::Kind::Constructed;
  Own.Form.Size = sizeOf(Holder);
  Own.Form.Fresh = Own.Fixed = true;
  Own.Functions = functionsFor(Wanted);
  Own.Parts.push_back({{.What = values::Kind::Record}});
  return Own;
}

} // namespace jitbench
