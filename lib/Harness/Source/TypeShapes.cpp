// The shapes of C and C++ types.

#include "Describe.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/QualTypeNames.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace jitbench {

using values::Kind;

/// Bounds the shape of a type whose members lead on and on.
constexpr unsigned MaxNodes = 2000;

static bool isNameable(QualType Type) {
  Type = Type.getCanonicalType();
  if (!Type->getPointeeType().isNull())
    return isNameable(Type->getPointeeType());
  if (Type->isArrayType())
    return !Type->isVariablyModifiedType() &&
           isNameable(Type->getAsArrayTypeUnsafe()->getElementType());
  const TagDecl *Tag = Type->getAsTagDecl();
  for (; Tag; Tag = dyn_cast<TagDecl>(Tag->getDeclContext())) {
    if (!Tag->hasNameForLinkage() || Tag->getParentFunctionOrMethod() ||
        Tag->getAccess() == AS_private || Tag->getAccess() == AS_protected)
      return false;
    if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Tag))
      for (const TemplateArgument &Given :
           Instance->getTemplateArgs().asArray())
        for (const TemplateArgument &One :
             Given.getKind() == TemplateArgument::Pack ? Given.pack_elements()
                                                       : Given)
          if (One.getKind() == TemplateArgument::Type &&
              !isNameable(One.getAsType()))
            return false;
  }
  return true;
}

/// Only by the names that <arm_neon.h> gives them are they known to GCC too.
static std::string withNeonNames(std::string Text) {
  constexpr std::pair<const char *, const char *> Elements[] = {
      {"signed char", "int8"}, {"unsigned char", "uint8"},
      {"short", "int16"},      {"unsigned short", "uint16"},
      {"int", "int32"},        {"unsigned int", "uint32"},
      {"long", "int64"},       {"unsigned long", "uint64"},
      {"__fp16", "float16"},   {"float", "float32"},
      {"double", "float64"}};
  for (auto [Element, Name] : Elements)
    if (StringRef(Text).contains("neon_vector_type"))
      for (llvm::Regex Vector(
               std::string(
                   R"(__attribute__\(\(neon_vector_type\(([0-9]+)\)\)\) )") +
               Element);
           Vector.match(Text);)
        Text = Vector.sub(Name + std::string("x\\1_t"), Text);
  return Text;
}

std::string ShapeBuilder::spell(QualType Type) const {
  if (!isNameable(Type))
    return "";
  PrintingPolicy Policy = AST.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  Type = Type.getCanonicalType();
  if (!AST.getLangOpts().CPlusPlus)
    return withNeonNames(Type.getAsString(Policy));
  // In C++, GCC takes Clang's way of writing a vector for its element.
  static const llvm::Regex Vector("__attribute__\\(\\(__vector_size__\\(([0-9]+"
                                  ") \\* sizeof\\(([^)]+)\\)\\)\\)\\) \\2");
  std::string Text = TypeName::getFullyQualifiedName(Type, AST, Policy, true);
  while (Vector.match(Text))
    Text = Vector.sub("::__jitbench_Vector<\\2, \\1>::Type", Text);
  return withNeonNames(Text);
}

uint64_t ShapeBuilder::sizeOf(QualType Type) const {
  return AST.getTypeSizeInChars(Type).getQuantity();
}

ShapeBuilder::Built ShapeBuilder::opaque(uint64_t Size) const {
  return Making ? Built() : Shape{{.Size = Size}};
}

ShapeBuilder::Built ShapeBuilder::buildEnum(const EnumDecl &Enum) {
  Built Own = build(Enum.getIntegerType());
  if (!Own)
    return Own;
  Own->Form.IsText = false;
  for (const EnumConstantDecl *Each : Enum.enumerators())
    if (Making)
      Own->Parts.push_back(
          {{.Low = Each->getInitVal().extOrTrunc(64).getSExtValue()},
           Each->getQualifiedNameAsString()});
  if (!Own->Parts.empty())
    Own->Form.What = Kind::Choice;
  return Own;
}

ShapeBuilder::Built ShapeBuilder::buildArray(QualType Element, uint64_t Count,
                                             uint64_t Size) {
  Built Each = build(Element);
  return Each ? Built(arrayShape(*Each, Count, Size)) : Each;
}

ShapeBuilder::Built ShapeBuilder::buildPointer(QualType To) {
  Shape Address{{.What = Kind::Address,
                 .Size = sizeof(void *),
                 .Writable = !To.isConstQualified() && !To->isFunctionType()}};
  if (To->isVariablyModifiedType())
    To = AST.getBaseElementType(To);
  const RecordDecl *Record = To->getAsRecordDecl();
  if (Making && Record && Record == Pointee) {
    Address.Form.What = Kind::Link;
    return Address;
  }
  if (llvm::is_contained(Open, Record))
    return Address;
  if (!Making) {
    // What lies further is compared without its type.
    constexpr unsigned MaxDepth = 2;
    llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    const auto *Class = dyn_cast_or_null<CXXRecordDecl>(Record);
    if (Depth <= MaxDepth && !To->isFunctionType() && !To->isIncompleteType() &&
        !(Record && !Record->isInStdNamespace() &&
          AST.getSourceManager().isInSystemHeader(Record->getLocation())) &&
        !(Class && Class->getDefinition()->isPolymorphic()))
      Address.Parts = {*build(To)};
    return Address;
  }

  llvm::SaveAndRestore Inner(Pointee, Record);
  // No bytes will do for a class that is only declared.
  Built Element = To->isFunctionType() || (Record && !Record->getDefinition())
                      ? Built()
                  : To->isIncompleteType() ? Shape()
                                           : build(To);
  // A member may never be used.
  if (!Element)
    return Open.empty() ? Built() : Address;

  int64_t Links = 0;
  for (Shape &Member : Element->Parts)
    if (Member.is(Kind::Link) &&
        (StringRef(Member.Name).contains_insensitive("prev") ||
         StringRef(Member.Name).contains_insensitive("parent")))
      Member.Form.What = Kind::Address;
    else if (Member.is(Kind::Link))
      Member.Form.Low = Links++;
  Element->visit([&](Shape &Part) {
    if (Part.is(Kind::Link) && !Part.Form.High)
      Part.Form.High = std::max<int64_t>(Links, 1);
  });

  Shape Own = pointerShape(*Element);
  Own.Form.Writable = Address.Form.Writable;
  Own.Walked = Links;
  // A trial would not see a write to what a class keeps on the heap.
  Own.Form.Fresh = Own.Form.Writable && Element->any([](const Shape &Part) {
    return Part.is(Kind::Constructed)
               ? !Part.Fixed
               : Part.is(Kind::Container) && Part.Holds != Shape::View;
  });
  if (Element->Form.IsText)
    makeText(Own);
  return Own;
}

ShapeBuilder::Built ShapeBuilder::buildPlain(QualType Type) {
  uint64_t Size = sizeOf(Type);
  if (Built Own =
          Making && Type->isFunctionPointerType()
              ? buildCallback(Type.getUnqualifiedType(), Type->getPointeeType())
              : Built())
    return Own;
  if (Type->isReferenceType() || Type->isPointerType()) {
    Built Own = buildPointer(Type->getPointeeType());
    if (Own && Type->isReferenceType() && Own->is(Kind::Pointer)) {
      Own->IsReference = Own->Fixed = true;
      Own->Walked = Own->Form.Terminated = false;
    }
    return Own;
  }
  if (const EnumDecl *Enum = Type->getAsEnumDecl())
    return buildEnum(*Enum);
  if (Type->isIntegerType() && Size <= 16) {
    Shape Own = integerShape(
        Size, Type->isBitIntType() ? AST.getIntWidth(Type) : Size * 8,
        Type->isSignedIntegerType());
    Own.Form.IsText = Type->isSpecificBuiltinType(BuiltinType::Char_S) ||
                      Type->isSpecificBuiltinType(BuiltinType::Char_U) ||
                      (Type->isAnyCharacterType() && !Type->isCharType());
    if (Type->isBooleanType()) {
      Own.narrow(0, 1);
      Own.Fixed = true;
    }
    return Own;
  }
  if (Type->isRealFloatingType())
    return floatShape(Size, llvm::APFloat::semanticsPrecision(
                                AST.getFloatTypeSemantics(Type)));
  if (const auto *Complex = Type->getAs<ComplexType>())
    return buildArray(Complex->getElementType(), 2, Size);
  if (const auto *Vector = Type->getAs<VectorType>();
      Vector && !Type->isExtVectorBoolType())
    return buildArray(Vector->getElementType(), Vector->getNumElements(), Size);
  if (const ConstantArrayType *Array = AST.getAsConstantArrayType(Type))
    return buildArray(Array->getElementType(), Array->getZExtSize(), Size);
  if (const auto *Atomic = Type->getAs<AtomicType>())
    return build(Atomic->getValueType());
  if (const RecordDecl *Record = Type->getAsRecordDecl())
    return buildRecord(*Record->getDefinition());
  return opaque(Size);
}

ShapeBuilder::Built ShapeBuilder::build(QualType Type) {
  if (Type->isIncompleteType())
    return opaque(0);
  NodesLeft -= NodesLeft > 0;
  Built Own = NodesLeft ? buildPlain(Type) : opaque(sizeOf(Type));
  if (!Own)
    return Own;
  PrintingPolicy Policy = AST.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  Own->Type = Type.getUnqualifiedType().getAsString(Policy);
  // For these two, that is the alignment of the elements.
  if (!Own->hasBuffer() && !Own->is(Kind::Constructed))
    Own->Form.Align = AST.getTypeAlignInChars(Type).getQuantity();
  return Own;
}

std::optional<Shape> ShapeBuilder::forMaking(QualType Type) {
  Making = true;
  NodesLeft = MaxNodes;
  return build(Type);
}

Shape ShapeBuilder::forReading(QualType Type) {
  Making = false;
  NodesLeft = MaxNodes;
  return *build(Type);
}

} // namespace jitbench
