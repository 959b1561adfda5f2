// The shapes of structs and classes, and of the standard containers.

#include "Describe.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace jitbench {

using values::Kind;
using Style = ClassFunctions::Style;

bool isCopyable(const CXXRecordDecl &Class) {
  return Class.hasSimpleCopyConstructor() ||
         llvm::any_of(Class.ctors(), [](const CXXConstructorDecl *C) {
           return C->isCopyConstructor() && !C->isDeleted() &&
                  C->getAccess() == AS_public;
         });
}

static bool isMovable(const CXXRecordDecl &Class) {
  return isCopyable(Class) || Class.hasSimpleMoveConstructor();
}

static StringRef standardName(const RecordDecl &Record) {
  return Record.isInStdNamespace() && Record.getIdentifier() ? Record.getName()
                                                             : "";
}

static std::optional<Style> styleOf(const RecordDecl &Record) {
  StringRef Name = standardName(Record);
  Name.consume_front("unordered_");
  Name.consume_front("multi");
  return llvm::StringSwitch<std::optional<Style>>(Name)
      .Cases({"vector", "basic_string"}, Style::Contiguous)
      .Cases({"deque", "list", "forward_list", "set", "map"}, Style::Linked)
      .Cases({"span", "basic_string_view", "valarray"}, Style::Counted)
      .Case("optional", Style::Optional)
      .Cases({"unique_ptr", "shared_ptr"}, Style::Owner)
      .Default(std::nullopt);
}

std::string ShapeBuilder::functionsFor(ClassFunctions Wanted) {
  for (ClassFunctions &Known : Classes)
    if (Known.Type == Wanted.Type && Known.How == Wanted.How) {
      Known.Made |= Wanted.Made;
      return Known.Prefix;
    }
  Wanted.Prefix = Prefix + ("class" + std::to_string(Classes.size()));
  return Classes.emplace_back(std::move(Wanted)).Prefix;
}

/// Laid out as a struct of these would be.
ShapeBuilder::Built
ShapeBuilder::buildRow(ArrayRef<std::pair<std::string, QualType>> Members) {
  Shape Row{{.What = Kind::Record}};
  for (const auto &[Name, Type] : Members) {
    Built Member = build(Type);
    if (!Member || Type->isIncompleteType())
      return std::nullopt;
    uint64_t Align = AST.getTypeAlignInChars(Type).getQuantity();
    Member->Name = Name;
    Member->Form.Offset = llvm::alignTo(Row.Form.Size, Align);
    Row.Form.Size = Member->Form.Offset + sizeOf(Type);
    Row.Form.Align = std::max(Row.Form.Align, Align);
    Row.Parts.push_back(*Member);
  }
  Row.Form.Size = llvm::alignTo(Row.Form.Size, Row.Form.Align);
  return Row;
}

ShapeBuilder::Built ShapeBuilder::buildContainer(const CXXRecordDecl &Class,
                                                 Style How) {
  StringRef Name = Class.getName();
  QualType Type = AST.getCanonicalTagType(&Class);
  const auto &Arguments =
      cast<ClassTemplateSpecializationDecl>(Class).getTemplateArgs();
  QualType First = Arguments[0].getAsType();
  bool IsMap = Name.ends_with("map");
  for (QualType Held : {First, IsMap ? Arguments[1].getAsType() : First})
    if (const CXXRecordDecl *Inner = Held->getAsCXXRecordDecl();
        Held->isIncompleteType() || Held->isArrayType() ||
        (Inner && (Making ? (How == Style::Owner
                                 ? Inner->isAbstract() || !isMovable(*Inner)
                                 : !isCopyable(*Inner))
                          : Inner->isPolymorphic())))
      return opaque(sizeOf(Type));

  llvm::SaveAndRestore NoLinks(Pointee,
                               static_cast<const RecordDecl *>(nullptr));
  Built Element =
      IsMap ? buildRow({{"first", First}, {"second", Arguments[1].getAsType()}})
            : build(First);
  std::string Spelling = spell(Type);
  const RecordDecl *Deleter = Name == "unique_ptr"
                                  ? Arguments[1].getAsType()->getAsRecordDecl()
                                  : nullptr;
  if (!Element || Spelling.empty() ||
      (Making && Name == "unique_ptr" &&
       (!Deleter || standardName(*Deleter) != "default_delete")))
    return opaque(sizeOf(Type));

  Shape Own = pointerShape(*Element);
  Own.Form.What = Kind::Container;
  Own.Form.Size = sizeOf(Type);
  Own.Holds = How == Style::Counted && Name != "valarray"     ? Shape::View
              : How == Style::Optional || How == Style::Owner ? Shape::Optional
              : IsMap || Name.ends_with("set")                ? Shape::Set
                                                              : Shape::Sequence;
  Own.Form.Fresh = Own.Holds != Shape::View;
  Own.Form.Writable = Name == "span" && !First.isConstQualified();
  if (Name == "span" && !Arguments[1].getAsIntegral().isMaxValue()) {
    Own.Form.Count = Arguments[1].getAsIntegral().getZExtValue();
    Own.Fixed = true;
  }
  Own.Fixed |= Own.Holds == Shape::Optional;
  Own.Walked = !Own.Fixed;
  // A vector of bools has no elements to point at.
  Own.Functions = functionsFor(
      {.Type = Spelling,
       .How = How == Style::Contiguous && First->isBooleanType() ? Style::Linked
                                                                 : How,
       .Made = Making});
  return Own;
}

ShapeBuilder::Built ShapeBuilder::buildMembers(const RecordDecl &Record) {
  const ASTRecordLayout &Layout = AST.getASTRecordLayout(&Record);
  Shape Own{
      {.What = Kind::Record, .Size = uint64_t(Layout.getSize().getQuantity())}};
  const auto *Class = dyn_cast<CXXRecordDecl>(&Record);
  if ((Class && Class->getNumVBases()) || (Record.isUnion() && !Making))
    return opaque(Own.Form.Size);

  if (Class)
    for (const CXXBaseSpecifier &Base : Class->bases()) {
      const CXXRecordDecl &Part = *Base.getType()->getAsCXXRecordDecl();
      // What derives from a container is read as one, and made by itself.
      Built Inherited = !styleOf(Part) ? buildMembers(Part)
                        : Making       ? Built()
                                       : build(Base.getType());
      if (!Inherited)
        return Inherited;
      for (Shape Member : Inherited->is(Kind::Record)
                              ? Inherited->Parts
                              : std::vector{*Inherited}) {
        Member.Form.Offset += Layout.getBaseClassOffset(&Part).getQuantity();
        Own.Parts.push_back(std::move(Member));
      }
    }

  for (const FieldDecl *Field : Record.fields()) {
    if (Field->isUnnamedBitField() || Field->isZeroSize(AST) ||
        Field->getType()->isIncompleteArrayType())
      continue;
    Built Member = build(Field->getType());
    if (!Member)
      return Member;
    uint64_t FirstBit = Layout.getFieldOffset(Field->getFieldIndex());
    if (Field->isBitField()) {
      unsigned Bits = Field->getBitWidthValue();
      Shape Narrow = integerShape(llvm::divideCeil(FirstBit % 8 + Bits, 8),
                                  Bits, Member->Signed);
      Narrow.Form.What = Member->Form.What;
      Narrow.Form.FirstBit = FirstBit % 8;
      Member->Form = Narrow.Form;
    }
    Member->Name = Field->getName();
    Member->Form.Offset = FirstBit / 8;
    Own.Parts.push_back(*Member);
    if (Record.isUnion())
      break;
  }
  return Own;
}

/// The one that takes the most values, since a default one tends to leave an
/// object empty. A library's own may have preconditions.
ShapeBuilder::Built ShapeBuilder::buildConstructed(const CXXRecordDecl &Class) {
  QualType Type = AST.getCanonicalTagType(&Class);
  bool OfLibrary = AST.getSourceManager().isInSystemHeader(Class.getLocation());
  const CXXDestructorDecl *Destructor = Class.getDestructor();
  ClassFunctions Wanted{
      .Type = spell(Type), .How = Style::Constructed, .Made = true};
  if (Class.isAbstract() || Wanted.Type.empty() ||
      (OfLibrary && !Class.isTriviallyCopyable()) ||
      (Destructor &&
       (Destructor->isDeleted() || Destructor->getAccess() != AS_public)))
    return std::nullopt;

  Built Best;
  if (Class.needsImplicitDefaultConstructor() &&
      !Class.hasUninitializedReferenceMember())
    Best = buildRow({});
  for (const CXXConstructorDecl *Each : Class.ctors()) {
    if (Each->isDeleted() || Each->getAccess() != AS_public ||
        Each->isCopyOrMoveConstructor() ||
        (OfLibrary && Each->getMinRequiredArguments()))
      continue;
    std::vector<std::pair<std::string, QualType>> Values;
    std::vector<std::string> Spellings;
    for (const ParmVarDecl *P :
         Each->parameters().take_front(Each->getMinRequiredArguments())) {
      QualType Value = P->getType().getNonReferenceType().getUnqualifiedType();
      Values.emplace_back(P->getName(), Value);
      Spellings.push_back(spell(Value));
    }
    Built Row = llvm::is_contained(Spellings, "") ? Built() : buildRow(Values);
    if (!Row || (Best && Best->Parts.size() >= Values.size()))
      continue;
    Best = Row;
    Wanted.Arguments.clear();
    for (auto [Spelling, Part, P] :
         zip(Spellings, Row->Parts, Each->parameters()))
      Wanted.Arguments.push_back(
          {Spelling, Part.Form.Offset, P->getType()->isLValueReferenceType()});
  }
  if (!Best)
    return Best;

  // Such a number is often a size.
  constexpr int64_t Largest = 1000;
  for (Shape &Argument : Best->Parts)
    Argument.narrow(1, Largest);
  Shape Own = pointerShape(*Best);
  Own.Form.What = Kind::Constructed;
  Own.Form.Size = sizeOf(Type);
  Own.Form.Fresh = true;
  // Such as a random engine, whose first call is unlike the others.
  Own.Fixed = OfLibrary;
  Own.Functions = functionsFor(Wanted);
  llvm::SaveAndRestore Reading(Making, false);
  Open.pop_back();
  Own.Parts.push_back(*build(Type));
  Open.push_back(&Class);
  return Own;
}

/// Whether any values of its members make a valid object.
static bool isMadeOfMembers(const CXXRecordDecl &Class) {
  if (Class.isDynamicClass() || Class.hasUserDeclaredDestructor())
    return false;
  return Class.isAggregate() ||
         (Class.isTriviallyCopyable() && !Class.hasPrivateFields() &&
          !Class.hasProtectedFields() && !Class.getNumBases());
}

ShapeBuilder::Built ShapeBuilder::buildRecord(const RecordDecl &Record) {
  uint64_t Size = sizeOf(AST.getCanonicalTagType(&Record));
  if (llvm::is_contained(Open, &Record))
    return opaque(Size);
  Open.push_back(&Record);
  llvm::scope_exit Close([&] { Open.pop_back(); });

  const auto *Class = dyn_cast<CXXRecordDecl>(&Record);
  if (std::optional<Style> How = styleOf(Record)) {
    Built Own = buildContainer(*Class, *How);
    // As a member, a smart pointer may as well be null.
    return Own || How != Style::Owner || Open.size() == 1
               ? Own
               : Shape{{.Size = Size}};
  }
  if (Making && standardName(Record) == "function")
    return buildCallback(AST.getCanonicalTagType(&Record),
                         cast<ClassTemplateSpecializationDecl>(Record)
                             .getTemplateArgs()[0]
                             .getAsType());
  bool IsPlain = !Class || isMadeOfMembers(*Class) ||
                 llvm::is_contained({"pair", "tuple", "complex", "duration",
                                     "atomic", "stack", "queue"},
                                    standardName(Record));
  if (Making && !IsPlain)
    return buildConstructed(*Class);

  Built Own = buildMembers(Record);
  bool HasAddress = Own && Own->any([](const Shape &Part) {
    return Part.is(Kind::Address) || Part.is(Kind::Pointer);
  });
  // Such as FILE; or a class whose other members only keep its books. An
  // iterator is no more than its pointer.
  if (HasAddress &&
      (Making
           ? standardName(Record).empty() &&
                 AST.getSourceManager().isInSystemHeader(Record.getLocation())
           : !IsPlain &&
                 !(Size == sizeof(void *) && Class->isTriviallyCopyable())))
    return opaque(Size);
  // What wraps a single value, as std::array does, goes by that value's name.
  if (Own && Own->Parts.size() == 1 && Record.isInStdNamespace())
    Own->Parts[0].Name.clear();
  return Own;
}

} // namespace jitbench
